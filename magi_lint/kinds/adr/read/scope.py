"""The globs that an ADR declares as its scope."""

import re
from collections.abc import Iterator
from math import prod

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Place
from magi_lint.base.yaml_nodes import Node
from magi_lint.kinds.adr import tie_words as words
from magi_lint.kinds.adr.ties import Glob
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document
from magi_lint.markup.front_matter import FrontMatter

#: Matching takes time that grows as a power of the number of wildcards.
_MOST_WILDCARDS = 8
_MOST_FORMS = 256

_LABEL_END = r"(?:[:：][*_]{0,2}(?![/.])|[*_]{0,2} ?[:：]|[*_]{0,2} *\|)"
_LABEL = pattern(rf"(?i)\|? ?[*_]{{0,2}}(?:{'|'.join(words.SCOPE_KEYS)}){_LABEL_END}")
_LABEL_IN_BODY = pattern(rf"(?i)\|? ?[*_]{{0,2}}(?:{words.SCOPE_ANYWHERE}){_LABEL_END}")
_ITEM = pattern(r"[\s,;、|\[]*(?:and )?(?:`([^`]+)`|\"([^\"]+)\"|'([^']+)'|((?:\{[^{}\s]*\}|[^\s,;、|`\"'（])+))")
_IN_LIST = pattern(r"(?:\{[^{}]*\}|[^,\s])(?:\{[^{}]*\}|[^,\n])*")
_WILDCARD = pattern(r"[*?\[{]|[@+!]\(")
_STARS = pattern(r"\*+")
#: A range in braces, a group that repeats, or more brackets than any real glob has.
_UNBOUNDED = pattern(r"\.\.[-+\w]+\}|[*+]\([^()]*[*+(]|(?:[{(][^{(]*+){20}")
_PATH_SHAPE = re.compile(rf"[^\s:@]*(?:[/*]\S*|\.[A-Za-z]\w*)|{words.BARE_FILES}")
_SURELY_A_PATH = re.compile(r".*(?:\*|/$|/.*\.[A-Za-z]\w*$)")


def read_scope(document: Document, front: FrontMatter) -> tuple[Glob, ...]:
    declared = ((key.lower(), node) for key, node in front.values.items() if key.lower() in words.SCOPE_KEYS)
    globs = [glob for key, node in declared for glob in _of_node(node, is_ours=key == "governs")]
    return (*globs, *_of_fields(document))


def _of_node(node: Node, *, is_ours: bool) -> Iterator[Glob]:
    for item in node.value if isinstance(node.value, list) else [node]:
        if isinstance(item.value, dict):
            yield from _of_matcher(item.value)
        elif isinstance(item.value, str):
            parts = _IN_LIST.finditer(item.value) if item is node else re.finditer(r"\S.*", item.value)
            for part in parts:
                # Front matter that is not valid YAML comes with its quotes.
                text = part[0].strip().strip("\"'`")
                start = part.start() + part[0].find(text)
                place = item.span.part(start, start + len(text)) if item.span else item.line
                # Other tools, and people, give these keys to teams and services too.
                is_path = is_ours or bool(_PATH_SHAPE.fullmatch(text) and text.lower() != "n/a")
                yield _glob(text, place, is_path=is_path)


def _of_matcher(matcher: dict[str, Node]) -> Iterator[Glob]:
    """As adrkit writes one. It may be of a package, an entity, or another repository's files."""
    values = {key: node.value.lower() for key, node in matcher.items() if isinstance(node.value, str)}
    if values.get("type", "path") == "path" and "pattern" in values and "repo" not in values:
        node = matcher["pattern"]
        glob = _glob(str(node.value), node.span or node.line)
        yield glob._replace(negated=True) if values.get("negate") in ("true", "yes") else glob


def _of_fields(document: Document) -> Iterator[Glob]:
    first = next((section for section in document.sections if section.level > 1), None)
    for section in document.sections:
        # Further down, "Files:" lists what one step of the work touches.
        labels = _LABEL if section.level <= 1 or section is first else _LABEL_IN_BODY
        blocks = [block for block in section.blocks if block.kind in ("text", "table")]
        # A field's value may be the list below it, and a heading's the section.
        depth = -1 if section.level <= 2 and section.key.rstrip(":") in words.SCOPE_KEYS else None
        for block in blocks:
            if depth is not None and block.level <= depth:
                depth = None
            for number, text in enumerate(block.lines, block.line):
                if label := labels.match(text):
                    if block.kind != "table" or text.count("|") <= 3:
                        yield from _of_line(block, number, label.end())
                    depth = None if text[label.end() :].strip() else block.level
                elif depth is not None and (number == block.line or not block.level):
                    yield from _of_line(block, number, 0)


def _of_line(block: Block, number: int, position: int) -> Iterator[Glob]:
    """The paths with which a value starts. What follows them is prose."""
    text = block.lines[number - block.line]
    while item := _ITEM.match(text, position):
        group = item.lastindex or 0
        value = item[group].rstrip(".:]") if group == 4 else item[group]
        is_marked = group != 4
        if not (is_marked or _SURELY_A_PATH.match(value) or _PATH_SHAPE.fullmatch(value)) or "](" in value:
            return
        span = block.span(number, item.start(group), item.start(group) + len(value))
        is_path = _PATH_SHAPE.fullmatch(value) and (is_marked or _SURELY_A_PATH.match(value))
        yield _glob(value if is_marked else value.replace("\\*", "*"), span, is_path=bool(is_path))
        position = item.end()


def _glob(text: str, place: Place, *, is_path: bool = True) -> Glob:
    negated = text.startswith("!") and not text.startswith("!(")
    form = "/".join(part for part in text[negated:].replace("\\", "/").split("/") if part not in ("", "."))
    form = form or "**" * bool(text[negated:])
    wildcard = _WILDCARD.search(form)
    head, regex = (form[: wildcard.start()], _regex(form)) if wildcard else (form, "")
    return Glob(text=text, place=place, head=head, regex=regex, negated=negated, is_path=is_path)


def _regex(form: str) -> str | None:
    from wcmatch import glob  # noqa: PLC0415  (part of the reader, for the few ADRs that have a glob)

    most_forms = prod(choices.count(",") + 1 for choices in form.split("{")[1:])
    if len(_STARS.findall(form)) > _MOST_WILDCARDS or most_forms > _MOST_FORMS or _UNBOUNDED.search(form):
        return None
    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.EXTGLOB | glob.FORCEUNIX | glob.CASE
    # Brackets are also the name of a folder, in a web framework's routes.
    included, _ = glob.translate(sorted({form, form.replace("[", r"\[")}), flags=flags)
    return "|".join(included)
