"""Prose that calls atoms parallel or independent."""

from collections.abc import Iterable, Iterator

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions
from magi_lint.kinds.deliberation.model import AtomTable, ParallelClaim
from magi_lint.kinds.deliberation.read.lines import Said

_PARALLEL = pattern(f"{words.PARALLEL}|{words.PARALLEL_ENGLISH}")
_CLAIMS = [
    pattern(
        form.replace("{ids}", rf"(?<![A-Za-z0-9])(?P<ids>{ID_LIST})[}})]?").replace(
            "{others}", f"(?P<others>{ID_LIST})"
        )
    )
    for form in words.CLAIMS
]
_MOST_ATOMS = 50


def parallel_claims(table: AtomTable, lines: Iterable[Said]) -> Iterator[ParallelClaim]:
    ids = dict.fromkeys(atom.id for atom in table.atoms)
    for said in (said for said in lines if said.block.kind == "text" and _PARALLEL.search(said.text)):
        for clause in words.CLAIM_END.split(words.QUOTATION.sub("", said.text)):
            for found in (found for form in _CLAIMS for found in form.finditer(clause)):
                if words.NO_CLAIM.search(clause[found.end("ids") : found.end()].partition("、")[0]):
                    continue
                named, others = (
                    [name for name in dict.fromkeys(mentions(found[side] or "", ids)) if name in ids]
                    for side in ("ids", "others")
                )
                # "A3 is independent of A1 and A2" says nothing of A1 against A2.
                pairs = [(one, other) for one in named[:_MOST_ATOMS] for other in others[:_MOST_ATOMS] if one != other]
                yield from (
                    ParallelClaim(said.line, atoms)
                    for atoms in (pairs if found["others"] else [tuple(named)])
                    if atoms[1:]
                )
