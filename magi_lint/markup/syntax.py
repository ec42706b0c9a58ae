"""How each format writes a heading, a field, a link and a comment. It loads no parser."""

from collections.abc import Sequence

from magi_lint.base.paths import is_mdx, markup_of
from magi_lint.base.pattern import pattern
from magi_lint.markup.document import Document

_MARKDOWN_MARKUP = pattern(
    r"[\\`*\[\]|]|<(?=[A-Za-z/!?])|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|&(?=#?\w+;)|~(?=~)|#(?=#*$)"
)
_OPENS_CODE = pattern(r"\{|<(?![A-Za-z/!?])")
_RST_MARKUP = pattern(r"[\\`*|]|_(?![A-Za-z0-9])")
_ASCIIDOC_MARKUP = pattern(r"[`*^~{|]|(?<![A-Za-z0-9])[_#+]|<<|\[\[|\S\[|::(?= |$)|;;(?= |$)")
_ADORNMENT = pattern(r"([!-/:-@\[-`{-~])\1+\s*")
_BACKTICKS = pattern("`+")


class Syntax:
    """Markdown's, and the base of the others. Text is written as given: pass a user's words through `literal`."""

    suffix = ".md"
    comment_needs_blank_lines = False

    def heading(self, title: str, level: int) -> str:
        return f"{'#' * level} {title}"

    def field(self, label: str, value: str) -> str:
        return f"- {label}: {value}".rstrip()

    def link(self, label: str, destination: str) -> str:
        return f"[{label}](<{destination}>)" if set(destination) & set(" ()") else f"[{label}]({destination})"

    def item(self, text: str) -> str:
        return f"- {text}"

    def code(self, text: str) -> str:
        marks = _more_backticks(text, 1)
        return f"{marks} {text} {marks}" if "`" in text else f"`{text}`"

    def listing(self, text: str, language: str = "") -> str:
        fence = _more_backticks(text, 3)
        return f"{fence}{language}\n{text}\n{fence}"

    def literal(self, text: str) -> str:
        """One line that shows as it is given."""
        return _MARKDOWN_MARKUP.sub(r"\\\g<0>", _one_line(text))

    def comment(self, text: str) -> str:
        return f"<!-- {_one_line(text).replace('-->', '-- >')} -->"

    def waiver(self, rule: str, reason: str) -> str:
        return self.comment(f"magi-lint: ignore {rule} -- {reason}")

    def refit(self, lines: Sequence[str], line: int) -> dict[int, str]:
        """New text, by line number, for the adornment of the title on a line, if the title has outgrown it."""
        return {}


class _Mdx(Syntax):
    """In MDX a brace opens code, and HTML's comment is a syntax error."""

    def literal(self, text: str) -> str:
        return _OPENS_CODE.sub(r"\\\g<0>", super().literal(text))

    def comment(self, text: str) -> str:
        return f"{{/* {_one_line(text).replace('*/', '* /')} */}}"


class _Rst(Syntax):
    suffix = ".rst"
    comment_needs_blank_lines = True

    def __init__(self, like: Document | None) -> None:
        #: For each level: its character, and whether it has an overline.
        self._styles: list[tuple[str, bool]] = []
        for section in like.sections[1:] if like else ():
            assert like is not None
            under = like.lines[section.line].strip()
            style = (under[0], section.line > 1 and like.lines[section.line - 2].strip() == under)
            if section.level > len(self._styles):
                self._styles.append(style)
        self._styles += [(mark, False) for mark in "=-~^\"'" if (mark, False) not in self._styles]

    def heading(self, title: str, level: int) -> str:
        mark, has_overline = self._styles[level - 1]
        rule = mark * max(_width(title), len("===="))  # a shorter one may be taken for text
        return "\n".join([rule] * has_overline + [title, rule])

    def field(self, label: str, value: str) -> str:
        return f":{label}: {value}".rstrip()

    def link(self, label: str, destination: str) -> str:
        """Sphinx follows only a `:doc:` to another page."""
        label = label.replace("<", "\\<")
        if destination.endswith(self.suffix) and "://" not in destination:
            return f":doc:`{label} <{destination.removesuffix(self.suffix)}>`"
        return f"`{label} <{destination}>`__"

    def code(self, text: str) -> str:
        return f"``{text}``"

    def listing(self, text: str, language: str = "") -> str:
        body = (f"   {line}".rstrip() for line in text.split("\n"))
        return "\n".join([f".. code:: {language}".rstrip(), "", *body])

    def literal(self, text: str) -> str:
        return _RST_MARKUP.sub(r"\\\g<0>", _one_line(text))

    def comment(self, text: str) -> str:
        return f".. {_one_line(text)}"

    def refit(self, lines: Sequence[str], line: int) -> dict[int, str]:
        width, under = _width(lines[line - 1].rstrip()), "".join(lines[line : line + 1]).rstrip()
        if not _ADORNMENT.fullmatch(under) or len(under) >= width:
            return {}
        has_overline = line > 1 and lines[line - 2].rstrip() == under
        return dict.fromkeys([line - 1] * has_overline + [line + 1], under[0] * width)


class _AsciiDoc(Syntax):
    suffix = ".adoc"

    def heading(self, title: str, level: int) -> str:
        return f"{'=' * level} {title}"

    def field(self, label: str, value: str) -> str:
        return f":{label.replace(' ', '-')}: {value}".rstrip()

    def link(self, label: str, destination: str) -> str:
        macro = "xref" if destination.endswith(self.suffix) and "://" not in destination else "link"
        return "{}:{}[{}]".format(macro, destination.replace(" ", "%20"), label.replace("]", "\\]"))

    def item(self, text: str) -> str:
        return f"* {text}"

    def code(self, text: str) -> str:
        return f"`+{text}+`"

    def listing(self, text: str, language: str = "") -> str:
        fence = "-" * max([len("----"), *(len(line) + 1 for line in text.split("\n") if set(line) == {"-"})])
        return "\n".join([f"[source,{language}]"] * bool(language) + [fence, text, fence])

    def literal(self, text: str) -> str:
        """A backslash escapes only what would have been markup, and shows otherwise."""
        text = _one_line(text)
        return "pass:c[{}]".format(text.replace("]", "\\]")) if _ASCIIDOC_MARKUP.search(text) else text

    def comment(self, text: str) -> str:
        return f"// {_one_line(text)}"

    def refit(self, lines: Sequence[str], line: int) -> dict[int, str]:
        title, under = lines[line - 1].rstrip(), "".join(lines[line : line + 1]).rstrip()
        is_underlined = _ADORNMENT.fullmatch(under) and not title.startswith(("=", "#"))
        return {line + 1: under[0] * len(title)} if is_underlined and len(under) != len(title) else {}


def syntax_of(path: str, like: Document | None = None) -> Syntax:
    """`like` is a document whose title adornments are followed."""
    format = markup_of(path)
    if format == "rst":
        return _Rst(like if like and like.format == "rst" else None)
    return _AsciiDoc() if format == "asciidoc" else _Mdx() if is_mdx(path) else Syntax()


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def _more_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def _width(text: str) -> int:
    """The columns that docutils gives a title, which its adornment must cover."""
    from docutils.utils import column_width  # noqa: PLC0415  (only when reST is written)

    return column_width(text)
