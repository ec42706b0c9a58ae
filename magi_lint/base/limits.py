"""Sizes past which a file is refused. docs/limits.md states them, and a test holds it to this file."""

from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say

RECORD_BYTES = 5_000_000
METRICS_BYTES = 200_000_000
LINE_CHARACTERS = 2_000_000
LINES = 100_000
NESTING = 90
TABLE_COLUMNS = 200
TABLE_CELLS = 150_000
BLOCKS = 150_000
EDGES = 250_000
PROBES = 1_000
YAML_CHARACTERS = 200_000
YAML_DEPTH = 50
YAML_VALUES = 50_000


def enforce(size: int, limit: int, unit: str, line: int = 1) -> None:
    if size > limit:
        raise Unreadable(say("it is past the limit of {limit} {unit}", limit=f"{limit:,}", unit=unit), line)
