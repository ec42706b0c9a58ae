"""Rules on logs as files."""
