"""What may be a probe, a round or a decomposition, and cannot be read. Beside it, "missing" would be a guess."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, islice

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import LEADING_ID, mentions
from magi_lint.kinds.deliberation.model import Afterword, Probe, Round
from magi_lint.kinds.deliberation.read.fields import is_reasoning, labelled
from magi_lint.kinds.deliberation.read.headings import PROBING, Role, home_of
from magi_lint.kinds.deliberation.read.lines import Said, says_nothing
from magi_lint.kinds.deliberation.read.stance import affirms, is_held, sentences, stance
from magi_lint.kinds.deliberation.read.voices import turns
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.markup.document import Section
from magi_lint.markup.text import LONGEST, Stated, undecorated

_VERDICT = pattern(rf"(?<![a-z_])(?:{'|'.join(VERDICTS)})(?![a-z])")
#: The contract's own figure, which a log may quote beside the confidence.
_THRESHOLD = 0.3
_RE_MAGI = pattern(words.RE_MAGI)
_CONFIDENCE = pattern(r"(?<![\d.a-z])0\.\d\d?(?![\d%]|\.\d| ?(?:秒|倍|未満|以[上下]|m?s\b))")
_ANNOTATES = pattern(words.OUTCOME_WORDS["annotate"])
_DEPARTURES: dict[str, Callable[[str], bool]] = {
    "held": lambda text: is_held(text) and bool(words.A_PERSON.search(text)),
    "revised": partial(affirms, words.REVISED),
    "dismissed": lambda text: affirms(words.DISMISSAL, text) or "denied" in map(stance, _ANNOTATES.finditer(text)),
}


def unread_probes(
    lines: Sequence[Said], roles: Mapping[Section, Role], probes: Sequence[Probe], *, is_excused: bool
) -> Iterator[Stated]:
    """Sentences about gabriel that no probe accounts for. `is_excused`: the log needs no probe."""
    last = probes[-1] if probes else None
    start = (last.round.line if last.round else last.verdict_line) if last else 0
    is_owed = not last or last.next_round or (last.round and last.output.severity == "critical")
    for said in lines:
        is_named = _is_about_gabriel(said.lowered)
        if said.is_heading or said.is_code or not (is_named or roles[said.section] in PROBING):
            continue
        is_gabriels_own = words.NOTICE.search(said.text) or is_reasoning(said)
        texts = [text for text in sentences(said.lowered) if not (is_gabriels_own or words.NO_RESULT.search(text))]
        # The voices speak of gabriel freely; in their turns only its values count.
        done = [] if any(turns(said)) else [text for text in texts if not words.NOT_RUN.search(text)]
        # Where a probe is due or none is read, any word of a result will do. Else it must tell of another run.
        is_probing = (roles[said.section] in PROBING or not last) and not is_excused
        is_telling = any(is_probing or words.LIKE_A_RESULT.search(text) for text in done)
        is_due = said.line > start and is_owed and is_telling
        if (
            is_due
            or any(_is_another_run(text, probes, is_after=said.line > start) for text in done)
            or any(_has_other_values(text, probes) for text in texts if _is_about_gabriel(text))
        ):
            yield said.states(said.text)


def _is_about_gabriel(text: str) -> bool:
    """It has the name, or a verdict with a confidence."""
    return bool(words.THE_VERIFIER.search(text) or (_VERDICT.search(text) and _CONFIDENCE.search(text)))


def _has_other_values(text: str, probes: Sequence[Probe]) -> bool:
    verdicts = {probe.output.verdict for probe in probes} | {"inconclusive" for probe in probes if probe.failure}
    if any(found[0] not in verdicts and stance(found) != "denied" for found in _VERDICT.finditer(text)):
        return True
    known = {probe.stated.confidence for probe in probes}
    numbers = set(map(float, _CONFIDENCE.findall(text)))
    return None not in known and bool(numbers - known - {_THRESHOLD})


def _is_another_run(text: str, probes: Sequence[Probe], *, is_after: bool) -> bool:
    if not (words.THE_VERIFIER.search(text) and (words.PAST.search(text) or _VERDICT.search(text))):
        return False
    if not probes:
        is_wished = not words.THE_VERIFIER.search(words.QUOTATION.sub("", text))
        return affirms(words.THE_VERIFIER, text) and not (is_wished or _is_denied(text) or words.SKIPPED.search(text))
    # A second probe accounts for "again", and for whatever is said on the way to it.
    if len(probes) == 1:
        return affirms(words.RERUN, text) or affirms(words.ONE_MORE, text)
    return is_after and affirms(words.ONE_MORE, text)


def _is_denied(text: str) -> bool:
    """Japanese denies at the end of the sentence, however far that is from the name."""
    return not text.isascii() and bool(words.NEGATIVE.search(text))


def unread_round(lines: Sequence[Said], probe: Probe) -> Round | None:
    """Between a critical probe and the next, prose that may tell of the debate."""
    if any(stance(found) == "denied" for said in lines for found in _RE_MAGI.finditer(said.lowered)):
        return None
    start = probe.round.line if probe.round else probe.handled_at
    prose = [said for said in lines if said.line > start and not (said.is_heading or said.is_code or said.block.quoted)]
    for said in (said for said in prose if not labelled(said)):
        is_denied = (
            words.NEGATIVE.search(said.lowered) or words.NOT_RUN.search(said.lowered) or says_nothing(said.lowered)
        )
        # Under a heading of its own, a revision or an exchange will do.
        is_apart = said.section.line > probe.verdict_line and not words.PROBE_PARTS.match(said.section.key)
        is_debate = is_apart and (words.REVISION.search(said.lowered) or said.text.count(":") > 1)
        if not is_denied and (is_debate or words.VOICE.search(said.lowered) or list(mentions(said.text))):
            return Round(said.line, "doubtful")
    return None


def signs_of_failure(lines: Sequence[Said]) -> tuple[Stated | None, Stated | None]:
    """In a probe's own lines: that the answer was unusable, and how long it took."""
    own = (said for said in lines if not (said.is_code or said.block.quoted or is_reasoning(said)))
    told = [(said, text) for said in own for text in sentences(said.lowered) if words.THE_ANSWER.search(text)]
    flaws = (said.states(said.text) for said, text in told if affirms(words.UNUSABLE, text))
    times = (said.states(number) for said, text in told for number in words.SECONDS.findall(text))
    return next(flaws, None), max(times, key=lambda time: int(time.text), default=None)


