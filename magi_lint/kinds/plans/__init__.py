"""GSD plans."""
