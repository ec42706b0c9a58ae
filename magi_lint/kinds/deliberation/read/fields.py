"""gabriel's fields, from bullets, a table or JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from magi_lint.base import validation
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, IS_ID, RANGE_MARK
from magi_lint.kinds.deliberation.model import Breach, Output
from magi_lint.kinds.deliberation.read.state import is_template
from magi_lint.kinds.deliberation.verdicts import RECOMMENDATIONS, SEVERITIES, VERDICTS
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import rows
from magi_lint.markup.text import Stated, key, mask_remarks, plain, split_outside_brackets, undecorated, without_remarks

_ENUMS = {"verdict": VERDICTS, "severity": SEVERITIES, "recommended_action": RECOMMENDATIONS}
_WORDS = (*VERDICTS, *SEVERITIES, *RECOMMENDATIONS)
_NAMES = "|".join(f"(?P<{field}>{label})" for field, label in words.FIELD_LABELS.items())
_NAME = pattern(rf"(?:gabriel ?の? ?)?(?:{_NAMES})")
_LABEL = pattern(rf"(?:^(?:gabriel ?の? ?)?|(?<=[ /,、;|。・\0]))(?:{_NAMES})[ \0]*[:=]")
_ORDINAL = pattern(words.ORDINAL)
_LEAD = pattern(r"(?:結果|出力|result|output|gabriel) ?: ?")
_JSON_FIELD = pattern(
    r'(?<!\\)"(verdict|severity|recommended_action|confidence|affected_atoms)"\s*:\s*(\[[^\]]{0,2000}\]|"[^"]{0,200}"|[^\s,}]{1,40})'
)
_WORD = pattern(rf"(?P<again>{words.RE_MAGI}|re_magi)|[a-z]+")
_NUMBER = pattern(r"[約~≈ ]*(-?(?:\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})) ?(%)?")
_UNSTATED = pattern(
    r"(?:[-—–―]+|n/a|null|none|なし|該当なし|不明|未記載|未取得|未実施|省略|skipped|opt-out|not run)(?![a-z0-9.])|$"
)
_NO_ATOMS = pattern(rf"(?:{words.NOTHING}|空|empty|0 ?件?|[-—–―]+)$|$")
_UNCOUNTABLE = pattern(rf"{ID}(?:{RANGE_MARK})[A-Z]*\d|全|すべて|(?i:\ball\b)|ほか|他|など")
_TRAILING_REMARK = pattern(r"(?<=\S) ?\([^()]*\)$")
_JOINED_IDS = pattern(rf"(?<=[0-9a-z']) (?:と |and |& |\+ )?(?={ID}(?: |$))")


class Fields(NamedTuple):
    """One statement of a probe's output, as written."""

    form: str
    values: dict[str, Stated]

    @property
    def line(self) -> int:
        return self.values["verdict"].line


def labelled(text: str) -> list[tuple[str, str]]:
    """The fields of a line that starts with one: `verdict: refuted / severity: warning`."""
    if set(":：=").isdisjoint(text[:80]):
        return []
    text = undecorated(plain(text))
    lowered = text.lower() if len(text.lower()) == len(text) else text
    start = lead.end() if (lead := _LEAD.match(lowered)) else 0
    text, masked = text[start:], mask_remarks(lowered[start:])
    labels = []
    for label in _LABEL.finditer(masked) if _LABEL.match(masked) else ():
        labels.append(label)
        if label.lastgroup in ("reasoning", "handling"):
            break  # these run to the end of the line, whatever they mention
    stops = [label.start() for label in labels[1:]] + [len(text)]
    return [
        (str(label.lastgroup), text[label.end() : stop].strip(" /,、;|・"))
        for label, stop in zip(labels, stops, strict=False)
    ]


def field_named(cell: str) -> str | None:
    found = _NAME.fullmatch(without_remarks(key(cell[:80])).rstrip(": "))
    return found.lastgroup if found else None


def statements(blocks: list[Block], *, under_probe_heading: bool) -> list[Fields]:
    """Each run of fields that has a verdict."""
    if not under_probe_heading and not any(
        "erdict" in text or "判定" in text[:12] for block in blocks for text in block.lines
    ):
        return []
    found = _statements([block for block in blocks if not block.quoted], under_probe_heading)
    if not found and under_probe_heading:
        found = _statements([block for block in blocks if block.quoted], under_probe_heading)
    return found


def _statements(blocks: list[Block], under_probe_heading: bool) -> list[Fields]:
    found = [Fields("", {})]
    for place, block in enumerate(blocks):
        for name, value in _values(blocks, place, under_probe_heading):
            if name == "verdict":
                # `verdict=refuted & severity=critical` quotes a rule, and 判定 labels other things too.
                if "&" in value.text or not (
                    _word(value.text) in VERDICTS or "erdict" in block.lines[value.line - block.line].lower()
                ):
                    continue
                if name in found[-1].values:
                    found.append(Fields("", {}))
                found[-1] = found[-1]._replace(form=f"{block.kind} {block.level}")
            found[-1].values.setdefault(name, value)
    return [fields for fields in found if "verdict" in fields.values]


