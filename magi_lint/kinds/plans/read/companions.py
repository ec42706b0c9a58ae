"""The files around the plans: a summary, a phase's CONTEXT, the REQUIREMENTS and config.json."""

import json
from collections.abc import Iterator
from itertools import takewhile
from re import Match

from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.yaml_nodes import Node
from magi_lint.core.reading import Source
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.layout import FOLDERS, split
from magi_lint.kinds.plans.model import Context, PhaseDecision, PlanSummary, Requirements, Roadmap, Settings
from magi_lint.kinds.plans.read.front_matter import items_of, names_in, read_front_matter
from magi_lint.kinds.plans.read.paths import declared_paths, first_of_each
from magi_lint.kinds.plans.read.plan import REQUIREMENT_ID
from magi_lint.kinds.plans.read.roadmap import read_roadmap
from magi_lint.markup.text import LONGEST, Stated, key

#: How far after a decision's bold label its tag may stand.
_TAG_REACH = 30
#: In lines.
_LONGEST_DECISION = 60

_DECISION = pattern(r"[ \t]*[-*+] +\*\*(D\d{0,3}-[A-Za-z]{0,12}-?\d{1,5}[a-z]?)\b")
_NEEDS_NO_PLAN = pattern(rf"(?i)[\[(][^\])]{{0,40}}\b({vocabulary.NEEDS_NO_PLAN})\b")
_OPTIONAL_HEADING = pattern(vocabulary.OPTIONAL_HEADING)
_DECISIONS_HEADING = pattern(vocabulary.DECISIONS_HEADING)
_HEADING = pattern(r"(#{1,6}) (.*)")


def read_by_name(source: Source) -> Settings | Requirements | Roadmap | Context | PlanSummary:
    if source.path.endswith("config.json"):
        return read_settings(source)
    if source.path.endswith("REQUIREMENTS.md"):
        return read_requirements(source)
    if source.path.endswith("ROADMAP.md"):
        return read_roadmap(source)
    return read_context(source) if source.path.endswith("CONTEXT.md") else read_summary(source)


def read_summary(source: Source) -> PlanSummary:
    front = read_front_matter(source.document)
    items = (item for name in vocabulary.KEY_FILES if name in front.values for item in _written(front.values[name]))
    paths = (path for item in items for name in names_in(item) for path in declared_paths(name, may_list=True))
    return PlanSummary(
        blocked=front.has_status(vocabulary.BLOCKED),
        written=first_of_each(path for path in paths if not _is_bookkeeping(path.text)),
    )


def _written(key_files: Node) -> Iterator[Node]:
    """A list that is not sorted into created and modified counts whole."""
    for item in items_of(key_files):
        groups = item.value if isinstance(item.value, dict) else {}
        lists = [node for name, node in groups.items() if name.lower() in vocabulary.WRITTEN]
        if lists or (groups and item is key_files):
            yield from (inner for node in lists for inner in items_of(node))
        else:
            yield item


def _is_bookkeeping(path: str) -> bool:
    folder, name = split(path)
    return name in vocabulary.BOOKKEEPING and (not folder or not set(FOLDERS).isdisjoint(folder.split("/")))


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
        if text.lstrip().startswith(("<decisions>", "<decisions ", "</decisions>")):
            tagged, headings = "</decisions>" not in text, {}
        elif heading := _HEADING.match(text):
            headings = {level: title for level, title in headings.items() if level < len(heading[1])}
            headings[len(heading[1])] = key(heading[2])
        elif (found := _DECISION.match(text)) and (tagged or any(map(_DECISIONS_HEADING.search, headings.values()))):
            optional = any(_OPTIONAL_HEADING.search(title) for level, title in headings.items() if level > 1)
            decisions.append(_decision(found, number, document.lines, is_optional=optional))
    return Context(tuple(decisions))


def _decision(found: Match[str], line: int, lines: list[str], *, is_optional: bool) -> PhaseDecision:
    indent = _indent(found.string)
    below = takewhile(lambda text: _continues(text, indent), lines[line : line + _LONGEST_DECISION])
    parts = [found.string[found.end(1) :], *below]
    while not parts[-1].strip() and parts[1:]:
        parts.pop()
    label, _, text = " ".join(" ".join(parts).split())[:LONGEST].partition("**")
    tag = _NEEDS_NO_PLAN.search(label + text[:_TAG_REACH])
    return PhaseDecision(
        id=Stated.at(found[1], Span(line, *found.span(1))),
        title=label.strip(" :：—–-"),
        text=text.lstrip(" :：—–-"),
        end=line + len(parts) - 1,
        tag=tag[1].lower() if tag else "optional" if is_optional else "",
    )


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _continues(text: str, indent: int) -> bool:
    return not text.strip() or (_indent(text) > indent and not _DECISION.match(text))


def read_requirements(source: Source) -> Requirements:
    return Requirements(tuple(dict.fromkeys(REQUIREMENT_ID.findall(source.document.text))))


def read_settings(source: Source) -> Settings:
    try:
        settings = json.loads(source.document.text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(say("it is not JSON"), getattr(error, "lineno", 1)) from None
    if not isinstance(settings, dict) or "parallelization" not in settings:
        return Settings(parallel=None, is_object=False)
    value = settings["parallelization"]
    if isinstance(value, dict):
        return Settings(parallel=bool(value["enabled"]) if "enabled" in value else None, is_object=True)
    return Settings(parallel=value is not False, is_object=False)
