"""reStructuredText. docutils finds the structure; no directive is run, so no other file is ever opened."""
