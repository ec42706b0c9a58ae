"""Prose that calls atoms parallel or independent."""

from collections.abc import Iterator

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions
from magi_lint.kinds.deliberation.model import AtomTable, ParallelClaim
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import prose
from magi_lint.markup.text import plain

_PARALLEL = pattern(f"{words.PARALLEL}|{words.PARALLEL_ENGLISH}")
_QUOTATION = pattern(r"「[^「」]*」|\"[^\"]*\"")
_CLAUSE_END = pattern(r"。|[.;] |ため|ので|が、|, (?:but|so|while|then) ")
_SUBJECT = rf"(?<![A-Za-z0-9])(?P<ids>{ID_LIST})[}})]?"
_WORDS = r"[^A-Z、,→]"
_CLAIMS = (
    pattern(
        rf"^(?i:{words.PARALLEL}|{words.PARALLEL_ENGLISH})(?:実行)?(?:可能?)?: ?{_SUBJECT}(?P<others>)(?: ?\(.*)?$"
    ),
    pattern(
        rf"{_SUBJECT} ?(?:は|が|も|を|:)(?: ?(?P<others>{ID_LIST}) ?(?:と|から)は?)?{_WORDS}{{0,16}}?"
        rf"(?:{words.PARALLEL}).{{0,16}}"
    ),
    pattern(
        rf"{_SUBJECT} (?:are|is|can|may|runs?)\b{_WORDS}{{0,24}}?(?:{words.PARALLEL_ENGLISH})\w*"
        rf"(?: (?:of|with|to|from) (?P<others>{ID_LIST}))?"
    ),
)
_DENIED = pattern(r"ない|なく|不可|ず|ません|不能|禁止|否|か$|\?|\b(?:not|never|cannot)\b|n't")


def parallel_claims(table: AtomTable, blocks: list[Block]) -> Iterator[ParallelClaim]:
    ids = dict.fromkeys(atom.id for atom in table.atoms)
    for line in prose(blocks):
        if _PARALLEL.search(line.text):
            for clause in _CLAUSE_END.split(_QUOTATION.sub("", plain(line.text))):
                for found in (found for form in _CLAIMS for found in form.finditer(clause)):
                    if not _DENIED.search(clause[found.end("ids") : found.end()].partition("、")[0]):
                        yield from _claims(line.number, found["ids"], found["others"], ids)


def _claims(line: int, subject: str, others: str | None, ids: dict[str, None]) -> Iterator[ParallelClaim]:
    named = [name for name in dict.fromkeys(mentions(subject, ids)) if name in ids]
    if others:
        # "A3 is independent of A1 and A2" says nothing of A1 against A2.
        rest = [name for name in dict.fromkeys(mentions(others, ids)) if name in ids][:50]
        yield from (ParallelClaim(line, (one, other)) for one in named[:50] for other in rest if one != other)
    elif len(named) > 1:
        yield ParallelClaim(line, tuple(named))
