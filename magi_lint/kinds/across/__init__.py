"""What spans kinds of record, or a kind and the code."""
