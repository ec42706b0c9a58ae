"""Finds what has the shape of an ADR's id or of a record's path, in a text of any type.

Which records exist, and whether a mention stands in a comment or in code, is settled in `citations.py`.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from magi_lint.base.decoding import split_lines
from magi_lint.base.paths import MARKUP_SUFFIXES, path_key
from magi_lint.base.pattern import pattern
from magi_lint.code.references.ordinary_words import is_ordinary
from magi_lint.core.project import Project
from magi_lint.core.rule import Waiver
from magi_lint.kinds.adr.names import COUNTER, YEAR, series_key

#: What the word before a mention is: a name under `other-projects`, an `owner/repo`, or merely shaped like a name.
Qualifier = Literal["", "configured", "repository", "name"]


class Mention(NamedTuple):
    line: int
    start: int
    written: str
    #: An id's digits, in ASCII; empty for a path.
    digits: str
    #: An id's series, as a key, and what follows its digits, as the `b` of `0007b`.
    prefix: str
    variant: str
    #: The word before it, if that may be a project's name.
    owner: str
    qualifier: Qualifier
    #: The web address that it stands in, or that it labels.
    address: str
    #: It stands in a fenced block, or has a placeholder for a slug.
    is_sample: bool
    #: It is the destination of a link.
    is_linked: bool


class Scan(NamedTuple):
    mentions: list[Mention]
    waivers: list[Waiver]


class ScanSettings(NamedTuple):
    """All that a scan knows of the project. It is part of the key of every cached scan."""

    #: The series that have a prefix of their own, as `arch` for `ARCH-001`.
    prefixes: tuple[str, ...] = ()
    #: The last names of the folders whose records need no digit in their names.
    folders: tuple[str, ...] = ()
    other_projects: tuple[str, ...] = ()
    #: The names in records' paths that hold a space, a bracket or another mark that would end a path.
    special_names: tuple[str, ...] = ()

    @property
    def needles(self) -> tuple[str, ...]:
        """A line with a mention or a waiver holds one of these, in lower case."""
        ids = (prefix.partition("-")[0] + "-" for prefix in self.prefixes)
        return ("adr", *MARKUP_SUFFIXES, "decisions/", "decision-records/", "architecture/", "magi-lint", *ids)


# A line may be a whole minified file, so each pattern looks only this far from a mention.
_LONGEST_PATH = 400
_LONGEST_NAME = 80

_NO_PATH = r"\s\x00-\x1f\"'`<>()\[\]{}|*,;:=\\!?#$@&^、。，．「」『』（）【】：；・→　“”‘’"
#: A document's suffix, or a numbered name in a folder of ADRs. Both start with a literal, which `re` finds quickly.
_PATH_END = pattern(
    r"(?i)\.(?:mdx?|markdown|rst|adoc|asciidoc)(?![a-z0-9/-]|_[a-z0-9]|\.[a-z0-9])"
    r"|/(?:(?<=adr/)|(?<=adrs/)|(?<=decisions/)|(?<=decision-records/)|(?<=architecture/))"
    r"(?:adr-)?\d{1,8}-[\w-]{0,200}[a-z0-9](?:\.html)?(?![\w%-]|[./]\w)(?![^\x00-\x7f]{0,100}\.md)"
)
_ENDS_A_PATH = pattern(rf"[{_NO_PATH}]")
_PATH_BACKWARDS = pattern(rf"[^{_NO_PATH}]*")
#: Before a path: prose in a script without spaces, or a mark of emphasis.
_LEAD = pattern(r"[^/0-9]*[^\x00-\x7f](?=[\w.])|[_+~-]{1,2}(?=[a-z.]+/|\d)")
_DIGIT = pattern(r"\d")
#: A path after this is pinned to a commit, so it cannot go stale.
_REVISION = pattern(r"(?:git show \S+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\^?):$")
_PLACEHOLDER_SLUG = pattern(
    r"(?i)(?:^|/)[a-z-]*[\d-]+(?:magi-)?"
    r"(?:x{3,}|y{3,}|(?:short-|my-|your-|some-|decision-)?(?:title|slug|name|decision)|foo|bar|example|[^/]*\.\.[^/]*)\.\w+$"
)
_LINK_STARTS = ("](", "]: ", "<", 'href="', "link:", "xref:")
_FENCE = pattern(r"\s*(?:```|~~~)")

_WIDE_DIGIT = pattern("[０-９]")
_NARROW_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
_NUMBER = (
    rf"(?P<year>{YEAR})?"
    r"(?P<digits>\d{1,7})(?P<variant>[a-z]|\.\d{1,2}(?![\d.]))?(?![A-Za-z0-9]|-\d\d-\d\d)"
    rf"(?![.\d]*%|(?:(?<= \d)|(?<= \d\d)),\d{{3}}|{COUNTER})"  # an amount
)
_REST_OF_A_NAME = pattern(r"_[A-Za-z0-9]|[\w-]{0,200}\.(?!html?\b)[a-z][a-z0-9]{1,6}(?![\w-])")
#: A further number that shares an id's prefix: the next in a list, or the other end of a range.
_NEXT_NUMBER = pattern(
    r"(?:[/·・、+]|, ?(?:and |or )?| (?:and|or|&|\+|to|through) |\.{2,3}|[…~〜～–-])"
    r"(\d{2,7})(?![A-Za-z0-9%]|[.,]\d|-\w)"
)

_ADDRESS = pattern(
    r"(?:\b[a-z][a-z0-9+]{1,9}://|git@|(?<![\w./-])(?:[a-z0-9-]+\.)+[a-z]{2,}/)[^\s\"'`<>()\[\]|、。（）]+"
)
_AFTER_LABEL = pattern(r"(?:[^\[\]]*\](?:\(<?|: *<?)|[^`<>]*<)(?=https?://)")
_BEFORE_LABEL = pattern(r"\[[^\[\]]*$")

_JOINER = r"[`*]*(?P<joiner>['’]s | | ?(?:リポジトリ)?の ?|[#:/-])[`*\[]*$"
_WORD_BEFORE = pattern(rf"[`*\[]*(?<![\w./-])(?P<word>[A-Za-z][\w-]*(?:[./][\w-]+)*){_JOINER}")
_REPOSITORY = pattern(r"(?!and/or)[\w-]+/[\w-]*[a-z][\w-]*")
_NAME_SHAPE = pattern(r"[A-Za-z][A-Za-z0-9]*(?:[-/][A-Za-z0-9]+)*[-/][A-Za-z][A-Za-z0-9]*|[A-Z]?[a-z]+[A-Z]\w*")
_WITHIN_A_SENTENCE = pattern(r"\b[a-z]+ $")
_ONLY_MARKS = pattern(r"[\s#/*>`\[]{0,40}")

_WAIVER = pattern(r"(?i)magi-lint ?[:：] ?(ignore(?:-file)?) +((?:[\w/-]+[, ]+){0,9}?(?:ref|enforce)\b.{0,1000})")
_BACKTICKS = pattern("`+")
_REASON_MARK = pattern(r" --+|[—–―]+|-- ")
_COMMENT_END = pattern(r"""(?:-->|\*/|\*\)|-\}|#\}|--\}\}|--%>|%>|\"\"\"|''').*""")


