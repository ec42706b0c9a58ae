"""What an editor asks: findings on unsaved text, edits that answer them, and what a word refers to."""
