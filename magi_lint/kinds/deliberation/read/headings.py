"""The outline of a deliberation, and the part that each heading plays in it."""

from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions, prefix
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Section, outline, prose
from magi_lint.markup.text import heading_key, key, plain, split_label, undecorated, without_remarks

#: The level of a bold line or label that stands for a heading.
LABEL_LEVEL = 7

_DIGITS = pattern(r"\d+")
_NOT_RUN = pattern(rf"{words.NOT_RUN.pattern}|{words.OPT_OUT.pattern}")
_ATOMS = pattern(rf"(?P<word>(?i:atoms?|アトム) ?[:-]? ?)?(?P<ids>{ID_LIST})")
_LABEL_HINT = pattern(rf"(?i)[*_`]*(?:gabriel|{words.ORDINAL.pattern})")
_LONGEST_TITLE = 300
_LONGEST_LABEL = 80
_LONGEST_STEP = 30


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


PROBING = (Role.PROBE, Role.RESULT, Role.MENTION)


def context_of(section: Section, roles: Mapping[Section, Role]) -> Role:
    """The role of the nearest heading that settles what its sub-sections are about."""
    above = map(roles.__getitem__, section.lineage())
    return next((role for role in above if role not in (Role.OTHER, Role.MENTION, Role.ORDINAL)), Role.OTHER)


def ordinal(key: str) -> int | None:
    found = words.ORDINAL.search(key)
    if found is None:
        numbered = words.PROBE_HEADING.fullmatch(without_remarks(key)) if "gabriel" in key else None
        return int(numbered["number"]) if numbered and numbered["number"] else None
    spelt = (number for number, spellings in words.ORDINAL_WORDS.items() if pattern(spellings).search(found[0]))
    return next(spelt, None) or int(_DIGITS.findall(found[0])[0])


@lru_cache
def role_of(key: str) -> Role:
    """For any heading but an atom's."""
    bare = without_remarks(key)
    counted = words.ORDINAL.match(bare)
    unnumbered = " ".join(words.ORDINAL.sub(" ", bare).split()).lstrip("の:—- ")
    if words.OPT_OUT_HEADING.fullmatch(bare):
        return Role.OPT_OUT
    if (
        (found := words.PROBE_HEADING.fullmatch(unnumbered))
        and (found["result"] or found["probe"])
        and not is_before(key)
    ):
        return Role.RESULT if found["result"] else Role.PROBE
    if words.OPT_OUT.search(key) and words.ABOUT_A_PROBE.search(key):
        return Role.OPT_OUT
    if words.SYNTHESIS.search(bare) or (words.SYNTHESIS.search(key) and not bare.startswith(tuple(words.VOICE_NAMES))):
        return Role.SYNTHESIS
    if words.ROUND_HEADING.fullmatch(bare) or words.ROUND_HEADING.fullmatch(unnumbered):
        return Role.RE_MAGI
    if counted and bare[counted.end() :].lstrip()[:1] in ":—–―-/":
        return Role.ORDINAL
    return Role.OTHER if not words.ABOUT_A_PROBE.search(key) else Role.BEFORE if is_before(key) else Role.MENTION


def role_of_section(section: Section) -> Role:
    role, step = role_of(section.key), words.STEP.match(undecorated(plain(section.title)))
    if (
        role is Role.ORDINAL
        and section.level == LABEL_LEVEL
        and section.parent
        and role_of(section.parent.key) is Role.MENTION
    ):
        return Role.MENTION
    return {"4": Role.MENTION, "5": Role.SYNTHESIS}[step[1]] if step and role is Role.OTHER else role


def is_decomposition(section: Section) -> bool:
    return bool(words.DECOMPOSITION.search(section.key or key(section.title)))


def home_of(section: Section) -> Section | None:
    """The decomposition or re-MAGI heading that a section stands under. The title is neither."""
    above = (above for above in section.lineage() if above.level > 1 or above.line > 1)
    return next((home for home in above if is_decomposition(home) or role_of(home.key) is Role.RE_MAGI), None)


