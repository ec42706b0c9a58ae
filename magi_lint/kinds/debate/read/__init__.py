"""From blocks to a Debate."""
