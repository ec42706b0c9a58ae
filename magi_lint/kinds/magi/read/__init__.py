"""From blocks to a Log."""
