"""Rules on any deliberation."""
