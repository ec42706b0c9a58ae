"""The formats of a check's report. A format's module is imported only when it is asked for."""

from importlib import import_module

from magi_lint.base.language import use_language
from magi_lint.core.finding import Report
from magi_lint.report.summary import Style

#: Each format as `module:function`.
FORMATS = {
    "text": "text:render",
    "concise": "text:render_concise",
    "json": "json:render",
    "github": "github:render",
    "sarif": "sarif:render",
    "gitlab": "json:render_gitlab",
}


def render(format: str, report: Report, style: Style) -> str:
    module, _, function = FORMATS[format].partition(":")
    with use_language(report.language):
        return str(getattr(import_module(f"magi_lint.report.{module}"), function)(report, style))
