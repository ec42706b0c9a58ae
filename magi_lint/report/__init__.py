"""One module for each output format. Each has `render(report, style) -> str`."""

from collections.abc import Sequence
from typing import NamedTuple

from magi_lint.engine.finding import Report
from magi_lint.engine.kind import Kind
from magi_lint.language import speaking

FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab")


class Style(NamedTuple):
    kinds: Sequence[Kind]
    colour: bool = False
    #: Say nothing when there is nothing to say.
    quiet: bool = False


def render(format: str, report: Report, style: Style) -> str:
    with speaking(report.language):
        return str(__import__(f"{__name__}.{format}", fromlist=["render"]).render(report, style))