def departures(lines: Sequence[Said], probe: Probe) -> Iterator[Afterword]:
    """Below the last probe, the log may do other than its handling or its notice says."""
    start = max(probe.verdict_line, probe.handling.line if probe.handling else 0)
    own = [said for said in lines if said.line > start and not (said.is_code or said.block.quoted or labelled(said))]
    notices = (said for said in lines if said.line > probe.verdict_line and words.NOTICE.search(said.text))
    own += [said for said in notices if affirms(words.REVISED, said.lowered) and not words.ADVICE.search(said.lowered)]
    texts = [probe.handling.stated] if probe.handling else []
    texts += [said.states(said.text) for said in own]
    for deed, fits in _DEPARTURES.items():
        yield from islice((Afterword(deed, stated) for stated in texts if fits(stated.text.lower())), 1)


def unread_atoms(lines: Sequence[Said]) -> Iterator[Stated]:
    """A line that starts as a row would, or any block of atoms with their state that is no quoted table."""
    for block, group in groupby(lines, lambda said: said.block):
        own = list(group)
        rows = [said for said in own if not said.is_code and LEADING_ID.match(undecorated(said.text))]
        yield from (said.states(said.text) for said in rows if words.LIKE_A_ROW.search(said.lowered))
        is_data = own[0].is_code and not any(line.lstrip().startswith("|") for line in block.lines)
        is_whole = is_data or (block.kind == "text" and home_of(own[0].section))
        if is_whole and words.LIKE_A_ROW.search(" ".join(said.lowered for said in own)[:LONGEST]):
            yield from (said.states(said.text) for said in own if any(mentions(said.text)))
