"""From blocks to an Adr or an index."""
