"""The outline of a deliberation, and the part that each heading plays in it."""

from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions, prefix
from magi_lint.kinds.deliberation.read.lines import first_statements, statements
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Section, outline, prose
from magi_lint.markup.text import heading_key, key, plain, split_label, undecorated, without_remarks

#: The level of a bold line or a label that stands for a heading.
LABEL_LEVEL = 7

_ATOMS = pattern(rf"(?P<word>(?i:atoms?|アトム) ?[:-]? ?)?(?P<ids>{ID_LIST})")
_LONGEST_TITLE = 300
_LONGEST_LABEL = 80


class Role(Enum):
    OTHER = auto()
    ATOM = auto()
    PROBE = auto()
    RECAP = auto()  # "gabriel probe 結果"
    GABRIEL = auto()  # any other heading about gabriel
    BEFORE_PROBE = auto()
    ORDINAL = auto()  # a bare "2 巡目": a probe below a probe heading, else a round
    RE_MAGI = auto()
    SYNTHESIS = auto()
    OPT_OUT = auto()


Roles = Mapping[Section, Role]
PROBE_ROLES = (Role.PROBE, Role.RECAP, Role.GABRIEL)


def context_of(section: Section, roles: Roles) -> Role:
    """The role of the nearest heading, at or above a section, that decides what its subsections are about."""
    above = map(roles.__getitem__, section.lineage())
    return next((role for role in above if role not in (Role.OTHER, Role.GABRIEL, Role.ORDINAL)), Role.OTHER)


def round_number(title: str) -> int:
    """The round that a lower-case title names, from 1; 0 if it names none."""
    found = words.ORDINAL.search(title)
    named = found[0] if found else without_remarks(title)[-1:] if "gabriel" in title else ""
    return next((number for number, forms in words.ROUND_NUMBERS.items() if words.has_any(named, forms.split())), 0)


@lru_cache
def role_of(title: str) -> Role:
    """The role that a heading's key gives it. Atom headings are told by `atoms_of`."""
    bare = without_remarks(title)
    counted = words.ORDINAL.match(bare)
    unnumbered = " ".join(words.ORDINAL.sub(" ", bare).split()).lstrip("の:—- ")
    is_about_gabriel = words.has_any(title, words.ABOUT_GABRIEL)
    if words.OPT_OUT.fullmatch(bare.rstrip(" の記録宣言")) or (is_about_gabriel and words.OPT_OUT.search(bare)):
        return Role.OPT_OUT
    if words.BEFORE_THE_PROBE.search(title):
        return Role.BEFORE_PROBE
    if (found := words.PROBE_HEADING.fullmatch(unnumbered)) and (found["recap"] or found["probe"]):
        return Role.RECAP if found["recap"] else Role.PROBE
    if words.SYNTHESIS.search(bare) or (words.SYNTHESIS.search(title) and not bare.startswith(words.VOICE_SPELLINGS)):
        return Role.SYNTHESIS
    if words.RE_MAGI_HEADING.fullmatch(bare) or words.RE_MAGI_HEADING.fullmatch(unnumbered):
        return Role.RE_MAGI
    if counted and bare[counted.end() :].lstrip()[:1] in ":—–―-/":
        return Role.ORDINAL
    if is_about_gabriel:
        return Role.OPT_OUT if words.OPT_OUT.search(title) else Role.GABRIEL
    return Role.OTHER


def role_of_section(section: Section) -> Role:
    """As `role_of`, where a heading with no telling words has the role of its step's number."""
    role = role_of(section.key)
    if role is Role.OTHER and (step := words.STEP.match(undecorated(key(section.title)))):
        if not words.REFLECTION.match(section.key):
            return Role.SYNTHESIS if step[1] == "5" else Role.GABRIEL
    return role


def is_decomposition(section: Section) -> bool:
    return bool(words.DECOMPOSITION.search(section.key or key(section.title)))


