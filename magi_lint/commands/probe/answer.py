"""gabriel's answer. Whatever else is wrong with it, a verdict that can be read is kept as that verdict."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from magi_lint.base import strict_json, validation
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import listing, say
from magi_lint.base.pattern import pattern
from magi_lint.commands.probe.metrics_file import refusal
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.verdicts import VERDICTS

_SCHEMA = "gabriel-output.schema.json"
_WORDS = ("verdict", "severity", "recommended_action")
_MOST_NOTES = 10
_MOST_KEYS = 100

_KEY = pattern(rf'(?<!\\)"({"|".join(_WORDS)}|affected_atoms|reasoning|confidence)"\s*:\s*')
_VERDICT = pattern(rf"(?i)verdict[\"'`*\s]*[:=：][\"'`*\s]*({'|'.join(VERDICTS)})\b")


class Answer(NamedTuple):
    #: The fields that keep the contract. Any other is None.
    output: Output
    reasoning: str
    #: How the answer breaks the contract.
    notes: tuple[str, ...]

    def completed(self, atom_ids: Sequence[str]) -> "Answer":
        """A refutation needs a severity and its atoms. Where it lacks them, the worst case is assumed."""
        output, notes = self.output, self.notes
        if output.verdict != "refuted" or output.recommended_action == "abort":
            return self
        if output.severity is None:
            recommended = None if output.recommended_action == "proceed" else output.recommended_action
            output = output._replace(severity="critical", recommended_action=recommended)
            notes += (say("with no severity that can be read, the refutation is taken as critical"),)
        if not output.affected_atoms and atom_ids:
            output = output._replace(affected_atoms=tuple(atom_ids), atom_count=len(atom_ids))
            notes += (say("with no atom named, the refutation is taken to affect them all"),)
        return Answer(output, self.reasoning, notes)


def read_answer(data: bytes) -> Answer:
    """From gabriel's JSON, perhaps with the code fence or the sentences that a model puts around it."""
    try:
        text = decode(data).text
    except Unreadable as problem:
        raise refusal(say("gabriel's output cannot be read: {cause}", cause=problem.cause)) from None
    given, notes = _fields(text)
    given |= {key: given[key].strip().lower() for key in _WORDS if isinstance(given.get(key), str)}
    if isinstance(given.get("affected_atoms"), str):
        given["affected_atoms"] = given["affected_atoms"].replace(",", " ").split()
    if given.get("verdict") not in VERDICTS:
        raise refusal(
            say(
                "gabriel's output has no `verdict` that can be read ({verdicts}). If gabriel gave one, pass it as "
                "JSON. If it gave none, record that with --format-error.",
                verdicts=listing(VERDICTS),
            )
        )
    faults = validation.faults(_SCHEMA, given)
    # Only its confidence can speak against the verdict, and the verdict is what is kept.
    broken = {"confidence" if fault.path[0] == "verdict" else fault.path[0] for fault in faults}
    sound = {key: value for key, value in given.items() if key not in broken}
    atoms = tuple(sound["affected_atoms"]) if "affected_atoms" in sound else None
    output = Output(
        verdict=sound["verdict"],
        severity=sound.get("severity"),
        recommended_action=sound.get("recommended_action"),
        confidence=sound.get("confidence"),
        affected_atoms=atoms,
        atom_count=None if atoms is None else len(atoms),
    )
    reasoning = given.get("reasoning") or ""
    reasoning = reasoning if isinstance(reasoning, str) else json.dumps(reasoning, ensure_ascii=False)
    length = say("the reasoning has {n} characters, and should have 200 to 1000", n=len(reasoning))
    notes += (length if fault.code in ("minLength", "maxLength") else fault.message for fault in faults[:_MOST_NOTES])
    return Answer(output, reasoning, tuple(notes))


def _fields(text: str) -> tuple[dict[str, Any], list[str]]:
    """Of text that is no JSON object with a verdict, each field is read by itself."""
    try:
        whole = strict_json.loads(text[text.find("{") : text.rfind("}") + 1])
        if "verdict" in whole:
            return whole, []
    except Unreadable:
        pass
    verdicts = sorted({verdict.lower() for verdict in _VERDICT.findall(text)})
    if verdicts[1:]:
        raise refusal(say("gabriel's output has several verdicts ({verdicts}); pass one", verdicts=listing(verdicts)))
    fields: dict[str, Any] = {"reasoning": text}
    decoder = json.JSONDecoder(strict=False, parse_constant=str)
    for key in list(_KEY.finditer(text))[:_MOST_KEYS]:
        try:
            value, end = decoder.raw_decode(text, key.end())
        except (ValueError, RecursionError):
            continue
        if text[end:].lstrip()[:1] in ('"', ",", "}", ""):  # else a stray quote has cut it short
            fields[key[1]] = value
    return fields | {"verdict": next(iter(verdicts), None)}, [say("it is not one JSON object with the six fields")]
