"""How an ADR breaks its team's template. The schema library is asked only about fields that it has not seen."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base import language
from magi_lint.base.folding import fold, squeeze
from magi_lint.base.language import say
from magi_lint.base.span import Place, line_of
from magi_lint.base.storage import cached, digest
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr, FieldValue, Status


class Violation(NamedTuple):
    field: str
    place: Place
    message: str
    is_missing_field: bool = False


def required_fields(project: Project, adr: Adr) -> set[str]:
    template = project.config.template_for(adr.path)
    return set(map(squeeze, template.fields.get("required", ()))) if template else set()


def violations(project: Project, adr: Adr) -> Iterator[Violation]:
    if (template := project.config.template_for(adr.path)) is None:
        return
    # What broken front matter or template text does to a field is reported once, as that.
    unfilled = {stated.line for stated in adr.placeholders}
    status = adr.status
    is_refused = bool(status and status.value and template.statuses and not _allows(template.statuses, status))
    if status and is_refused:
        allowed = ", ".join(template.statuses)
        message = say("the status is `{word}`, but the template allows {allowed}", word=status.word, allowed=allowed)
        yield Violation("status", status.place, message)
    for violation in _against_schema(project, adr, template.fields, template.field_names) if template.fields else ():
        is_reported = line_of(violation.place) in unfilled or (is_refused and violation.field == "status")
        if not (adr.front_matter_problem if violation.is_missing_field else is_reported):
            yield violation


def _allows(allowed: Sequence[str], status: Status) -> bool:
    """Whether the template allows it. A state's name allows each word for that state; any other word only itself."""
    text, words = fold(status.text), list(map(fold, allowed))
    if fold(status.word) in words or (status.known and status.value in words):
        return True
    return any(text.startswith(word) and not text.removeprefix(word)[:1].isalpha() for word in words)


def _against_schema(project: Project, adr: Adr, schema: Mapping[str, Any], names: Sequence[str]) -> Iterator[Violation]:
    schema_names = {squeeze(name): name for name in names}
    fields: dict[str, FieldValue] = {}
    for field in adr.fields:
        # `ステータス` is the schema's `status`, unless the schema has it by that very label.
        name = schema_names.get(squeeze(field.label.text)) or schema_names.get(squeeze(field.name), field.name)
        if field.nested or any(value.text for value in field.values):
            fields.setdefault(name, field)
    values = {name: _value(field) for name, field in fields.items()}
    if adr.title and "title" in schema_names:
        values.setdefault(schema_names["title"], adr.title.text)
    variants = [values]
    if (status := adr.status) and (name := next((it for it in fields if fields[it].name == "status"), "")):
        # The schema may name a status as it is written, by its word, or by its state.
        variants += ({**values, name: word} for word in (status.word, status.word.lower(), status.value) if word)
        schema_text = json.dumps(schema)
        variants = [it for it in variants if json.dumps(it[name]) in schema_text][:1] or variants
    # A value may be meant with its link and code marks, or without.
    shown = {name: _value(field._replace(values=field.shown)) for name, field in fields.items() if field.shown}
    variants += [{**variant, **shown} for variant in variants if shown]
    for name, item, message in _faults(project, schema, variants):
        field_values = fields[name].values if name in fields else ()
        stated = field_values[item] if item < len(field_values) else fields[name].label if name in fields else None
        yield Violation(name, stated.place if stated else adr.title_line, message, is_missing_field=name not in values)


def _value(field: FieldValue) -> Any:
    if field.nested:
        return json.loads(field.nested)
    return [value.text for value in field.values] if field.is_list else field.values[0].text


def _faults(project: Project, schema: Mapping[str, Any], variants: list[dict[str, Any]]) -> list[tuple[str, int, str]]:
    """The schema's complaints about whichever variant of the fields has the fewest."""

    def fewest() -> list[tuple[str, int, str]]:
        from magi_lint.config.field_schema import faults  # noqa: PLC0415  (the schema library, on first use)

        return min((faults(schema, values) for values in variants), key=len)

    return list(cached(project.memo, digest("adr fields", language.current(), json.dumps([schema, variants])), fewest))
