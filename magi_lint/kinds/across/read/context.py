"""What the words around a mention say of it. Each question looks only so far, since a line may be a whole file."""

from magi_lint.base.pattern import pattern
from magi_lint.core.waiver import Waiver
from magi_lint.kinds.across import vocabulary as words

_REACH = 80
_ADDRESS_REACH = 400

_MARKS = r"[\s`*_\"'\[\]():,|—–（）「」：、-]{0,6}"
_GONE_BEFORE = pattern(rf"(?:{words.GONE_BEFORE}){_MARKS}$")
#: A link's destination, or a title in brackets, may stand between a citation and what is said of it.
_GONE_AFTER = pattern(rf"(?:\]?\s?\([^()]*\))?{_MARKS}(?:{words.GONE_AFTER})")
_GONE_NEARBY = pattern(words.GONE_NEARBY)
_SAMPLE_BEFORE = pattern(
    rf"(?:{words.SAMPLE_BEFORE})(?:[\s`*\"'\[(:,.：（「えば]|an? |the |file |adr |record |named )*$"
)
_SAMPLE_AFTER = pattern(rf"{_MARKS}(?:{words.SAMPLE_AFTER})")

_ADDRESS = pattern(r"(?:https?://|git@)[^\s\"'`<>()\[\]|、。（）]+")
_AFTER_LABEL = pattern(r"(?:[^\[\]]*\](?:\(<?|: *<?)|[^`<>]*<|[`*]*:? \(?)(?=https?://)")
_BEFORE_LABEL = pattern(r"\[[^\[\]]*$")

_NAME = r"[A-Za-z][\w-]*(?:[./][\w-]+)*"
_NAME_BEFORE = pattern(
    rf"(?P<earlier>[A-Za-z]+ )?[`*\[]*(?<![\w./-])(?P<name>{_NAME})[`*]*(?P<link>['’]s | | ?の ?|[#:/-])[`*\[]*$"
)
_NAME_AFTER = pattern(
    rf"[`*\]]* (?:of|in|from) (?:the )?(?:`?(?P<name>{_NAME})`? (?:repo|repository|project)\b|upstream\b"
    r"|`?(?P<slug>[\w-]+/[\w-]+)(?![\w/-]|\.\w))"
)
_WRAPPED = pattern(r"[\s#/>`\[]{0,40}")
_ELSEWHERE = pattern(words.ELSEWHERE)
_OURS = pattern(words.OURS)
_NO_NAME = pattern(words.NO_NAME)
_PARTICIPLE = pattern(words.PARTICIPLE)
_PROJECT_SHAPE = pattern(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*-[a-z][a-z0-9]*|[\w-]+/\d*[A-Za-z][\w-]*")
_INNER_CAPITAL = pattern(r"[A-Z]?[a-z]+[A-Z]\w*")

_DIRECTIVE = pattern(r"(?i)magi-lint ?[:：] ?(ignore(?:-file)?) +((?:[\w/-]+[, ]+){0,9}?ref\b.{0,1000})")
_REASON_MARK = pattern(r" --+|[—–―]+|-- ")
_COMMENT_END = pattern(r"""(?:-->|\*/|\*\)|-\}|#\}|--\}\}|--%>|%>|\"\"\"|''').*""")


def _sides(line: str, start: int, end: int) -> tuple[str, str]:
    return line[max(start - _REACH, 0) : start].lower(), line[end : end + 2 * _REACH].lower()


def tells_removal(line: str, start: int, end: int) -> bool:
    before, after = _sides(line, start, end)
    return bool(_GONE_BEFORE.search(before) or _GONE_AFTER.match(after) or _GONE_NEARBY.search(f"{before} {after}"))


def is_sample(line: str, start: int, end: int) -> bool:
    before, after = _sides(line, start, end)
    return bool(_SAMPLE_BEFORE.search(before) or _SAMPLE_AFTER.match(after))


def address_around(line: str, start: int, end: int, digits: str) -> str:
    """The address that holds the mention, or of which it is the label in Markdown, reST or AsciiDoc."""
    first, last = max(start - _ADDRESS_REACH, 0), end + _ADDRESS_REACH
    if line.find("://", first, last) < 0 and line.find("git@", first, end) < 0:
        return ""
    label = _AFTER_LABEL.match(line, end, last)
    for found in _ADDRESS.finditer(line, first, last):
        if found.start() <= start < found.end() or _BEFORE_LABEL.match(line, found.end(), start):
            return found[0]
        # Outside brackets, an address that merely follows is the mention's only if it has its number.
        if label and found.start() == label.end() and ("]" in label[0] or "<" in label[0] or digits in found[0]):
            return found[0]
    return ""


def owner_of(line: str, start: int, end: int, above: str, *, is_path: bool) -> str:
    """The project's name in `Cosmos SDK ADR 19`, `billing-api's ADR-7` or `ADR-7 in the billing repo`."""
    if (after := _NAME_AFTER.match(line, end, end + _REACH)) and not _OURS.fullmatch(after["name"] or ""):
        return after["name"] or after["slug"] or "upstream"
    found = _NAME_BEFORE.search(line, max(start - _REACH, 0), start)
    if above.endswith("`") and _WRAPPED.fullmatch(line, 0, start):
        found = _NAME_BEFORE.search(above[-_REACH:] + " ")
    if found is None:
        return ""
    earlier, name, link = (found["earlier"] or "").strip(), found["name"], found["link"]
    if _ELSEWHERE.fullmatch(name.lower()):
        is_noun = name.lower() in ("repo", "repository", "project")
        return name if not is_noun else "" if _OURS.fullmatch(earlier.lower()) else earlier
    if earlier.lower() == "our" or _NO_NAME.fullmatch(name.lower()) or name.lower().startswith("adr") or "." in name:
        return ""
    is_marked = "/" in name or link == "#" or f"{name}`" in found[0] or (earlier.islower() and name[0].isupper())
    if _PARTICIPLE.fullmatch(name) and not is_marked and link[0] not in "'’":
        return ""
    if _PROJECT_SHAPE.fullmatch(name) or link in ("#", "-"):
        return name
    if is_path or link == ":":
        return ""
    # At the start of a sentence, any word has a capital.
    is_proper = name[0].isupper() and bool(earlier or link[0] in "'’")
    return name if is_proper or _INNER_CAPITAL.fullmatch(name) else ""


def waiver_on(number: int, line: str, last_line: int) -> Waiver | None:
    """One of a `ref/` rule, in a comment of any language. In a code span such words are only text."""
    found = _DIRECTIVE.search(line)
    if found is None or line.count("`", 0, found.start()) % 2:
        return None
    names, reason = (*_REASON_MARK.split(_COMMENT_END.sub("", found[2]), 1), "")[:2]
    verb = found[1].lower()
    first, last = (1, last_line) if verb == "ignore-file" else (number, number + 1)
    return Waiver(number, verb, tuple(names.replace(",", " ").split()), reason.strip(), first, last)
