"""The files around the plans: a phase's CONTEXT, the REQUIREMENTS and config.json."""

import json

from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.plans.model import Context, Requirements, Settings
from magi_lint.kinds.plans.read.plan import REQUIREMENT_ID
from magi_lint.markup.text import Stated, key

_DECISION = pattern(r"[ \t]*[-*+] +\*\*(D\d{0,3}-[A-Za-z]{0,12}-?\d{1,5}[a-z]?)\b(.{0,200})")
_NEEDS_NO_PLAN = pattern(r"(?i)[\[(][^\])]{0,40}\b(?:informational|folded|deferred)\b")
_OPTIONAL_SECTION = pattern(
    r"discretion|裁量|\b(?:deferred|folded|informational)(?: (?:ideas|todos|items|decisions|to)\b| ?[(:]|$)"
    r"|^(?:prior|previous(?:ly)?|carried)\b"
)
_DECISIONS = pattern(r"decisions|決定")
_HEADING = pattern(r"(#{1,6}) (.*)")


def read_context(source: Source) -> Context:
    document = source.document
    kinds = ("text", "html", "heading", "code")
    live = {line for block in document.blocks if block.kind in kinds for line in range(block.line, block.end + 1)}
    live -= {line for comment in document.comments for line in range(comment.line + 1, comment.end + 1)}
    tagged, decisions = False, []
    headings: dict[int, str] = {}
    for number, text in enumerate(document.lines, 1):
        if number not in live:
            continue
        if text.lstrip().startswith(("<decisions>", "</decisions>")):
            tagged, headings = "</decisions>" not in text, {}
        elif heading := _HEADING.match(text):
            headings = {level: title for level, title in headings.items() if level < len(heading[1])}
            headings[len(heading[1])] = key(heading[2])
        elif (found := _DECISION.match(text)) and (tagged or any(map(_DECISIONS.search, headings.values()))):
            label = found[2].partition("**")[0] + found[2].partition("**")[2][:30]
            optional = any(_OPTIONAL_SECTION.search(title) for level, title in headings.items() if level > 1)
            if not optional and not _NEEDS_NO_PLAN.search(label):
                decisions.append(Stated(found[1], number))
    return Context(tuple(decisions))


def read_requirements(source: Source) -> Requirements:

    return Requirements(tuple(dict.fromkeys(REQUIREMENT_ID.findall(source.document.text))))


def read_settings(source: Source) -> Settings:
    try:
        settings = json.loads(source.document.text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(say("it is not JSON"), getattr(error, "lineno", 1)) from None
    parallel = settings.get("parallelization") if isinstance(settings, dict) else None
    if isinstance(parallel, dict):
        return Settings(parallel.get("enabled") is not False and parallel.get("plan_level") is not False)
    return Settings(parallel is not False)
