"""The values of gabriel's fields, as a log writes them."""

from collections.abc import Mapping
from typing import Any

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, IS_ID, RANGE_MARK
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.read.lines import is_template
from magi_lint.kinds.deliberation.verdicts import RECOMMENDATIONS, SEVERITIES, VERDICTS
from magi_lint.markup.text import split_outside_brackets, undecorated, without_remarks

ENUMS = {"verdict": VERDICTS, "severity": SEVERITIES, "recommended_action": RECOMMENDATIONS}
_LONGEST_VALUE = 40
_WORD = pattern(rf"(?P<again>{words.RE_MAGI}|re_magi)|[a-z]+")
_NUMBER = pattern(r"[約~≈ ]*(-?(?:\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})) ?(%)?")
_UNSTATED = pattern(rf"(?:{words.UNSTATED})(?![a-z0-9.])|$")
_NO_ATOMS = pattern(rf"(?:{words.NO_ATOMS})?")
_UNCOUNTABLE = pattern(rf"{ID}(?:{RANGE_MARK})[A-Z]*\d|{words.UNCOUNTABLE}")
_AROUND_AN_ENTRY = pattern(r"(?<=\S) ?\([^()]*\)$|^(?i:atoms?) (?=[A-Z])|^and |\.$")
_JOINED_IDS = pattern(rf"(?<=[0-9a-z']) (?:{words.ATOM_JOINERS})?(?={ID}(?: |$))")
_STEP = pattern(r"->|(?<=\)) ?/")


def enum_word(value: str) -> str | None:
    """A value's first word; whatever follows is a remark."""
    value = value.lower().strip("\"' ")
    if _UNSTATED.match(value) or is_template(value):
        return None
    value = undecorated(value).lstrip("[(「【")
    found = _WORD.match(value)
    # 確認（confirmed） glosses its word.
    forms = ("re-magi" if found and found["again"] else found and found[0], value.partition("(")[2].rstrip(") "))
    known = (word for word in forms if word and any(word in allowed for allowed in ENUMS.values()))
    return next(known, None) or without_remarks(value)[:_LONGEST_VALUE] or None


def _confidence(value: str) -> float | str | None:
    if _UNSTATED.match(value.lower()) or is_template(value.lower()):
        return None
    found = _NUMBER.match(value) or _NUMBER.match(value.partition("(")[2])
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else value[:_LONGEST_VALUE]


def _atoms(value: str) -> list[str] | None:
    if is_template(value.lower()) or value.lower() == "null":
        return None
    is_list = value[:1] == "[" and "]" in value
    inner = value[1 : value.rfind("]")] if is_list else value.partition(" — ")[0].partition("。")[0]
    if _NO_ATOMS.fullmatch(without_remarks(inner.lower()).rstrip(". ")):
        return []
    entries = (entry.strip('"[] ') for entry in split_outside_brackets(inner, ",、/・;"))
    bare = (_AROUND_AN_ENTRY.sub("", entry[1:-1] if entry[:1] == entry[-1:] == "'" else entry) for entry in entries)
    return [name for entry in bare for name in (_JOINED_IDS.split(entry) if entry[:1].isupper() else [entry]) if name]


def stated_values(texts: Mapping[str, str], *, latest: bool) -> dict[str, Any]:
    """As the schema takes them. With `latest`, `critical → warning` is warning."""
    stated: dict[str, Any] = {}
    # The short forms: `refuted / warning / proceed` and `refuted (critical)`.
    verdict, _, remark = texts["verdict"].lower().partition("(")
    extras = split_outside_brackets(texts["verdict"].lower(), "/")[1:]
    extras += [remark.partition(")")[0].removeprefix("severity").strip(" :=")] if "refuted" in verdict else []
    for name, allowed in ENUMS.items():
        steps = [enum_word(step) for step in split_outside_brackets(_STEP.sub("→", texts.get(name, "")), "→")] or [None]
        word = steps[-1] if latest and steps[0] and steps[-1] in allowed else steps[0]
        stated[name] = word or next((extra for extra in extras if extra in allowed), None)
    stated["confidence"] = _confidence(texts.get("confidence", ""))
    stated["affected_atoms"] = _atoms(texts["affected_atoms"]) if "affected_atoms" in texts else None
    return {name: value for name, value in stated.items() if value is not None}


def as_output(stated: Mapping[str, Any]) -> Output:
    atoms, confidence = stated.get("affected_atoms"), stated.get("confidence")
    is_countable = atoms is not None and all(IS_ID.fullmatch(name) or not _UNCOUNTABLE.search(name) for name in atoms)
    return Output(
        verdict=stated.get("verdict"),
        severity=stated.get("severity"),
        recommended_action=stated.get("recommended_action"),
        confidence=confidence if isinstance(confidence, float) else None,
        affected_atoms=None if atoms is None else tuple(atoms),
        atom_count=len(atoms or ()) if is_countable else None,
    )