@cache
def _ids(prefixes: tuple[str, ...]) -> re.Pattern[str]:
    """Not within a longer name (`idx_adr_0007`, `Adr007`), nor within base64."""
    own = "".join(f"{re.escape(prefix)}-|" for prefix in sorted(prefixes, key=len, reverse=True))
    return re.compile(
        f"(?=(?i:[@ad{re.escape(''.join(prefix[0] for prefix in prefixes))}]))"  # the quickest test comes first
        r"(?<![A-Za-z0-9])(?<![A-Za-z0-9]_)(?<![A-Za-z0-9]{8}[+/])(?!Adr\d)"
        rf"(?P<prefix>(?i:{own}@adr:? +|adrs?-|adrs?[_:]? ?#?(?=0\d)|(?:adrs?|decisions)/(?=0\d+(?![-_.]?\w)))"
        rf"|ADRs?(?:[ \xa0]#?|[#_‐‑–－]|(?=\d\d))){_NUMBER}",
        re.ASCII,
    )


@cache
def _configured(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![A-Za-z0-9_-])({'|'.join(map(re.escape, names))})(?::|\]\([^()]*\))?{_JOINER}")


def special_names(paths: Iterable[str]) -> tuple[str, ...]:
    """The names in these paths that hold a space or a bracket, also with `%20` for spaces. The longest first."""
    names = {name for path in paths if _ENDS_A_PATH.search(path) for name in path.split("/")}
    forms = {form for name in names for form in (name, path_key(name), name.replace(" ", "%20"))}
    return tuple(sorted(filter(_ENDS_A_PATH.search, forms), key=lambda name: (-len(name), name)))


