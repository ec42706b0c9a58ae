"""Changing a record, and all that points at it."""
