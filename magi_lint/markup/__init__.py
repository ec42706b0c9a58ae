"""Text to blocks, with positions. Nothing outside this package imports a markup parser."""
