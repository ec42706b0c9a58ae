"""Citations of records, the paths that ADRs name, and the `ref/` rules."""
