"""`init` and `baseline`: from a first run to a green, guarded repository."""
