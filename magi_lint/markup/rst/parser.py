"""Blocks from docutils. Only a fault that loses a title or a table makes a file unreadable."""

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from docutils.statemachine import StringList

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.markup.blocks import Block
from magi_lint.markup.comments import Comment
from magi_lint.markup.respelling import refuse_huge
from magi_lint.markup.rst.recorder import Recorder
from magi_lint.markup.rst.states import STATES

#: docutils copies the rest of the file at each list, so its time grows with the square of the length.
LINES = 10_000
#: docutils' own limit.
LINE_CHARACTERS = 10_000
_SILENT = utils.Reporter.SEVERE_LEVEL + 1

_SETTINGS = frontend.get_default_settings(Parser)  # reads no docutils.conf
_SETTINGS.file_insertion_enabled = _SETTINGS.raw_enabled = False
_SETTINGS.report_level = _SETTINGS.halt_level = _SILENT


def parse(lines: list[str]) -> tuple[list[Block], list[Comment]]:
    limits.enforce(len(lines), LINES, say("lines of reStructuredText"))
    refuse_huge(lines)
    recorder = Recorder(lines)
    longest = max(recorder.lines, key=len)
    limits.enforce(len(longest), LINE_CHARACTERS, say("characters in a line"), recorder.lines.index(longest) + 1)
    document = utils.new_document("", _SETTINGS)
    vars(document).update(recorder=recorder, machines=[])
    document.reporter.attach_observer(_refuse_loss)
    machine = states.RSTStateMachine(STATES, "Body")
    machine.run(StringList(recorder.lines, ""), document)
    machine.unlink()
    return recorder.blocks(), recorder.comments


def _refuse_loss(message: nodes.system_message) -> None:
    if message["level"] >= utils.Reporter.ERROR_LEVEL and (cause := _cause(message[0].astext())):
        raise Unreadable(cause, message.get("line") or 1)


def _cause(message: str) -> str | None:
    if message.startswith("Malformed table"):
        return say("a table's borders and text do not line up (a full-width character takes two columns)")
    if message.startswith(("Title overline & underline", "Missing matching underline", "Incomplete section title")):
        return say("a title's overline has no underline that matches it")
    if message.startswith("Inconsistent title style"):
        return say("a title's underline skips a level; use the character of the other titles at its level")
    if message.startswith("Unexpected section title."):
        return say("a title is indented, or stands inside a list or a directive")
    return None
