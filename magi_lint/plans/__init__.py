"""GSD plans, in `.planning/`."""
