"""What may be a probe or a decomposition, though it cannot be read as one. Beside it, "missing" would be a guess."""

from collections.abc import Iterator, Mapping, Sequence

from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import LEADING_ID
from magi_lint.kinds.deliberation.model import Probe
from magi_lint.kinds.deliberation.read.headings import PROBING, Role
from magi_lint.kinds.deliberation.read.lines import Said
from magi_lint.kinds.deliberation.read.stance import affirms, sentences
from magi_lint.kinds.deliberation.read.voices import turns
from magi_lint.markup.document import Section
from magi_lint.markup.text import Stated, undecorated


def unread_probes(lines: Sequence[Said], roles: Mapping[Section, Role], probes: Sequence[Probe]) -> Iterator[Stated]:
    """Where one is due, any word of a result will do. After the only probe, it must tell of another run."""
    last = probes[-1] if probes else None
    start = (last.round.line if last.round else last.verdict_line) if last else 0
    for said in (said for said in lines if said.line > start and not (said.is_heading or said.is_code)):
        for text in sentences(said.lowered) if "gabriel" in said.lowered or roles[said.section] in PROBING else ():
            is_due = not last or last.round or (len(probes) == 1 and "gabriel" in text and affirms(words.RERUN, text))
            is_denied = words.NOT_RUN.search(text) or words.NO_RESULT.search(text) or any(turns(said))
            if is_due and words.LIKE_A_RESULT.search(text) and not is_denied:
                yield said.states(said.text)


def unread_atoms(lines: Sequence[Said]) -> Iterator[Stated]:
    for said in lines:
        if not said.is_code and LEADING_ID.match(undecorated(said.text)) and words.LIKE_A_ROW.search(said.lowered):
            yield said.states(said.text)
