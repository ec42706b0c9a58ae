"""Rules on debate records."""
