import pytest

from magi_lint.repository.git import Git
from magi_lint.repository.ignoring import Addition, why_ignored
from tests.support import METRICS

FILE = f"clinic/{METRICS}"
NEIGHBOURS = ("clinic/.claude/other.log", "clinic/.claude/settings.json", "clinic/notes.md", "top.log")


def ask(folder, path=METRICS, root="."):
    return why_ignored(Git.around(str((folder.path / root).resolve())), path)


def ignored(folder, *paths):
    return [path for path in paths if folder.run("git", "check-ignore", "-q", "--", path).status == 0]


def test_it_names_the_pattern_and_the_line_to_add(folder):
    found = ask(folder.init().write(".gitignore", "build/\n*.log\n"))
    assert found == (".gitignore", 2, "*.log", (Addition(".gitignore", ("!" + METRICS,)),))
    assert (found.cause, found.remedy) == ("`*.log` at .gitignore:2", f"add `!{METRICS}` to the end of .gitignore")


@pytest.mark.parametrize("present", [True, False])
@pytest.mark.parametrize(
    "rules",
    [
        {".gitignore": "*.log"},
        {".gitignore": ".claude/"},
        {".gitignore": ".claude"},
        {".gitignore": "clinic/"},
        {".gitignore": "*"},
        {".gitignore": "*.log\n.claude/\n"},
        {"clinic/.gitignore": ".claude/*\n!.claude/settings.json\n"},
        {"clinic/.gitignore": ".claude\n!.claude/\n*.log\n"},
        {"clinic/.claude/.gitignore": "*"},
        {".gitignore": ".claude/", "clinic/.gitignore": "*.log", "clinic/.claude/.gitignore": "gabriel*"},
        {".git/info/exclude": "*.log"},
        {".git/info/exclude": "clinic"},
        {"../.gitignore": ".claude/"},
    ],
    ids=lambda rules: " ".join(f"{name}:{text.split()[0]}" for name, text in rules.items()),
)
def test_the_lines_bring_back_that_file_and_no_other(folder, rules, present):
    folder.init().git("config", "core.excludesFile", str(folder.path.parent / ".gitignore"))
    for name, text in ({FILE: ""} if present else {}).items() | rules.items():
        folder.write(name, text)
    (folder.path / "clinic").mkdir(exist_ok=True)
    before, found = ignored(folder, *NEIGHBOURS), ask(folder, root="clinic")
    assert (folder.path / "clinic" / found.source).read_text().split("\n")[found.line - 1] == found.pattern
    for addition in found.additions:
        with (folder.path / "clinic" / addition.path).open("a") as file:
            file.write("\n".join(["", *addition.lines]))
    assert ignored(folder.write(FILE, ""), FILE, *NEIGHBOURS) == before
    assert ask(folder, root="clinic") is None


def test_a_name_that_looks_like_a_pattern(folder):
    name = "logs [2026]/判断*.log"
    (addition,) = ask(folder.init().write(".gitignore", "*.log\n"), name).additions
    folder.append(".gitignore", addition.lines[0])
    assert ignored(folder, name, "logs [2026]/判断2.log") == ["logs [2026]/判断2.log"]


def test_a_tracked_file_is_not_ignored(repo):
    assert (ask(repo.write(".gitignore", "*.log\n")), ask(repo, "../outside.log")) == (None, None)
