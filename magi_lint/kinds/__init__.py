"""The kinds of record, and what spans them."""
