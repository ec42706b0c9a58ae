"""From blocks to a Deliberation."""
