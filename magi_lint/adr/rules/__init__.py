"""The rules on ADRs."""
