"""Who supersedes whom, by the record's own words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr import vocabulary as words
from magi_lint.kinds.adr.model import Reference
from magi_lint.kinds.adr.names import name_of, series_key
from magi_lint.markup.links import file_target
from magi_lint.markup.text import LONGEST, Stated, key, mask_code, mask_remarks, without_remarks

#: Stands for a reference while the sentence around it is read.
_MARK = "\ue000"
_LONGEST_RANGE = 20
_BY_NUMBER = (
    r"(?<![A-Za-z0-9-])(?P<series>(?:[A-Z]+-){0,3}(?i:adr)(?:-[A-Za-z]+){0,2})s?[- #]{0,2}(?P<number>\d{1,7})"
    r"(?!\d|-\d\d-)"
)
_NUMBERED = pattern(_BY_NUMBER)
_REFERENCE = pattern(
    r"\[(?P<text>[^\[\]]{0,300})\]\(<?(?P<target>[^\s()<>]{0,500})>?[^()]{0,100}\)"
    r"|(?<![\w./-])(?P<file>[\w./-]{1,200}\.md|(?:19|20)\d{6}-[\w-]{1,200}|(?<=\[\[)\d[\w-]{1,200})"
    rf"|\[?{_BY_NUMBER}(?:[^\[\]]{{0,200}}\](?:\[[^\[\]]{{0,50}}\])?(?!\())?"
    r"|(?<![\w./-])#?(?P<bare>0\d{2,4}(?![\w/-])|\d{1,4}(?=\s*(?:$|[,;)|]|\.(?!\d)|and |&| \()))"
)
_LEADING_NUMBER = pattern(r"\W{0,3}(\d{1,5})(?:[.:]|$| -)")
_VERB = pattern(rf"(?P<by>{words.SUPERSEDED_BY})|\b(?:{words.SUPERSEDES})\b")
_JAPANESE = pattern(
    rf"(?P<references>{_MARK}(?:[ 、,・と]{{0,3}}{_MARK}){{0,20}})(?:(?P<by>{words.BY_AFTER})"
    rf"|{words.OF_AFTER})(?!{words.DENIED_AFTER})"
    rf"|(?P<label>置換(?:済み?)?|後継)[ (:→]{{1,4}}(?P<after>{_MARK})(?! ?を)"
)
_ITSELF = pattern(rf"[^a-z{_MARK}]*(?:(?:{words.ITSELF})\b[^a-z{_MARK}]*){{0,8}}")
_CLAUSE_START = pattern(r"[.;(|。]|\n(?=super|replace)")
_SCOPE_END = pattern(rf"\.(?:\s|$)|[;。]|{words.OTHER_RELATION}|{words.SUPERSEDED_BY}|{words.SUPERSEDES}")
_NOBODY = pattern(words.NOBODY)
_PARTIAL = pattern(words.PARTIAL)
_PART_OF_IT = pattern(r"'s| ?§| (?:decision|section|clause) | ?の| ?\((?:in )?part| in part| partial")
_ABOUT_ANOTHER = pattern(rf"{_MARK}[ (:,—–-]*(?:(?:is|was|has been|which is|now) )*$")
_OTHER_THAN_SEE = pattern(words.OTHER_RELATION.replace("see|", ""))
_JOINED = pattern(r"(?:[ \n,、・&/+]|and|と)*")


class Supersessions(NamedTuple):
    supersedes: list[Reference]
    superseded_by: list[Reference]
    #: The words after each "superseded by", whether or not they name a record.
    successors: list[str]


def references(part: Stated, source: str) -> tuple[str, dict[int, Reference]]:
    """The text as a key with a mark for each reference, and what each mark stands for."""
    text = part.text[:LONGEST].replace(_MARK, "")
    whole_span = text.strip().startswith("`") and not mask_code(text).strip()
    text = text if whole_span else mask_code(text)
    found: list[Reference] = []
    pieces, position = [], 0
    for match in _REFERENCE.finditer(text):
        before = key(text[position : match.start()])
        if match["bare"] and not _is_listed(before, bool(found)):
            continue
        if reference := _reference(match, part.line + text.count("\n", 0, match.start()), source):
            between = _between(found[-1], reference) if found and before in words.RANGE else None
            pieces.append(
                text[position : match.start()] + _MARK if between is None else f",{_MARK}" * (len(between) + 1)
            )
            found += [*(between or ()), reference]
            position = match.end()
    marked = "\n".join(map(key, "".join([*pieces, text[position:]]).split("\n")))
    places = [place for place, character in enumerate(marked) if character == _MARK]
    return marked, dict(zip(places, found, strict=False))


def _between(first: Reference, last: Reference) -> list[Reference] | None:
    """The records inside a range such as "ADR-1 to ADR-4", or None if the two make no range."""
    if first.number is None or last.number is None or last.series not in ("", first.series):
        return None
    if not 0 < last.number - first.number <= _LONGEST_RANGE:
        return None
    return [
        Reference(last.line, f"{first.written}..{last.written}", None, number, first.series, implied=True)
        for number in range(first.number + 1, last.number)
    ]


def _is_listed(before: str, follows_reference: bool) -> bool:
    """A bare number is a record's only straight after the verb, or in a list of records."""
    if not before or (follows_reference and before in (",", "and", "&", ", and", *words.RANGE)):
        return True
    verbs = list(_VERB.finditer(before))
    return bool(verbs) and not before[verbs[-1].end() :].strip(": ")


