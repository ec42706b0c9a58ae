"""Telling, without parsing it, that a text holds no deliberation."""

from magi_lint.base.pattern import pattern

_ATOM = pattern(r"Atoms?\b|atoms?\b|ATOMS?\b|アトム|AoT")
_TABLE_OR_VOICE = pattern(r"[|｜]|MELCHIOR")


def may_deliberate(text: str) -> bool:
    """A quick look for a decomposition, which spares most other files the reader."""
    return bool(_ATOM.search(text) and _TABLE_OR_VOICE.search(text))
