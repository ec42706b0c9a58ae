"""Debate records, as the engine sees them."""

from collections.abc import Iterator
from typing import Any

from magi_lint.base.language import count, listing, say
from magi_lint.config.settings import Config
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import Kind, markdown_under, unrecognised_files
from magi_lint.core.project import Project
from magi_lint.core.reading import Source
from magi_lint.kinds.debate import vocabulary as words
from magi_lint.kinds.debate.model import Debate
from magi_lint.kinds.debate.rules import RULES
from magi_lint.kinds.deliberation.protocol import LOG_FOLDERS
from magi_lint.repository.tree import Tree

OWN_FOLDER = "docs/debates"
FOLDERS = (OWN_FOLDER, *LOG_FOLDERS)
_NEED_ENTRIES = ("debate/invalid-stance", "debate/absent-defender", "debate/dropped-participant")


def find(tree: Tree, config: Config) -> list[str]:
    return markdown_under(tree, config.folders.get("debate", FOLDERS))


def read(source: Source) -> Debate | None:
    if not words.MAY_DEBATE.search(source.document.text):
        return None
    from magi_lint.kinds.debate.reader import read_debate  # noqa: PLC0415  (on the first cache miss)

    return read_debate(source)


def describe(project: Project, debate: Debate) -> dict[str, Any]:
    rounds = [part.present if (part := debate.part(name)) else [] for name in "123"]
    return {
        "date": debate.date,
        "rounds": [[entry.name for entry in entries] for entries in rounds],
        "stances": {entry.name: entry.stance for entry in rounds[2]},
    }


def outline(project: Project, debate: Debate) -> Iterator[tuple[int, str]]:
    titles = {"disputes": say("disputes"), "judgment": say("judgment"), "rationale": say("rationale")}
    for part in debate.parts:
        title = titles.get(part.name) or say("round {round}", round=part.name)
        yield part.line, say("{part} (empty)", part=title) if part.is_empty else title
        for entry in part.entries:
            name = say("{name} (absent)", name=entry.name) if entry.absent else entry.name
            yield entry.line, f"  {name}: {entry.stance}" if entry.stance else f"  {name}"


def summarise(project: Project) -> Iterator[NotChecked]:
    """Unchecked entries, and the files in a debate folder that are no debate. The logs' folder may hold anything."""
    for debate in project.of(Debate):
        if project.in_scope(debate.path):
            yield from _unchecked_entries(debate)
    shared = project.config.folders.get("magi", LOG_FOLDERS)
    own = tuple(f"{folder}/" for folder in project.config.folders.get("debate", FOLDERS) if folder not in shared)
    others = (path for path, reading in project.readings.items() if not reading.record and not reading.cause)
    yield from unrecognised_files(project, (path for path in others if path.startswith(own)))


def _unchecked_entries(debate: Debate) -> Iterator[NotChecked]:
    gaps = [
        say("no participant could be read in round {round} of {path}", round=part.name, path=debate.path)
        for part in debate.parts
        if part.name in ("2", "3") and not part.is_empty and not part.entries
    ]
    if names := [entry.name for part in debate.parts for entry in part.asides if not entry.absent]:
        gaps.append(
            say("{names} in round 3 of {path}, taken for no participant", names=listing(names), path=debate.path)
        )
    if debate.placeholders:
        gaps.append(say("the rounds of {path} were not compared, because template text is left in", path=debate.path))
    return (NotChecked("debate-entries", 1, message, _NEED_ENTRIES, (debate.path,)) for message in gaps)


DEBATES = Kind(
    name="debate",
    record_type=Debate,
    find=find,
    read=read,
    rules=RULES,
    describe=describe,
    outline=outline,
    phrase=lambda key, number: count(number, "{n} debate", "{n} debates"),
    summarise=summarise,
)
