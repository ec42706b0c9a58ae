"""What the protocol fixes beside the verdict table: where logs are kept, and when each of its rules came in."""

from magi_lint.base.pattern import pattern

#: Debates may be kept there too.
LOG_FOLDERS = ("docs/artifacts",)
#: The day that brought the mode, the probe with its verdict table, and the end of Reflection.
PROBES = "2026-07-05"
#: The day that brought read and write state, and the duty to log each probe.
STATE_AND_METRICS = "2026-09-05"

_ATOM = pattern(r"Atoms?\b|atoms?\b|ATOMS?\b|アトム|AoT")


def may_deliberate(text: str) -> bool:
    """Whether a text has the words that any decomposition needs. Most other files then need no parsing."""
    return bool(_ATOM.search(text)) and any(mark in text for mark in ("|", "｜", "MELCHIOR"))
