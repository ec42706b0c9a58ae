"""The `ref/` and `enforce/` rules."""
