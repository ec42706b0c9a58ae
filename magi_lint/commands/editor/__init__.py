"""What the language server offers: findings on unsaved text, their fixes, and definitions."""