def _reference(match: re.Match[str], line: int, source: str) -> Reference | None:
    if match["number"] or match["bare"]:
        written = match[0].lstrip("[").partition("]")[0]
        return Reference(line, written, None, int(match["number"] or match["bare"]), series_key(match["series"] or ""))
    written = match["target"] or match["file"] or ""
    remote = "://" in written
    target = written.rpartition("/")[2] if remote else written
    path = (
        file_target(target if match["target"] or target.endswith(".md") else target + ".md", source) if target else None
    )
    if path and (name := name_of(path) or name_of(path.removesuffix(".html") + ".md")):
        return Reference(line, written, path, name.number, name.series, remote)
    if numbered := _NUMBERED.search(match["text"] or ""):
        return Reference(line, numbered[0], path, int(numbered["number"]), series_key(numbered["series"]), remote)
    leading = _LEADING_NUMBER.match(match["text"] or "")
    return Reference(line, match["text"], path, int(leading[1]), "", remote) if leading and not remote else None


def listed(text: str, marks: dict[int, Reference], start: int) -> Iterator[Reference]:
    """The records that the words from `start` on name as wholly superseded or superseding."""
    masked = mask_remarks(text.replace(f"({_MARK})", f" {_MARK} "))
    end = _SCOPE_END.search(masked, start)
    if _NOBODY.match(text[start:].strip(": \n")):
        return
    position, first = start, True
    for place in sorted(marks):
        if start <= place < (end.start() if end else len(text)) and masked[place] == _MARK:
            gap = masked[position:place].replace("\0", "")
            titled = text[place - 1 : place + 2] == f"({_MARK})" and (first or gap.lstrip().startswith((",", "and")))
            if _PARTIAL.search(gap) or not (len(gap) < 80 if first or titled else _JOINED.fullmatch(gap)):
                return
            if not _PART_OF_IT.match(text, place + 1):
                yield marks[place]
            position, first = place + 1, False


def add_field(found: Supersessions, name: str, part: Stated, source: str) -> None:
    text, marks = references(part, source)
    verb = _VERB.search(text)
    if verb and (not marks or verb.start() < min(marks)):
        add_sentences(found, part, source)
        return
    getattr(found, name).extend(listed(text, marks, 0))
    if name == "superseded_by" and text and not _NOBODY.match(text):
        found.successors.append(text)


def add_sentences(found: Supersessions, part: Stated, source: str) -> None:
    text, marks = references(part, source)
    for verb in _VERB.finditer(text):
        before = text[max(verb.start() - 20, 0) : verb.start()]
        if (other := _ABOUT_ANOTHER.search(before)) and not _VERB.search(text, 0, verb.start()):
            # "ADR-1 (superseded by ...)" tells of ADR-1, and of this record only if it says "this".
            if text[verb.end() :].lstrip().startswith("this"):
                reference = marks.get(verb.start() - len(before) + other.start())
                (found.supersedes if verb["by"] else found.superseded_by).extend(filter(None, [reference]))
            continue
        subject = _CLAUSE_START.split(text[max(verb.start() - 200, 0) : verb.end()])[-1].removesuffix(verb[0])
        if _ITSELF.fullmatch(without_remarks(subject)) or subject.rstrip().endswith((",", " and", "—", " -")):
            # Within a remark, the scope ends with the remark.
            scope = text[verb.end() :]
            scope = (
                scope.partition(")")[0] if ")" in mask_remarks(scope) and "(" not in scope.partition(")")[0] else scope
            )
            inner = {
                place - verb.end(): reference
                for place, reference in marks.items()
                if 0 <= place - verb.end() < len(scope)
            }
            (found.superseded_by if verb["by"] else found.supersedes).extend(listed(scope, inner, 0))
            if verb["by"] and scope.strip(" .:\n") and not _NOBODY.match(scope.strip(": ")):
                found.successors.append(scope)
    for phrase in _JAPANESE.finditer(text) if marks and not text.isascii() else ():
        named = [reference for place, reference in marks.items() if phrase.start() <= place < phrase.end()]
        about_another = _ABOUT_ANOTHER.search(text[max(phrase.start() - 20, 0) : phrase.start()])
        if not about_another and not _PARTIAL.search(text, max(phrase.start() - 6, 0), phrase.end()):
            (found.superseded_by if phrase["by"] or phrase["label"] else found.supersedes).extend(named)


def add_implied_successor(found: Supersessions, parts: list[Stated], source: str) -> None:
    """In "Superseded, see ADR-2" the only record named is the successor, whatever the words between."""
    for part in parts:
        text, marks = references(part, source)
        if (
            marks
            and not found.superseded_by
            and marks[min(marks)] not in found.supersedes
            and not _PARTIAL.search(text)
        ):
            if not _OTHER_THAN_SEE.search(text, 0, min(marks)):
                found.superseded_by.append(marks[min(marks)])