def is_before(key: str) -> bool:
    return bool(words.BEFORE_THE_PROBE.search(key))


def says_not_run(section: Section, *, title_only: bool = False) -> bool:
    """Whether a heading, or the start of its text, says that the step was left out."""
    texts = [section.key, *(key(line.text) for line in islice(prose(section.blocks), not title_only))]
    return any(_NOT_RUN.search(text.partition("。")[0][:_LONGEST_LABEL]) for text in texts)


def atoms_of(section: Section, known: Collection[str], prefixes: Collection[str]) -> tuple[str, ...]:
    """The atoms that a heading is the section of. With no word "Atom", the id must look like the table's."""
    title = plain(section.title[:_LONGEST_TITLE])
    title = title[len(title) - len(section.key) :].lstrip("[【")
    found = _ATOMS.match(title)
    if found is None and "(Atom " in title and "gabriel" not in section.key:
        found = _ATOMS.fullmatch(title.rstrip(")"), title.index("(Atom ") + 1)  # 保存先（Atom A1）
    if found is None or not (found["word"] or prefix(found["ids"]) in prefixes):
        word, _, name = title.partition(":")[0].rpartition(" ")
        return (name,) if name in known and (word.lower() == "atom" or (not word and not name.isdigit())) else ()
    whole = title[found.start("ids") :].replace(":", " ").split()[0]
    is_whole = whole in known and len(whole) > len(found["ids"])
    return (whole,) if is_whole else tuple(dict.fromkeys(mentions(found["ids"], known)))


def sections_of(document: Document) -> list[Section]:
    return outline([part for block in document.blocks for part in _with_label_headings(block)], len(document.lines))


def _with_label_headings(block: Block) -> Iterator[Block]:
    """`**gabriel probe 結果**:` and `**2 巡目**` divide a log as headings do."""
    start = 0
    for place, text in enumerate(block.lines if block.kind == "text" and not block.quoted else ()):
        if found := _as_heading(text) or (not place and block.starts_item and block.level == 1 and _as_step(text)):
            title, has_value = found
            yield from _part(block, start, place)
            yield Block("heading", block.line + place, (title,), LABEL_LEVEL)
            start = place + (not has_value)
    yield from _part(block, start, len(block.lines)) if start else [block]


def _part(block: Block, start: int, stop: int) -> Iterator[Block]:
    if start < stop:
        yield block._replace(line=block.line + start, lines=block.lines[start:stop], columns=block.columns[start:stop])


def _as_heading(text: str) -> tuple[str, bool] | None:
    """The title, and whether the line goes on after it."""
    is_bold = text.startswith("**") and text.rstrip(":： ").endswith("**") and text.count("**") == 2
    if not (is_bold or _LABEL_HINT.match(text)):
        return None
    label, value = split_label(whole := plain(text))
    if is_bold and (
        whole.lower().startswith("atom ")
        or (
            role_of(heading_key(whole)) in (Role.RE_MAGI, Role.SYNTHESIS, Role.MENTION)
            and len(whole) < _LONGEST_LABEL
            and not (label and value)
        )
    ):
        return whole.rstrip(":"), False
    title = whole[: len(whole) - len(value)].rstrip(": ") if label else whole
    if (label or is_bold) and role_of(heading_key(title)) in (Role.PROBE, Role.RESULT, Role.ORDINAL, Role.OPT_OUT):
        return title, bool(label and value)
    return None


def _as_step(text: str) -> tuple[str, bool] | None:
    """A log may have a list for its outline: `6. gabriel probe`."""
    is_step = len(text) < _LONGEST_STEP and ":" not in (title := plain(text))
    return (title, False) if is_step and role_of(heading_key(title)) in (Role.PROBE, Role.SYNTHESIS) else None
