"""Starting records."""
