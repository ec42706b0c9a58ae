"""Rules that span kinds of record."""
