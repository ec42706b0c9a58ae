"""The rules on GSD plans."""