def scan(text: str, settings: ScanSettings) -> Scan:
    """The mentions and waivers in a text."""
    lines = split_lines(text)
    lower = "\n".join(lines).lower()
    fences = [number for number in _lines_with(("```", "~~~"), lower) if _FENCE.match(lines[number - 1])]
    fences = fences[: len(fences) // 2 * 2]
    found = Scan([], [])
    for number in _lines_with(settings.needles, lower):
        line = lines[number - 1]
        mentions = _mentions_on(number, line, lines[number - 2] if number > 1 else "", settings)
        if bisect_left(fences, number) % 2:
            mentions = [mention._replace(is_sample=True) for mention in mentions]
        elif "magi-lint" in line and (waiver := _waiver_on(number, line, len(lines))):
            found.waivers.append(waiver)
        found.mentions.extend(mentions)
    return found


def _lines_with(needles: Sequence[str], text: str) -> list[int]:
    """The numbers of the lines that hold one of the needles."""
    numbers = set()
    for needle in needles:
        number, position = 1, 0
        while position >= 0 and (found := text.find(needle, position)) >= 0:
            numbers.add(number := number + text.count("\n", position, found))
            position = text.find("\n", found)
    return sorted(numbers)


def _mentions_on(number: int, line: str, above: str, settings: ScanSettings) -> list[Mention]:
    def mention(start: int, end: int, digits: str = "", prefix: str = "", variant: str = "") -> Mention:
        owner, qualifier = _owner(line, start, above, settings)
        written, address = line[start:end], _address(line, start, end, is_id=bool(digits))
        is_sample = not digits and bool(_PLACEHOLDER_SLUG.search(written))
        is_linked = line.endswith(_LINK_STARTS, 0, start)
        return Mention(number, start, written, digits, prefix, variant, owner, qualifier, address, is_sample, is_linked)

    paths = list(_paths(line, settings))
    found = [mention(start, end) for start, end in paths]
    in_paths = {place for start, end in paths for place in range(start, end)}
    narrow = line.translate(_NARROW_DIGITS) if _WIDE_DIGIT.search(line) else line
    for match in _ids(settings.prefixes).finditer(narrow):
        start, end = match.span()
        if start in in_paths or _REST_OF_A_NAME.match(line, end):
            continue
        prefix = _prefix_key(match["prefix"]) + (match["year"] or "")
        found.append(first := mention(start, end, match["digits"], prefix, match["variant"] or ""))
        # `ADR-0028/0051`. A number of another width is something else.
        may_list = match["digits"][0] == "0" or "s" in match["prefix"]
        while may_list and (more := _NEXT_NUMBER.match(narrow, end)) and len(more[1]) == len(first.digits):
            start, end = more.span(1)
            found.append(first._replace(start=start, written=line[start:end], digits=more[1], variant=""))
    return sorted(found)


def _prefix_key(written: str) -> str:
    key = series_key(written.strip("@:#/ \xa0‐‑–－"))
    return "" if key in ("adrs", "decisions") else key


def _paths(line: str, settings: ScanSettings) -> Iterator[tuple[int, int]]:
    """The start and end of each path on a line. A path is found by its end, and read backwards from there."""
    last = 0
    for name in filter(line.__contains__, settings.special_names):
        line = line.replace(name, _ENDS_A_PATH.sub("%", name))
    for found in _PATH_END.finditer(line):
        end = found.end()
        backwards = _PATH_BACKWARDS.match(line[max(end - _LONGEST_PATH, last) : end][::-1])
        start, last = end - (backwards.end() if backwards else 0), end
        if line[start - 1 : start + 1] in ("\\n", "\\t"):
            start += 1
        elif lead := _LEAD.match(line, start, end):
            start = lead.end()
        written = line[start:end]
        folder, _, name = written.rpartition("/")
        if line.endswith(":", 0, start) and _REVISION.search(line, max(start - _LONGEST_NAME, 0), start):
            continue
        if _DIGIT.search(written if "PLAN" in name else name) or folder.rpartition("/")[2] in settings.folders:
            yield start, end


def _address(line: str, start: int, end: int, *, is_id: bool) -> str:
    """The URL that holds the mention, or that the mention labels in Markdown, reST or AsciiDoc."""
    first, last = max(start - _LONGEST_PATH, 0), end + _LONGEST_PATH
    has_host = is_id and "/" in line[first:start].rpartition(" ")[2]
    if not has_host and line.find("://", first, last) < 0 and line.find("git@", first, end) < 0:
        return ""
    label = _AFTER_LABEL.match(line, end, last)
    for found in _ADDRESS.finditer(line, first, last):
        has_scheme = ":" in found[0]
        # Without a scheme, what stands before a path may as well be a folder with a dot in its name.
        if found.start() <= start < found.end() and (has_scheme or is_id):
            return found[0]
        if has_scheme and (_BEFORE_LABEL.match(line, found.end(), start) or (label and found.start() == label.end())):
            return found[0]
    return ""


def _owner(line: str, start: int, above: str, settings: ScanSettings) -> tuple[str, Qualifier]:
    """The word before a mention, if it may be a project's name: `Cosmos SDK ADR 19`, `billing-api's ADR-7`."""
    before = line[max(start - _LONGEST_NAME, 0) : start].replace("\xa0", " ")
    wrapped = above[-_LONGEST_NAME:].rstrip() + " " if _ONLY_MARKS.fullmatch(line, 0, start) else ""
    if settings.other_projects and (found := _configured(settings.other_projects).search(wrapped or before)):
        return found[1], "configured"
    # Any word may end a line, such as a heading's, so there only a code span marks a name.
    before = wrapped if wrapped.endswith("` ") else before
    # The word lies within the last three spaces.
    found = _WORD_BEFORE.search(before, len(before.rsplit(" ", 3)[0]) if before.count(" ") > 2 else 0)
    if found is None or "." in (word := found["word"]) or _DIGIT.fullmatch(word.rpartition("-")[2][:1]):
        return "", ""
    joiner = found["joiner"]
    if _REPOSITORY.fullmatch(word) and joiner != "/":
        return word, "repository"
    opens_sentence = not _WITHIN_A_SENTENCE.search(before, 0, found.start())
    is_proper = word[0].isupper() and joiner != ":" and not is_ordinary(word, opens_sentence=opens_sentence)
    is_possessive = joiner[0] in "'’" and not is_ordinary(word, opens_sentence=False)
    is_marked = is_possessive or joiner == "#" or "リポジトリ" in joiner or f"`{word}` " in found[0]
    is_shaped = _NAME_SHAPE.fullmatch(word) and word != "and/or" and joiner != ":"
    return (word, "name") if is_proper or is_marked or is_shaped else ("", "")


def is_waived(project: Project, rule: str, waivers: Iterable[Waiver], line: int) -> bool:
    """Whether one of a file's waivers is valid and covers the line."""
    valid = (it for it in waivers if not it.flaw(project.rules, project.config.unwaivable))
    return any(it.covers(project.rules[rule], line) for it in valid)


def _waiver_on(number: int, line: str, last_line: int) -> Waiver | None:
    """The line's waiver of a `ref/` or `enforce/` rule, in a comment of any language. One in a code span is text."""
    found = _WAIVER.search(line)
    if found is None or all(len(_BACKTICKS.findall(side)) % 2 for side in (line[: found.start()], found[0])):
        return None
    names, reason = (*_REASON_MARK.split(_COMMENT_END.sub("", found[2]), 1), "")[:2]
    verb = found[1].lower()
    first, last = (1, last_line) if verb == "ignore-file" else (number, number + 1)
    return Waiver(number, verb, tuple(names.replace(",", " ").split()), reason.strip(), first, last)
