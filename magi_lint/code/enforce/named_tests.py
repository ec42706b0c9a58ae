"""Whether a source file defines the test that a `tested-by` names."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.code.enforce.syntax import node_at

if TYPE_CHECKING:
    from ast_grep_py import SgNode

#: The kinds of node that give a name to what they hold. What a macro or a syntax error holds cannot be told.
_DEFINITION = pattern(
    r".*(?:definition|declaration|declarator|_item|method)|class|module|assignment|pair|token_tree|ERROR"
)
_CLASS = pattern(r"(?:class|interface|object)_(?:definition|declaration)|class|module")
#: The kinds of node whose children are statements.
_BODY = pattern(r".*(?:block|_body)|body_statement|declaration_list|statements|statement_list")
_CASE = unicode_pattern(r"(?<=\w)\[.*\]$")
#: unittest and JUnit write `package.Class.name` and `Class#name`.
_MEMBER = unicode_pattern(r"(?:\w+[.$])*(\w+)[.#](\w+)")
_SUBTEST = unicode_pattern(r"(Test\w*)/(?:.*/)?(.+)")
_QUOTES = "\"'`"
#: A case's parameter or a tag may follow a title.
_TITLE_END = pattern(rf"[{_QUOTES}\[]| [@%]")
_WORD = unicode_pattern(r"\w+")


def spellings(value: str) -> Iterator[list[re.Pattern[str]]]:
    """The parts of the name in `path::Class::name[case]`, for each way in which test runners join them."""
    name = _CASE.sub("", value).partition("::")[2]
    yield list(map(_word, name.split("::")))
    if member := _MEMBER.fullmatch(name):
        yield list(map(_word, member.groups()))
    elif " > " in name:
        yield list(map(_word, name.split(" > ")))


def _word(name: str, underscore: str = "_") -> re.Pattern[str]:
    """A pattern for the name as whole words. In a string, a quotation mark may be escaped."""
    source = re.sub("['\"]", r"\\\\?\g<0>", re.escape(name.strip())).replace("_", underscore)
    return re.compile(rf"(?<!\w){source}(?!\w)")


def is_defined(value: str, root: "SgNode", text: str, language: str) -> bool:
    def nodes(word: re.Pattern[str]) -> list["SgNode"]:
        found = ((it, node_at(root, *it.span())) for it in word.finditer(text))
        return [node for it, node in found if "comment" not in node.kind() and not _is_part_of_title(it, node)]

    if language == "go" and (subtest := _SUBTEST.fullmatch(value.partition("::")[2])):
        # `go test` writes a space as `_`, and the table of cases may stand anywhere.
        parts = (_word(subtest[1]), _word(subtest[2], "[_ ]"))
        return all(any(_names_a_test(node, language) for node in nodes(part)) for part in parts)
    for *outer, last in spellings(value):
        groups = [[it for node in nodes(word) for it in _containers(root, node)] for word in outer]
        for test in (node for node in nodes(last) if _names_a_test(node, language)):
            above = {_offsets(it) for it in test.ancestors()}
            if all(not above.isdisjoint(map(_offsets, containers)) for containers in groups):
                return True
    return False


def _is_part_of_title(found: re.Match[str], node: "SgNode") -> bool:
    """Whether a title has more words than those found: "never retries" is another test than "retries"."""
    is_title = "string" in node.kind() or node.text().startswith("`")
    opens = found.string.endswith(tuple(_QUOTES), 0, found.start())
    return is_title and not (opens and _TITLE_END.match(found.string, found.end()))


def _names_a_test(node: "SgNode", language: str) -> bool:
    """Whether it is the name in a definition, or a title as in `it("retries")`, and no mere use of the name."""
    if "string" in node.kind() or "symbol" in node.kind():
        return language != "python"
    parent, before = node.parent(), node.prev()
    if parent is None or (before is not None and before.kind() in ("=", ":")):
        return False
    return _is_name(node) and bool(_DEFINITION.fullmatch(parent.kind()))


def _is_name(node: "SgNode") -> bool:
    return "identifier" in node.kind() or node.kind() == "constant"


def _offsets(node: "SgNode") -> tuple[int, int]:
    return node.range().start.index, node.range().end.index


def _containers(root: "SgNode", name: "SgNode") -> list["SgNode"]:
    """The nodes that may hold the tests of a class, module or group: the statement of this name, and its bases."""
    statement = name
    for above in name.ancestors()[:-1]:
        if _BODY.fullmatch(above.kind()):
            break
        statement = above
        if _CLASS.fullmatch(above.kind()):
            return _with_bases(root, above) if name.text() in _WORD.findall(_name_of(above)) else []
    return [root if "package" in statement.kind() or "file_scoped" in statement.kind() else statement]


def _name_of(definition: "SgNode") -> str:
    name = definition.field("name") or next(filter(_is_name, definition.children()), None)
    return name.text() if name else ""


def _with_bases(root: "SgNode", definition: "SgNode") -> list["SgNode"]:
    """A class, and each class of the file that it names, since it may inherit or mix in their tests."""
    others, found = list(_classes(root)), [definition]
    for known in found:
        words = set(_WORD.findall(known.text()))
        found += [it for it in others if _name_of(it) in words]
        others = [it for it in others if _name_of(it) not in words]
    return found


def _classes(root: "SgNode") -> Iterator["SgNode"]:
    waiting = root.children()
    for node in waiting:
        waiting += node.children()
        if node.is_named() and _CLASS.fullmatch(node.kind()):
            yield node
