"""Regular expressions that are compiled on first use, since a run needs few of them."""

import re
from typing import cast


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern = source
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        attribute = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, attribute)
        return attribute


def unicode_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Call the result's own methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _LazyPattern(source, flags))


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """`\\b`, `\\d` and `\\w` are ASCII here, so an id is found beside kana."""
    return unicode_pattern(source, flags | re.ASCII)
