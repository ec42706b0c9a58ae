import sys

_WITHOUT = "import sys; sys.modules.update(pygls=None, lsprotocol=None); from magi_lint.cli import main; main()"


def test_it_says_how_to_install_the_extra_and_help_still_works(folder):
    ran = folder.run(sys.executable, "-c", _WITHOUT, "server")
    assert (ran.status, ran.out, "magi-lint[lsp]" in ran.err) == (2, "", True)
    ran = folder.run(sys.executable, "-c", _WITHOUT, "--help")
    assert (ran.status, "language server" in ran.out) == (0, True)
