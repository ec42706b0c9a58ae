"""`init`: sets a repository up so that it passes today, and the next new fault is stopped."""
