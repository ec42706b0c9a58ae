"""What git shows of ADRs: how long proposals have waited, and what the change does to accepted records."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, open_document
from magi_lint.markup.links import INLINE_LINK
from magi_lint.repository.change import Change
from magi_lint.repository.commits import newest_commit_day
from magi_lint.repository.tree import Tree

#: Outside code, a script without spaces is compared by the character, since a line may break anywhere in it.
_WORD = pattern(r"(?<=`)[^`\s]+(?=`)|[\w./][\w./-]*[\w/]|\S")
#: A word with a slash or a suffix, less what leads up to the root and any place in the file.
_PATH = pattern(r"(?=.*[/.])(?:\.{0,2}/)*([^:#]+)")
#: What a formatter may write otherwise: emphasis, brackets, escapes, and a table's rules.
_MARKS = pattern(r"[*\[\]\\]|(?<![\w/.`])_+|_++(?![\w/`]|\.\w)")
_TABLE_MARKS = pattern(r"\||(?<![^ |]):?-+:?(?![^ |])")
#: With a number, the word for a record's id.
_ID = "adr_"


def proposal_ages(project: Project) -> dict[str, int | None]:
    """How many days each proposal has waited by the newest commit; None without git's history.

    A record with no date counts from the commit that added it.
    """
    waiting = [adr for adr in project.of(Adr) if adr.standing == "proposed"]
    newest = newest_commit_day(project.tree.git) if project.tree.git and waiting else None
    if newest is None:
        return dict.fromkeys(adr.path for adr in waiting)
    first = project.first_commits if any(not adr.date for adr in waiting) else None
    days = {adr.path: adr.date or (first and first.day(adr.path)) for adr in waiting}
    return {path: (newest - date.fromisoformat(day)).days if day else 0 for path, day in days.items()}


def in_order_of_adding(project: Project, adrs: Sequence[Adr]) -> list[Adr]:
    """Records of one number, by when they got it. Where git cannot tell, their own dates decide."""
    committed = [adr.path for adr in adrs if not project.adds(adr.path)]
    first = project.first_commits if len(committed) > 1 else None
    ages = first.ages(committed, lambda path: names.record_name(path).number == adrs[0].number) if first else {}
    return sorted(adrs, key=lambda adr: (adr.path not in committed, -ages.get(adr.path, 0), adr.date or "", adr.path))


def accepted_before(project: Project) -> list[tuple[Adr, Adr | None]]:
    """Each accepted record that the change touches, as it was and as it is: None if it is deleted or out of sight."""
    if (change := project.change) is None:
        return []
    collection = project.derive(AdrCollection)
    edited = {it.old_path: it.path for it in change.differences if it.status in "MR" and it.path in collection.adrs}
    gone = [it.old_path for it in change.differences if it.status in "DR" and it.path not in collection.named]
    gone = [it for it in gone if names.may_be_record(it) and project.includes(it) and not project.tree.has(it)]
    if gone:
        placed = set(names.files(change.before, project.config))
        originals = {names.translated_name(path)[0] for path in collection.adrs}
        gone = [path for path in gone if path in placed and names.translated_name(path)[0] not in originals]
    added = [collection.adrs[path] for path in change.added if path in collection.adrs]
    return [
        (
            old,
            collection.adrs[edited[path]] if path in edited else next((it for it in added if _is_moved(old, it)), None),
        )
        for path, reading in project.read_before_change("adr", [*edited, *gone]).items()
        if (old := reading.record) and old.standing == "accepted"
    ]


def _is_moved(old: Adr, new: Adr) -> bool:
    """Git sees no rename when much of the file has changed."""
    slug = names.record_name(old.path).slug
    has_same_title = old.title is not None and new.title is not None and old.title.text == new.title.text
    return has_same_title or (slug != "" and slug == names.record_name(new.path).slug)


def rewritten_decisions(project: Project) -> Iterator[Adr]:
    """The accepted records that lose a block of their decision. It may be wrapped anew, or follow what has moved."""
    pairs = [(old, new) for old, new in project.derive(accepted_before) if new and old.decision_lines]
    if not (pairs and project.change):
        return
    numbers = _record_numbers(project, project.change)
    olds, news = zip(*pairs, strict=True)
    for old, new in zip(_with_documents(project.change.before, olds), _with_documents(project.tree, news), strict=True):
        if _source_lines(*old) != _source_lines(*new):
            before, after = (
                {tuple(_words(block, numbers)) for block in _decision_blocks(*side)} for side in (old, new)
            )
            if not all(any(_is_link_repair(project, lost, it) for it in after - before) for lost in before - after):
                yield new[0]


def _with_documents(tree: Tree, adrs: Sequence[Adr]) -> Iterator[tuple[Adr, Document]]:
    for adr, content in zip(adrs, tree.read_all([adr.path for adr in adrs], limits.RECORD_BYTES), strict=True):
        yield adr, open_document(adr.path, decode(content).text if isinstance(content, bytes) else "")


def _source_lines(adr: Adr, document: Document) -> list[str]:
    return document.lines[slice(*adr.decision_lines)] if adr.decision_lines else []


def _decision_blocks(adr: Adr, document: Document) -> Iterator[Block]:
    """The blocks of its Decision section, less the headings and the checks."""
    for block in document.between(*adr.decision_lines) if adr.decision_lines else ():
        if block.kind != "heading" and not any(block.line <= it.line <= block.end for it in adr.yaml_blocks):
            yield block


def _record_numbers(project: Project, change: Change) -> re.Pattern[str]:
    """Matches an id of any series here, the number that opens a link, and a number that the change gives or frees."""
    prefixes = {"adr", *(name.prefix.rstrip("-_ ") for name in project.derive(AdrCollection).named.values())} - {""}
    pairs = ({names.record_name(path).number for path in pair} - {None} for pair in change.renamed.items())
    moved = "".join(rf"|(?<![\d.])0*({number})(?!\.?\d)" for pair in pairs if len(pair) > 1 for number in pair)
    return re.compile(rf"(?i)(?:{'|'.join(map(re.escape, prefixes))})[-_ #]?(\d{{1,7}})|\[(\d{{1,7}}){moved}")


def _words(block: Block, numbers: re.Pattern[str]) -> list[str]:
    """Without links and marks, and with every spelling of an id as one word."""
    text = " ".join(block.lines) if block.kind != "definition" else block.lines[0].partition("]:")[0]
    text = _TABLE_MARKS.sub(" ", text) if block.kind == "table" else text
    text = numbers.sub(lambda found: f" {_ID}{int(found[found.lastindex or 0])} ", INLINE_LINK.sub("", text))
    return _WORD.findall(_MARKS.sub("", text))


def _stable_ids(project: Project) -> set[str]:
    """The ids that one record has, and that no other has had. A citation of one of them never needs repair."""
    history, change = project.history, project.change
    removed = [path for commit in (history.commits if history else ()) for path in commit.removed]
    removed += (it.old_path for it in (change.differences if change else ()) if it.status in "DR")
    freed = {name.number for name in map(names.name_of, removed) if name}
    holders = project.derive(AdrCollection).by_number
    return {f"{_ID}{number}" for number in holders.keys() - freed if len(holders[number]) == 1}


def _is_link_repair(project: Project, old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether two blocks' words differ only in ids that were renumbered, and in paths corrected to existing files."""
    if len(old) != len(new):
        return False
    tree, stable = project.tree, project.derive(_stable_ids)
    changed = [
        (_PATH.match(was), _PATH.match(now))
        for was, now in zip(old, new, strict=True)
        if was != now and not (was.startswith(_ID) and now.startswith(_ID) and was not in stable)
    ]
    parts = [f"/{now[1].strip('/')}/" for was, now in changed if was and now]
    if any(was and now and tree.has(was[1]) and not now[1].endswith(was[1]) for was, now in changed):
        return False
    return len(parts) == len(changed) and all(any(part in f"/{path}/" for path in tree.files) for part in parts)
