"""Markdown and YAML, with positions. Nothing outside this package imports their parsers."""
