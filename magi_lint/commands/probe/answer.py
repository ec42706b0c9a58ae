"""Parsing gabriel's answer. A readable verdict is kept, whatever else is wrong with the answer."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from magi_lint.base import strict_json, validation
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import listing, say
from magi_lint.base.pattern import pattern
from magi_lint.commands.probe.metrics_file import refusal
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.read.results import atom_list, enum_word
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.markup.text import plain, without_remarks

_SCHEMA = "gabriel-output.schema.json"
_ENUM_FIELDS = ("verdict", "severity", "recommended_action")
_MOST_NOTES = 10
_MOST_KEYS = 100

_KEYS = "|".join((*_ENUM_FIELDS, "affected_atoms", "reasoning", "confidence"))
_QUOTED_KEY = pattern(rf"""(?i)(?<!\\)["']({_KEYS})["']\s*:\s*""")
_LABEL = pattern(rf"(?im)^[-*` \t]*+({_KEYS})[*`]*[:：][* \t]*")
_BARE_VALUE = pattern(r"\[[^\]\n]*|[^,}\n]*")
_AFTER_VALUE = pattern(r"[ \t]*(?:[}\r\n]|,\s*[\"'}]|,?\s*\Z)")
_BRACKETS = pattern(r"[][(){}「」]")
_FRACTION = pattern(r"[01](?:\.\d{1,20})?")


class Answer(NamedTuple):
    #: A field that breaks the schema is None.
    output: Output
    reasoning: str
    #: How the answer breaks the schema.
    notes: tuple[str, ...]

    def with_worst_case(self, atom_ids: Sequence[str]) -> "Answer":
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
    """Read gabriel's JSON, perhaps with the code fence or the sentences that a model puts around it."""
    try:
        text = decode(data).text
    except Unreadable as problem:
        raise refusal(say("gabriel's output cannot be read: {cause}", cause=problem.cause)) from None
    given, notes = _fields(text)
    given = {key: _normalised(key, value) for key, value in given.items()}
    if given.get("verdict") not in VERDICTS:
        raise refusal(
            say(
                "gabriel's output has no `verdict` that can be read ({verdicts}). If gabriel gave one, pass it as "
                "JSON. If it gave none, record that with --format-error.",
                verdicts=listing(VERDICTS),
            )
        )
    faults = validation.faults(_SCHEMA, given)
    # A fault on a known verdict means that it conflicts with the confidence. The confidence is dropped.
    broken = {"confidence" if fault.path[0] == "verdict" else fault.path[0] for fault in faults}
    valid = {key: value for key, value in given.items() if key not in broken}
    atoms = tuple(valid["affected_atoms"]) if "affected_atoms" in valid else None
    output = Output(
        verdict=valid["verdict"],
        severity=valid.get("severity"),
        recommended_action=valid.get("recommended_action"),
        confidence=valid.get("confidence"),
        affected_atoms=atoms,
        atom_count=None if atoms is None else len(atoms),
    )
    reasoning = given.get("reasoning") or ""
    reasoning = reasoning if isinstance(reasoning, str) else json.dumps(reasoning, ensure_ascii=False)
    length = say("the reasoning has {n} characters, and should have 200 to 1000", n=len(reasoning))
    notes += (length if fault.code in ("minLength", "maxLength") else fault.message for fault in faults[:_MOST_NOTES])
    return Answer(output, reasoning, tuple(notes))


def _normalised(key: str, value: Any) -> Any:
    """Normalise a value that is only spelt or typed loosely, such as `Refuted.`, `"0.7"`, `A1, A2` or `["none"]`."""
    if key == "affected_atoms" and isinstance(value, str | list):
        return _atoms([value] if isinstance(value, str) else value)
    if not isinstance(value, str):
        return value
    word = plain(value).lower().strip("\"'.。")
    if key == "confidence" and _FRACTION.fullmatch(word):
        return float(word)
    if key == "recommended_action":  # an abort with a remark is still an abort
        return enum_word(word) or word
    return word if key in _ENUM_FIELDS else value


def _atoms(entries: list[Any]) -> list[Any]:
    """The entries as the log's reader divides them, so that the log and its metrics line count the same atoms."""
    if not all(isinstance(entry, str) for entry in entries):
        return entries
    # A bracket that is left open would run on into the next entry.
    texts = (_BRACKETS.sub(" ", without_remarks(plain(entry))) for entry in entries)
    return [name for text in texts for name in atom_list(" ".join(text.split())) or () if atom_list(name)]


def _fields(text: str) -> tuple[dict[str, Any], list[str]]:
    """The answer's fields, and notes on its form. If it is not JSON, each key or labelled line is read by itself."""
    quoted = _QUOTED_KEY.search(text)
    # JSON that follows labelled lines may be only a quotation, so their verdict counts too.
    labelled = list(islice(_loose_fields(text[: quoted.start()], _LABEL), _MOST_KEYS)) if quoted else []
    with suppress(Unreadable):
        whole = strict_json.loads(text[text.find("{") : text.rfind("}") + 1])
        if "verdict" in whole:
            _only_verdict([*labelled, *whole.items()])
            return whole, []
    found = list(islice(_loose_fields(text, _QUOTED_KEY if quoted else _LABEL), _MOST_KEYS))
    _only_verdict([*labelled, *found])
    fields = {"reasoning": text} | dict(found) | {"verdict": _only_verdict(found)}
    return fields, [say("it is not one JSON object with the six fields")]


def _only_verdict(fields: Iterable[tuple[str, Any]]) -> str | None:
    """The verdict that the fields give, if any. Several are refused."""
    stated = {_normalised(key, str(value)) for key, value in fields if key == "verdict"}
    if len(verdicts := sorted(stated.intersection(VERDICTS))) > 1:
        raise refusal(say("gabriel's output has several verdicts ({verdicts}); pass one", verdicts=listing(verdicts)))
    return next(iter(verdicts), None)


def _loose_fields(text: str, keys: re.Pattern[str]) -> Iterator[tuple[str, Any]]:
    """Each key and value that can be read. Broken reasoning is left out, so that the whole text stands in for it."""
    decoder = json.JSONDecoder(strict=False, parse_constant=str)
    position = 0
    while key := keys.search(text, position):
        name, position = key[1].lower(), key.end()
        with suppress(ValueError, RecursionError):
            value, end = decoder.raw_decode(text, position)
            if _AFTER_VALUE.match(text, end):  # else a stray quote has cut it short
                position = end
                yield name, value
                continue
        if name != "reasoning" and (bare := _BARE_VALUE.match(text, position)):
            yield name, bare[0]
