"""Regular expressions for text that mixes Japanese and English."""

import re


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """`\\b`, `\\d` and `\\w` are ASCII here, so an id is found beside kana."""
    return re.compile(source, flags | re.ASCII)
