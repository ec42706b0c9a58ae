"""Architecture decision records, in whatever dialect a team writes them."""
