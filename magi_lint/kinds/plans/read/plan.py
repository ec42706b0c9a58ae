"""From a PLAN.md to a Plan. The body is neither XML nor Markdown, so its few tags are found by scanning."""

import posixpath
from collections.abc import Iterator

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.plans.layout import phase_number, place_of, stem_of, unpadded
from magi_lint.kinds.plans.model import Dependency, Plan
from magi_lint.markup.document import Document
from magi_lint.markup.front_matter import FrontMatter, front_matter
from magi_lint.markup.text import Stated

_LONGEST_TAG = 50_000
_FENCE = pattern(r"[ \t]*(`{3,}|~{3,})")
_CHECKPOINT = pattern(r"(?<!`)<task\s[^<>]{0,200}?type\s*=\s*[\"']?checkpoint")
_PATH = pattern(r"[^\s,<>\"|]*[^\s,<>\"|.:]")
_EXTENSION = pattern(r"\.[A-Za-z][A-Za-z0-9_]{0,15}$|(?:^|/)[A-Z][a-z]*file$|^LICEN[SC]E$")
_REMARK = pattern(r"\s(?:\(|\[[A-Za-z ]{1,20}\]$|[—–#-]+\s)|（")
_BRACKETED = pattern(r"(?:(?<=\s)\(|（)[^()（）]{0,300}[)）]")
_LEAD = pattern(r"^(?:[-*] |\d{1,3}\. )?(?:(?i:create|modify|new|edit|update|delete): )?")
_BRACES = pattern(r"(?<![^\s,])([^\s,{}]{0,200})\{([^{}]{0,200},[^{}]{0,200})\}([^\s,{}]{0,200})")
_READ_ONLY = pattern(r"(?i)\((?:read[ -]only|no changes?|unchanged|reference|verify only)")
_LINES = pattern(r":L?\d[\d:L-]*$|#L\d.*")
_NOTHING = ("", "none", "n/a", "-", "[]", "なし")
_CITATION = pattern(
    r"\b(D\d{0,3}-[A-Za-z]{0,12}-?)(\d{1,5}[a-z]?)\b(?: ?(?:\.{2,3}|…|–|〜|～|~|-|through|to) ?\1(\d{1,5})|"
    r"(?:\.{2,3}|[–〜～])(\d{1,5})|((?:/\d{1,5}\b){1,20}))?"
)
REQUIREMENT_ID = pattern(
    r"(?<![A-Za-z0-9])[A-Z][A-Za-z0-9]{0,15}(?:[-_][A-Z0-9]{1,15}){0,4}-?\d{1,5}(?:\.\d{1,3})?[a-z]?(?![A-Za-z0-9])"
)


def read_plan(source: Source) -> Plan | None:
    document, front = source.document, front_matter(source.document)
    stem, place = stem_of(source.path, "PLAN"), place_of(source.path)
    if stem is None or (place is None and not {"wave", "depends_on", "files_modified"} & front.values.keys()):
        return None
    body = _body(document)
    modified = front.scalars("files_modified")
    declared = [
        Stated(path, item.line)
        for item in (*modified, *front.scalars("files_deleted"))
        for path in _declared(item.text)
    ]
    whole = [item.text for item in modified if "," in item.text or " " in item.text]
    wave, checkpoint, date = front.scalar("wave"), _CHECKPOINT.search(body), front.scalar("date", "created")
    return Plan(
        source.path,
        first_date(date.text).iso if date else first_date("20" + stem).iso if place == "quick" else None,
        stem,
        place == "quick" or (place is None and phase_number(stem) is None),
        front.present,
        front.problem,
        front.scalar("phase"),
        int(wave.text) if wave and wave.text.isdecimal() and len(wave.text) < 10 else None,
        wave.line if wave else 1,
        tuple(_dependencies(front)),
        tuple(item.text for item in modified),
        _first_of_each([*declared, *_tagged_paths(body, "files", whole)]),
        _first_of_each(list(_tagged_paths(body, "read_first", whole))),
        _word(front, "status") == "superseded",
        _word(front, "gap_closure") in ("true", "yes"),
        _word(front, "autonomous") in ("false", "no"),
        body.count("\n", 0, checkpoint.start()) + 1 if checkpoint else None,
        tuple(
            Stated(name, item.line) for item in front.scalars("requirements") for name in _requirement_ids(item.text)
        ),
        tuple(dict.fromkeys(_citations(document.text))),
    )


def _word(front: FrontMatter, name: str) -> str:
    stated = front.scalar(name)
    return stated.text.lower() if stated else ""


def _first_of_each(paths: list[Stated]) -> tuple[Stated, ...]:
    first: dict[str, Stated] = {}
    for path in paths:
        first.setdefault(path.text, path)
    return tuple(first.values())