def _values(blocks: list[Block], place: int, under_probe_heading: bool) -> Iterator[tuple[str, Stated]]:
    block = blocks[place]
    if block.kind == "table":
        yield from _from_table(block)
    elif block.kind == "fence":
        text = "\n".join(block.lines)
        if under_probe_heading and '"gate_decision"' not in text:
            for found in _JSON_FIELD.finditer(text, 0, 20_000):
                yield (
                    found[1],
                    Stated(" ".join(found[2].strip('"').split()), block.line + text.count("\n", 0, found.start())),
                )
    elif block.kind in ("text", "html"):
        for number, text in enumerate(block.lines, block.line):
            pairs = labelled(text)
            if not pairs and under_probe_heading and not place and _is_bare_verdict(text):
                pairs = [("verdict", plain(text))]
            for name, value in pairs:
                if not value and number == block.end:
                    value = ", ".join(plain(below.lines[0]).partition(":")[0] for below in nested_under(blocks, place))
                yield name, Stated(value, number)


def _is_bare_verdict(text: str) -> bool:
    return without_remarks(key(text[:200])).partition("/")[0].strip(" 。") in VERDICTS


def nested_under(blocks: list[Block], place: int) -> Iterator[Block]:
    for below in range(place + 1, min(place + 100, len(blocks))):
        if blocks[below].level <= blocks[place].level or blocks[below].kind != "text":
            return
        yield blocks[below]


def _from_table(table: Block) -> Iterator[tuple[str, Stated]]:
    header, *body = rows(table)
    across = [field_named(cell) for cell in header.cells]
    if body and "verdict" in across and sum(map(bool, across)) > 1:
        pairs = zip(across, body[-1].cells, strict=False)
        yield from ((name, Stated(plain(cell), body[-1].line)) for name, cell in pairs if name)
        return
    # A table that sets rounds side by side has the newest last.
    column = -1 if len(header.cells) > 2 and _ORDINAL.search(key(header.cells[-1])) else 1
    for row in (header, *body):
        if len(row.cells) > 1 and (name := field_named(row.cells[0])):
            yield name, Stated(plain(row.cells[column]), row.line)


def _word(value: str) -> str | None:
    """A value's first word; whatever follows is a remark."""
    value = value.lower().strip("\"' ")
    if _UNSTATED.match(value) or is_template(value):
        return None
    value = undecorated(value).lstrip("[(「【")
    found = _WORD.match(value)
    word = ("re-magi" if found["again"] else found[0]) if found else None
    # 確認（confirmed） glosses its word.
    known = (word for word in (word, value.partition("(")[2].rstrip(") ")) if word in _WORDS)
    return next(known, None) or without_remarks(value)[:40] or None


def _confidence(value: str) -> float | str | None:
    if _UNSTATED.match(value.lower()) or is_template(value.lower()):
        return None
    found = _NUMBER.match(value) or _NUMBER.match(value.partition("(")[2])
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else value[:40]


def _atoms(value: str) -> tuple[str, ...] | None:
    if is_template(value.lower()) or value.lower() == "null":
        return None
    inner = (
        value[1 : value.rfind("]")]
        if value[:1] == "[" and "]" in value
        else value.partition(" — ")[0].partition("。")[0]
    )
    if _NO_ATOMS.match(without_remarks(inner.lower())):
        return ()
    entries = (entry.strip('"[] ') for entry in split_outside_brackets(inner, ",、/・;"))
    entries = (entry[1:-1] if entry[:1] == entry[-1:] == "'" else entry for entry in entries)
    bare = (_TRAILING_REMARK.sub("", entry) for entry in entries)
    return tuple(
        name
        for entry in bare
        for name in (_JOINED_IDS.split(entry) if entry[:1].isupper() and " " in entry else [entry])
        if name
    )


def read_output(fields: Fields, *, latest: bool = False) -> tuple[Output, dict[str, Any]]:
    """The output, and the same as a mapping for the schema. With `latest`, `critical → warning` is warning."""
    texts = {name: value.text for name, value in fields.values.items()}
    stated: dict[str, Any] = {}
    for name, allowed in _ENUMS.items():
        steps = [
            _word(step)
            for step in split_outside_brackets(
                texts.get(name, "").replace("->", "→").replace(")/", ")→").replace(") /", ")→"), "→"
            )
        ] or [None]
        stated[name] = steps[-1] if latest and steps[0] and steps[-1] in allowed else steps[0]
    stated["confidence"] = _confidence(texts.get("confidence", ""))
    stated["affected_atoms"] = _atoms(texts["affected_atoms"]) if "affected_atoms" in texts else None
    for part in split_outside_brackets(texts["verdict"].lower(), "/")[1:]:
        # The short form: `refuted / warning / proceed`.
        for name, allowed in _ENUMS.items():
            stated[name] = stated[name] or (part if part in allowed else None)
    remark = texts["verdict"].partition("(")[2].partition(")")[0].lower()
    if stated["verdict"] == "refuted" and (severity := remark.removeprefix("severity").strip(" :=")) in SEVERITIES:
        stated["severity"] = stated["severity"] or severity
    atoms, confidence = stated["affected_atoms"], stated["confidence"]
    output = Output(
        stated["verdict"],
        stated["severity"],
        stated["recommended_action"],
        confidence if isinstance(confidence, float) else None,
        atoms,
        None
        if atoms is None or any(not IS_ID.fullmatch(name) and _UNCOUNTABLE.search(name) for name in atoms)
        else len(atoms),
    )
    return output, {
        name: list(value) if isinstance(value, tuple) else value for name, value in stated.items() if value is not None
    }


def breaches(fields: Fields, stated: dict[str, Any]) -> tuple[Breach, ...]:
    return tuple(
        Breach(
            fields.values.get(fault.path[0], fields.values["verdict"]).line, fault.path[0], fault.code, fault.message
        )
        for fault in validation.faults("gabriel-output.schema.json#/definitions/stated", stated)
    )
