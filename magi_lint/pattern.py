"""Regular expressions that compile on first use: a commit's run needs few of them, and each costs start-up time."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern = source
        self.flags = flags

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self.pattern, self.flags), name)
        setattr(self, name, method)
        return method


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """`\\b`, `\\d` and `\\w` are ASCII here, so an id is found beside kana."""
    return cast("re.Pattern[str]", _Lazy(source, flags | re.ASCII))


def has_any(text: str, *words: str) -> bool:
    """A quick look that spares a pattern its compiling, and most lines the pattern."""
    return any(word in text for word in words)
