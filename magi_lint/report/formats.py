"""The formats of a check's report."""

from collections.abc import Callable

from magi_lint.base.language import speaking
from magi_lint.core.finding import Report
from magi_lint.report import concise, github, gitlab, json, sarif, text
from magi_lint.report.style import Style

FORMATS: dict[str, Callable[[Report, Style], str]] = {
    "text": text.render,
    "concise": concise.render,
    "json": json.render,
    "github": github.render,
    "sarif": sarif.render,
    "gitlab": gitlab.render,
}


def render(format: str, report: Report, style: Style) -> str:
    with speaking(report.language):
        return FORMATS[format](report, style)
