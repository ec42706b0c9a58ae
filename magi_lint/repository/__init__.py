"""What is on disk, in the index or in history."""
