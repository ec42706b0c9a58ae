"""Rules on ADRs."""