def is_handling(section: Section) -> bool:
    return section.key.startswith(words.HANDLING_HEADING) or section.key in words.HANDLING_TITLES


def decomposition_above(section: Section) -> Section | None:
    """The decomposition or re-MAGI heading that a section stands under. The title is neither."""
    above = (above for above in section.lineage() if above.level > 1 or above.line > 1)
    return next((one for one in above if is_decomposition(one) or role_of(one.key) is Role.RE_MAGI), None)


def says_not_run(section: Section) -> bool:
    """Whether a heading, or the first statement under it, says that its step was left out."""
    text = next((key(line.text) for line in prose(section.blocks)), "")
    return any(map(words.NOT_RUN.fullmatch, statements(section.key) + first_statements(text)))


def atoms_of(section: Section, known: Collection[str], prefixes: Collection[str]) -> tuple[str, ...]:
    """The atoms that a heading names as its topic. Without the word "Atom", an id needs one of the `prefixes`."""
    title = plain(section.title[:_LONGEST_TITLE])
    title = title[len(title) - len(section.key) :].lstrip("[【")
    found = _ATOMS.match(title)
    if found is None and title.endswith(")") and role_of(section.key) is Role.OTHER:
        found = _ATOMS.fullmatch(title[:-1], title.rfind("(") + 1)  # 保存先（A1）
        found = found if found and (found["word"] or known) else None
    if found is None or not (found["word"] or prefix(found["ids"]) in prefixes):
        word, _, name = title.partition(":")[0].rpartition(" ")
        return (name,) if name in known and (word.lower() == "atom" or (not word and not name.isdigit())) else ()
    whole = title[found.start("ids") :].replace(":", " ").split()[0]
    is_whole = whole in known and len(whole) > len(found["ids"])
    return (whole,) if is_whole else tuple(dict.fromkeys(mentions(found["ids"], known)))


def sections_of(document: Document) -> list[Section]:
    """The outline, in which `**gabriel probe 結果**:` and `**2 巡目**` divide a log as headings do."""
    return outline([part for block in document.blocks for part in _split_at_labels(block)], len(document.lines))


def _split_at_labels(block: Block) -> Iterator[Block]:
    start = 0
    for index, text in enumerate(block.lines if block.kind == "text" and not block.quoted else ()):
        if found := _as_heading(text):
            title, has_value = found
            yield from _part(block, start, index)
            yield Block("heading", block.line + index, (title,), LABEL_LEVEL)
            start = index if has_value else index + 1
    yield from _part(block, start, len(block.lines)) if start else [block]


def _part(block: Block, start: int, stop: int) -> Iterator[Block]:
    if start < stop:
        yield block._replace(line=block.line + start, lines=block.lines[start:stop], columns=block.columns[start:stop])


def is_bold(text: str) -> bool:
    return text.startswith("**") and text.rstrip(":： ").endswith("**") and text.count("**") == 2


def _as_heading(text: str) -> tuple[str, bool] | None:
    """If a bold line or a label acts as a heading: its title, and whether a value follows it."""
    start = text[:_LONGEST_LABEL].lstrip("*_`").lower()
    if not (is_bold(text) or start.startswith("gabriel") or words.ORDINAL.match(start)):
        return None
    label, value = split_label(whole := plain(text))
    if is_bold(text) and len(whole) < _LONGEST_LABEL:
        is_step = role_of(heading_key(whole)) in (Role.RE_MAGI, Role.SYNTHESIS, Role.GABRIEL) and not (label and value)
        if is_step or whole.lower().startswith("atom "):
            return whole.rstrip(":"), False
    title = whole[: len(whole) - len(value)].rstrip(": ") if label else whole
    if (label or is_bold(text)) and role_of(heading_key(title)) in (Role.PROBE, Role.RECAP, Role.ORDINAL, Role.OPT_OUT):
        return title, bool(label and value)
    return None
