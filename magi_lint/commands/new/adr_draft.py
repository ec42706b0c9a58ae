"""The text of a new ADR: from its folder's template file, else from what the folder's records share."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from magi_lint.base.decoding import decode
from magi_lint.base.folding import fold, squeeze
from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import LINE_END, Span
from magi_lint.commands.new.adr_outline import RELATIONS, Heading, Outline
from magi_lint.commands.refactor.adr_text import AdrText
from magi_lint.commands.refactor.checklist import Checklist
from magi_lint.commands.refactor.numbering import padded
from magi_lint.commands.refactor.revision import Revision
from magi_lint.commands.refactor.status_text import cased
from magi_lint.commands.text import fill_in, is_japanese
from magi_lint.config.settings import AdrTemplate
from magi_lint.kinds.adr.model import Adr, FieldValue
from magi_lint.kinds.adr.read.lexicon import lexicon_for
from magi_lint.markup.text import Stated, heading_key, without_remarks

#: Keys that set up a site or a tool, and say nothing of the decision. Their values are kept.
_SITE_KEYS = ("parent", "grandparent", "layout", "type", "schemaversion", "schema", "imagesdir", "toc", "icons")
#: Keys that hold a page's place in a site's menu.
_ORDER_KEYS = ("navorder", "sidebarposition", "weight")
#: What a template calls the place of the number.
_NUMBER_SLOT = r"num|id\b|nn|xx|番号"
#: An id in a title, or the place for one: `7. `, `ADR-NNNN: `, `[ADR-{number}] `.
_ID = unicode_pattern(
    r"(?P<before>[\[*]*(?:(?:[A-Z]+[-_])*(?i:adr|(?:architectur\w+ )?decision record)(?:-[A-Za-z]+)*?[-_ #]*"
    r"|(?:[A-Z]+-)+)?)"
    r"(?P<slot>\d+|N{1,5}\b|X{2,5}\b|n{3,5}\b|x{3,5}\b|#{3,5}|NUMBER"
    rf"|\\?[{{<\[]+(?i:[^{{}}<>\[\]]*?(?:{_NUMBER_SLOT})[^{{}}<>\[\]]*?)\\?[}}>\]]+)"
    r"(?P<after>[a-z]?[\]*]*\s*[-:：.．—–―|]*\s*)"
)
_TOKEN = unicode_pattern(
    r"\b(?P<bare>NUMBER|TITLE|DATE|STATUS)\b|\{\{? ?(?P<braced>(?i:number|title|date|status)) ?\}\}?"
)
_HEADING_MARKS = unicode_pattern(r"^\s*[#=]+\s+")
_CONTROL = unicode_pattern(r"[\x00-\x08\x0e-\x1f]")
_SHORTEST_UNDERLINE = 4


class NewAdr(NamedTuple):
    path: str
    #: As in the file's name; empty where names have dates.
    digits: str
    title: str
    day: date
    #: `proposed` or `accepted`.
    state: str
    #: For a folder that shows no language of its own.
    language: str


class AdrDrafter:
    def __init__(self, revision: Revision, request: NewAdr, neighbours: Sequence[Adr]) -> None:
        """`neighbours` are the folder's records of the same format, the oldest first."""
        self._revision = revision
        self._request = request
        self._neighbours = neighbours
        self._settings = revision.project.config.for_readers
        self._lexicon = lexicon_for(self._settings)
        self._template_rules = revision.project.config.template_for(request.path) or AdrTemplate()
        self._is_japanese = request.language == "ja"
        self._spelling = self._lexicon.spelling(request.language)

    def _text(self, data: bytes) -> AdrText:
        return AdrText(self._request.path, data, self._settings)

    def _adopt_language_of(self, model: AdrText) -> None:
        self._is_japanese = is_japanese(model.document.text)
        statuses = [adr.status for adr in (*reversed(self._neighbours), model.adr) if adr.status]
        languages = Counter(status.language for status in statuses if status.language)
        self._spelling = self._lexicon.spelling(max(languages, key=languages.__getitem__, default=""))

    def _fill_in_mark(self, prompt: str) -> str:
        return fill_in(re.sub(r"[\[\]*`|]", "", prompt), self._is_japanese)

    def _initial_value(self, name: str, label: str) -> str:
        return str(self._request.day) if name == "date" else self._fill_in_mark(label)

    def from_template(self, path: str) -> bytes:
        text = self._text(self._revision.document(path).text.encode())
        self._adopt_language_of(text)
        text = self._with_fields_filled(self._with_tokens_filled(text), is_template=True)
        has_status = 2 * sum(adr.state is not None for adr in self._neighbours) >= len(self._neighbours)
        text = self._with_required(self._with_status_field(text) if has_status else text)
        # `check` does not know a template's own prompts, so one of our marks is added to fail an unwritten record.
        body = [it for it in text.document.sections[1:] if it.line > text.adr.title_line]
        body = [it for it in body if self._lexicon.is_body_heading(it.key)]
        section = next((it for it in body if self._lexicon.is_decision_heading(it.key)), next(iter(body), None))
        line = text.block_end(section.line) if section else len(text.document.text.rstrip().split("\n"))
        prompt = section.title.partition("<!--")[0].strip() if section else self._spelling.sections[1]
        return text.paragraph_below(line, self._fill_in_mark(prompt)).data

    def _with_tokens_filled(self, text: AdrText) -> AdrText:
        """Fills `TITLE`, `{{date}}` and the like wherever they stand outside the title and the known fields."""
        request = self._request
        values = {"title": request.title, "date": str(request.day), "status": self._status_word("Aa")}
        values |= {"number": str(int(request.digits))} if request.digits else {}
        known = [it for it in text.adr.fields if it.name in ("title", "date", "status")]
        skipped = {text.adr.title_line, *(it.line for it in text.adr.statuses)}
        skipped.update(line for it in known for line in (it.label.line, *(value.line for value in it.values[:1])))
        # A word in capitals is a token only in a template whose title has one.
        has_bare_tokens = bool(text.adr.title and re.search(r"\b(?:TITLE|NUMBER)\b", text.line(text.adr.title_line)))
        edits = []
        for number, line in enumerate(text.document.lines, 1):
            for found in _TOKEN.finditer(line) if number not in skipped else ():
                # `## STATUS` and `- DATE: ...` are labels.
                is_label = found["bare"] and re.fullmatch(rf"[#=]+ {found[0]}|[-*: ]*{found[0]}\**:.*", line.strip())
                value = values.get((found["bare"] or found["braced"]).lower())
                if value and not is_label and (has_bare_tokens or found["braced"]):
                    edits.append((Span(number, *found.span()), _escaped(text, number, found, value)))
        return text.edited(edits)

    def from_records(self) -> bytes:
        def open_text(adr: Adr) -> AdrText:
            return AdrText(adr.path, self._revision.read(adr.path), self._settings)

        outline = Outline(self._neighbours, open_text, self._lexicon)
        model = outline.typical
        self._adopt_language_of(model)
        sections = outline.sections()
        if not any(self._lexicon.is_body_heading(heading_key(it.title)) for it in sections):
            usual = self._lexicon.spelling("ja") if self._is_japanese else self._spelling
            sections = [*(Heading(title, 2) for title in usual.sections), *sections]
        head = outline.head() if model.adr.title else model.syntax.heading("-", 1) + "\n\n" + outline.head()
        # So short a text would pass for binary with one control character from a neighbour's title.
        head = _CONTROL.sub("", head)
        text = self._with_sections(self._text(head.encode()), sections, model)
        text = self._with_status_field(self._with_fields_filled(text, is_template=False))
        for field in outline.fields():
            if text.field(field.name) is None and field.form != "section" and field.name not in ("title", *RELATIONS):
                text = text.with_field(field.label.text, self._initial_value(field.name, field.label.text))
        text = self._with_required(text)
        return text.data.replace(b"\n", decode(model.data).line_end.encode())

    def from_defaults(self) -> bytes:
        spelling, number = self._spelling, self._request.digits.lstrip("0")
        title = f"{number}. -" if number else "-"
        text = self._text(f"# {title}\n\n{spelling.date}: -\n\n## {spelling.status}\n\n{spelling.proposed}\n".encode())
        # A team that names its sections wants no others.
        sections = [] if self._template_rules.sections else [Heading(it, 2) for it in spelling.sections]
        text = self._with_fields_filled(self._with_sections(text, sections, text), is_template=False)
        return self._with_required(text).data

    def _with_sections(self, text: AdrText, sections: Sequence[Heading], model: AdrText) -> AdrText:
        blocks = [f"{model.syntax.heading(*section)}\n\n{self._fill_in_mark(section.title)}" for section in sections]
        last = max((number for number, line in enumerate(text.document.lines, 1) if line.strip()), default=1)
        return text.paragraph_below(last, "\n\n".join(blocks)) if blocks else text

    def _with_status_field(self, text: AdrText) -> AdrText:
        """Adds a status field if there is none."""
        if text.field("status") is not None:
            return text
        return text.with_field(self._spelling.status, self._status_word("a" if text.document.front_matter else "Aa"))

    def _with_required(self, text: AdrText) -> AdrText:
        """Adds the fields and sections that `adr-templates` requires."""
        for label in self._template_rules.fields.get("required", ()):
            name = self._lexicon.field_name(label) or label
            if not any(squeeze(field.name) == squeeze(name) for field in text.adr.fields):
                text = text.with_field(label.capitalize(), self._initial_value(name, label))
        choices = (section.split("|") for section in self._template_rules.sections)
        lacking = [
            it for it in choices if {without_remarks(heading_key(one)) for one in it}.isdisjoint(text.adr.headings)
        ]
        return self._with_sections(text, [Heading(it[0].strip(), 2) for it in lacking], text)

    def _status_word(self, like: str) -> str:
        """The folder's own word for the state, if the team allows it. `like` gives the letter case."""
        state = self._request.state
        used = Counter(it.status.word for it in self._neighbours if it.status and it.state == state)
        usual = cased(self._spelling.accepted if state == "accepted" else self._spelling.proposed, like)
        if allowed := self._template_rules.statuses:
            fitting = (word for word in allowed if self._state_of(word) == state)
            word = next(fitting, allowed[0])
            return usual if word.lower() == state else cased(word.capitalize(), like)
        own = [like] if self._state_of(like) == state else []
        return next(iter([*own, *(word for word, uses in used.most_common(1) if uses > 1), usual]))

    def _state_of(self, word: str) -> str | None:
        found = self._lexicon.status_word(fold(word))
        return found.state if found and found.length >= len(fold(word)) else None

    def _with_fields_filled(self, text: AdrText, *, is_template: bool) -> AdrText:
        # From the end, so that an edit moves no field that is yet to be filled.
        for field in sorted(text.adr.fields, key=lambda it: it.label.span or (it.label.line,), reverse=True):
            if field.name == "status":
                text = self._with_status(text, field)
            elif (value := self._value(text, field, is_template=is_template)) is not None:
                text = text.with_value(field, value)
            elif not is_template and squeeze(field.name) not in _SITE_KEYS and field.name not in RELATIONS:
                is_collection = field.form == "front matter" and (field.is_list or field.nested)
                empty = "[]" if field.is_list else "{}"
                text = (
                    text.with_entry(field, empty)
                    if is_collection
                    else text.with_value(field, self._fill_in_mark(field.label.text))
                )
        return self._with_title(text)

    def _with_status(self, text: AdrText, field: FieldValue) -> AdrText:
        is_in_front = field.form == "front matter"
        stated = next((it for it in text.adr.statuses if (it.form == "front matter") == is_in_front), None)
        newest = next((adr.status.word for adr in reversed(self._neighbours) if adr.status and adr.status.known), None)
        # Among a template's choices, the first shows whether statuses start with a capital.
        first = re.sub(r"^\W*(\w?).*", r"\1x", stated.word) if stated else "Xx"
        word = self._status_word(stated.word if stated and stated.value and stated.known else newest or first)
        if not is_in_front and (checklist := Checklist(text, self._lexicon)):
            return text.edited(checklist.tick(self._request.state, word))
        if stated is None or stated.span is None or is_in_front:
            return text.with_value(field, word)
        line = text.line(stated.line)
        value = next((it.span for it in field.values if it.span and it.line == stated.line), None)
        value = value or Span(stated.line, len(line) - len(line.lstrip("-* ")), len(line))
        around = line[value.start : stated.span.start] + line[stated.span.end : value.end]
        if stated.value and not around.strip("*_` "):
            return text.edited([(stated.span, word)])
        return text.with_value(field._replace(values=(Stated.at("", value),)), word)

    def _value(self, text: AdrText, field: FieldValue, *, is_template: bool) -> str | None:
        """The value for a date, title, order or number field; None for any other."""
        request, old = self._request, field.values[0].text if field.values else ""
        if field.name == "date":
            return str(request.day)
        if field.name == "title":
            return self._title_like(old, request.title, has_id=is_template or self._is_numbered(text, field.label.line))
        if request.digits and squeeze(field.name) in _ORDER_KEYS:
            return str(int(request.digits))
        if self._lexicon.pattern("labels", "number").fullmatch(field.name) and (found := _ID.match(old)):
            return self._id(found) if request.digits else None
        return None

    @staticmethod
    def _is_numbered(text: AdrText, line: int) -> bool:
        return any(number.line == line for number in (*text.adr.stated_numbers, *filter(None, [text.adr.loose_number])))

    def _id(self, found: re.Match[str]) -> str:
        """The new record's id, in the form of an id or a placeholder that `_ID` matched."""
        slot, digits = found["slot"], self._request.digits
        # adr-tools writes no zeros for NUMBER.
        if slot in ("NUMBER", "N") or (slot.isdigit() and (slot == "0" or not slot.startswith("0"))):
            digits = str(int(digits))
        elif slot.isdigit():
            digits = padded(int(digits), slot)
        return found["before"] + digits

    def _title_like(self, old: str, title: str, *, has_id: bool) -> str:
        """The new title, with the new number written as the `old` title writes its own."""
        found = _ID.match(old) if has_id and self._request.digits else None
        if found is None:
            return title
        after = found["after"].lstrip("abcdefghijklmnopqrstuvwxyz")
        written = self._id(found) + (after if after.strip("]*") else after + ": ") + title
        return written + "**" * (written.count("**") % 2 if old.endswith("**") else 0)

    def _with_title(self, text: AdrText) -> AdrText:
        title = text.syntax.literal(self._request.title)
        number = text.adr.title_line
        if text.adr.title is None:
            top = text.document.front_matter.stop
            return text.paragraph_below(top, text.syntax.heading(title, 1))
        if number <= text.document.front_matter.stop:
            return text
        line = text.line(number)
        old = _HEADING_MARKS.sub("", line)
        has_id = self._is_numbered(text, number) or not old[:1].isdigit()
        new = line[: len(line) - len(old)] + self._title_like(old, title, has_id=has_id)
        # An underline is cut to the shortest that is one, and then grown to fit.
        borders = {it: text.line(it)[:_SHORTEST_UNDERLINE] for it in text.heading_lines(number) if it != number}
        changed = {**borders, number: new}
        lines = [changed.get(place, source) for place, source in enumerate(text.document.lines, 1)]
        changed |= text.syntax.refit(lines, number)
        if (anchor := text.anchor_line()) and (digits := self._request.digits):
            changed[anchor] = re.sub(r"\d+", lambda it: padded(int(digits), it[0]), text.line(anchor))
        return text.edited((Span(place, 0, LINE_END), source) for place, source in changed.items())


def _escaped(text: AdrText, line: int, token: re.Match[str], value: str) -> str:
    """A token's value, written so that it is no markup where the token stands."""
    before, after = token.string[: token.start()], token.string[token.end() :]
    if line - 1 not in text.document.front_matter:
        return value.replace("--", "\N{EN DASH}") if "<!--" in before else text.syntax.literal(value)
    if before.rstrip().endswith((":", "=", "-")) and not after.strip():
        return value if value.isdigit() else text.scalar(value)
    return re.sub(r"""[:#"'\\]""", "", value)
