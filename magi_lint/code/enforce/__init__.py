"""The checks in ADRs, and the `enforce/` rules."""
