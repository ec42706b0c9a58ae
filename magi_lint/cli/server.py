from importlib.util import find_spec

import click

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.cli import options


@click.command("server")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it to every server's command
@options.lang
def command(lang: str | None) -> int:
    """Run the language server, over standard input and output.

    It needs the `lsp` extra. Each file that the editor opens is checked in the project around it.
    """
    if find_spec("pygls") is None:
        raise UsageError(
            say(
                "the language server needs the `lsp` extra. Install it with "
                '`pip install "magi-lint[lsp] @ git+URL"`, where URL is that of the magi-lint repository, '
                'or with `pip install ".[lsp]"` in a checkout.'
            )
        )
    from magi_lint.server.app import serve  # noqa: PLC0415  (the extra, which `--help` must do without)

    return serve(lang)
