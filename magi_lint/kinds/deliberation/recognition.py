"""Telling, without parsing it, that a text holds no deliberation."""

from magi_lint.base.pattern import pattern

_ATOM = pattern(r"Atoms?\b|atoms?\b|ATOMS?\b|アトム|AoT")


def may_deliberate(text: str) -> bool:
    """A quick look for the first column of a decomposition table, which spares most other files the reader."""
    return ("|" in text or "｜" in text) and bool(_ATOM.search(text))