def _body(document: Document) -> str:
    """The text with its front matter, closed code fences and comments blanked, line for line."""
    lines = [""] * document.front_matter.stop + document.lines[document.front_matter.stop :]
    opened: tuple[int, str] | None = None
    for place, line in enumerate(lines):
        if ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)) and "`" not in line[fence.end() :]:
            if opened is None:
                opened = place, fence[1]
            elif fence[1].startswith(opened[1]):
                lines[opened[0] : place] = [""] * (place - opened[0])
                opened = None
        elif (
            opened
            and line.lstrip().startswith("</action>")
            and "<action>" not in "".join(lines[max(opened[0], place - 200) : place])
        ):
            opened = None  # a fence left open ends with its tag
    first, *rest = "\n".join(lines).split("<!--")
    parts = (part.partition("-->") for part in rest)
    return first + "".join("\n" * inside.count("\n") + after if closed else inside for inside, closed, after in parts)


def _dependencies(front: FrontMatter) -> Iterator[Dependency]:
    node = front.values.get("depends_on")
    for item in [] if node is None else node.value if isinstance(node.value, list) else [node]:
        if isinstance(item.value, dict):  # `- plan: 01-01`, with further keys
            named = (entry for name, entry in item.value.items() if name in ("plan", "id"))
            yield from (
                Dependency(entry.value, entry.line, entry.column, False)
                for entry in named
                if isinstance(entry.value, str)
            )
        elif isinstance(item.value, str) and item.value.strip().lower() not in _NOTHING:
            names = item.value.replace("、", ",").split(",")
            yield from (
                Dependency(name.strip(" []\u3000"), item.line, item.column, len(names) == 1)
                for name in names
                if name.strip()
            )


def _normal(path: str) -> str:
    return posixpath.normpath(_LINES.sub("", path[:1000]).replace("\\", "/"))


def _declared(item: str) -> Iterator[str]:
    """A folder or a glob is no one file."""
    path = _REMARK.split(item[:1000], 1)[0].strip("` ") if not _EXTENSION.search(item[-40:]) else item.strip("` ")
    listed = path.split(", ")
    if len(listed) > 1 and all(map(_EXTENSION.search, listed)):
        yield from map(_normal, listed)  # a list that lacks its brackets
    elif (
        path.lower() not in _NOTHING
        and path[0] not in "(（"
        and not path.endswith("/")
        and "*" not in path.rpartition("/")[2]
    ):
        yield _normal(path)


def _tagged_paths(body: str, tag: str, whole: list[str]) -> Iterator[Stated]:
    first, *pieces = body.split(f"<{tag}>")
    line, before = first.count("\n") + 1, first
    for piece in pieces:
        content, closed, _ = piece[:_LONGEST_TAG].partition(f"</{tag}>")
        if closed and not before.endswith("`"):
            for number, text in enumerate(content.split("\n"), line):
                yield from (Stated(path, number) for path in _paths_in(text, whole, is_read=tag == "read_first"))
        line, before = line + piece.count("\n"), piece


def _paths_in(text: str, whole: list[str], *, is_read: bool) -> Iterator[str]:
    for path in whole[:50]:
        text = text.replace(path, "")
    text = text.replace("<file>", "").replace("</file>", ",")
    if "{" in text:
        text = _BRACES.sub(
            lambda found: ",".join(found[1] + choice.strip() + found[3] for choice in found[2].split(",")), text[:2000]
        )
    text = _BRACKETED.sub(lambda remark: remark[0].replace(",", " ").replace("、", " "), text)
    # What follows a dash is prose, whatever paths it mentions.
    for item in text.partition(" — ")[0].replace("、", ",").split(","):
        if not is_read and _READ_ONLY.search(item[-100:]):
            continue
        words = _REMARK.split(_LEAD.sub("", item.strip()[:1000]), 1)[0].split()
        paths = [word.removesuffix(":").strip("`'\"").removeprefix("@") for word in (words[:1] if is_read else words)]
        if all(
            _PATH.fullmatch(path) and "*" not in path.rpartition("/")[2] and _EXTENSION.search(_normal(path))
            for path in paths
        ):
            yield from map(_normal, paths)


def _requirement_ids(text: str) -> Iterator[str]:
    return (found[0] for part in text[:2000].split(",") if (found := REQUIREMENT_ID.match(part.strip("[] "))))


def _citations(text: str) -> Iterator[str]:
    for found in _CITATION.finditer(text):
        series, first, last = found[1].upper(), unpadded(found[2]), found[3] or found[4]
        yield from (series + unpadded(number) for number in (found[2], *(found[5] or "").split("/")[1:]))
        if last and first.isdigit():
            yield f"{series}{first}..{int(last)}"
