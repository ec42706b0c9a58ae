"""The outline of a deliberation, and the part that each heading plays in it."""

from collections.abc import Collection, Iterator
from enum import Enum, auto

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions, prefix
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Section, outline
from magi_lint.markup.text import heading_key, plain, split_label, without_remarks

#: The level of a bold line or label that stands for a heading.
LABEL_LEVEL = 7

_ORDINAL = pattern(words.ORDINAL)
_NUMBER = pattern(rf"\d+|{'|'.join(words.ORDINAL_WORDS)}")
_PROBE = pattern(
    rf"(?:{words.RE_MAGI} ?後の)? ?\[?gabriel\]? ?(?:(?:{words.PROBE_QUALIFIER}) ?){{0,3}}(?P<probe>{words.PROBE})?"
    rf" ?#?(?P<number>\d{{1,2}})? ?の? ?(?:実施|実行)?(?:記録)?(?P<result>{words.RESULT})?(?: ?[—–―:/-].*)?"
)
_BEFORE = pattern(words.BEFORE_THE_PROBE)
_RE_MAGI = pattern(
    rf"(?:{words.RE_MAGI})(?: ?\d? ?(?:ラウンド|round)? ?\d?)(?: ?の?(?:実施|実行|記録|合議|議論))?(?: ?[—–―:/-].*)?"
)
_SYNTHESIS = pattern(words.SYNTHESIS)
_OPT_OUT = pattern(
    rf"(?:gabriel ?(?:probe)? ?の? ?)?(?:{words.OPT_OUT})(?: ?の?(?:記録|宣言|試行|record|attempt))?(?: ?[—–―:/-].*)?"
)
_ATOMS = pattern(rf"(?P<word>(?i:atoms?|アトム) ?[:-]? ?)?(?P<ids>{ID_LIST})")
_LABEL_HINT = pattern(r"(?i)[*_`]*(?:gabriel|atom |第|初回|round|ラウンド|[0-9１-９一二三] ?(?:巡|回|st|nd|rd))")


class Role(Enum):
    OTHER = auto()
    ATOM = auto()
    PROBE = auto()
    RESULT = auto()  # "gabriel probe 結果"
    MENTION = auto()  # any other heading about gabriel
    BEFORE = auto()
    ORDINAL = auto()  # a bare "2 巡目": a probe below a probe heading, else a round
    RE_MAGI = auto()
    SYNTHESIS = auto()
    OPT_OUT = auto()


def ordinal(key: str) -> int | None:
    found = _ORDINAL.search(key)
    if found is None:
        numbered = _PROBE.fullmatch(without_remarks(key)) if "gabriel" in key else None
        return int(numbered["number"]) if numbered and numbered["number"] else None
    number = _NUMBER.findall(found[0])[0]
    return words.ORDINAL_WORDS.get(number) or int(number)


def role_of(key: str) -> Role:
    """For any heading but an atom's."""
    bare = without_remarks(key)
    counted = _ORDINAL.search(bare)
    unnumbered = " ".join(_ORDINAL.sub(" ", bare).split()).lstrip("の:—- ") if counted else bare
    if "opt" in key or "オプト" in key:
        if _OPT_OUT.fullmatch(bare):
            return Role.OPT_OUT
    if "gabriel" in bare and (found := _PROBE.fullmatch(unnumbered)) and not is_before(key):
        if found["result"] or found["probe"]:
            return Role.RESULT if found["result"] else Role.PROBE
    if (_SYNTHESIS.search(key) and not bare.startswith(tuple(words.VOICE_NAMES))) or "統合結論" in bare:
        return Role.SYNTHESIS
    if _RE_MAGI.fullmatch(bare) or _RE_MAGI.fullmatch(unnumbered):
        return Role.RE_MAGI
    if counted and (found := _ORDINAL.match(bare)) and bare[found.end() :].lstrip()[:1] in ":—–―-/":
        return Role.ORDINAL
    if "gabriel" in key or "probe" in key or "プローブ" in key:
        return Role.BEFORE if is_before(key) else Role.MENTION
    return Role.OTHER


def is_before(key: str) -> bool:
    return bool(_BEFORE.search(key))


def atoms_of(section: Section, known: Collection[str], prefixes: Collection[str]) -> tuple[str, ...]:
    """The atoms that a heading is the section of. With no word "Atom", the id must look like the table's."""
    title = plain(section.title[:300])
    title = title[len(title) - len(section.key) :].lstrip("[【")
    found = _ATOMS.match(title)
    if found is None and "(Atom " in title and "gabriel" not in section.key:
        found = _ATOMS.fullmatch(title.rstrip(")"), title.index("(Atom ") + 1)  # 保存先（Atom A1）
    if found is None or not (found["word"] or prefix(found["ids"]) in prefixes):
        word, _, name = title.partition(":")[0].rpartition(" ")
        return (name,) if name in known and (word.lower() == "atom" or (not word and not name.isdigit())) else ()
    whole = title[found.start("ids") :].replace(":", " ").split()[0]
    return (
        (whole,)
        if whole in known and len(whole) > len(found["ids"])
        else tuple(dict.fromkeys(mentions(found["ids"], known)))
    )


def sections_of(document: Document) -> list[Section]:
    return outline([part for block in document.blocks for part in _with_label_headings(block)], len(document.lines))


def _with_label_headings(block: Block) -> Iterator[Block]:
    """`**gabriel probe 結果**:` and `**2 巡目**` divide a log as headings do."""
    if block.kind != "text" or block.quoted or not any(map(_LABEL_HINT.match, block.lines)):
        yield block
        return
    start, lines = 0, list(block.lines)
    for place, text in enumerate(block.lines):
        if _LABEL_HINT.match(text) and (found := _as_heading(text)):
            if place > start:
                yield block._replace(line=block.line + start, lines=tuple(lines[start:place]))
            yield Block("heading", block.line + place, (found[0],), LABEL_LEVEL)
            start, lines[place] = place, found[1]
    yield block._replace(line=block.line + start, lines=tuple(lines[start:]))


def _as_heading(text: str) -> tuple[str, str] | None:
    """The title, and the rest of the line."""
    whole = plain(text)
    is_bold = text.startswith("**") and text.rstrip(":： ").endswith("**") and text.count("**") == 2
    if is_bold and whole.lower().startswith("atom "):
        return whole, ""
    label, value = split_label(whole)
    if not label and not text.startswith("**"):
        return None
    title = whole[: len(whole) - len(value)].rstrip(": ") if label else whole
    if role_of(heading_key(title)) in (Role.PROBE, Role.RESULT, Role.ORDINAL, Role.OPT_OUT):
        return title, value if label else ""
    return None
