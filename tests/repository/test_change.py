import pytest

from magi_lint.repository.change import Change
from magi_lint.repository.git import Git
from magi_lint.repository.snapshot import Snapshot


def staged_change(folder):
    git = Git.around(str(folder.path))
    return Change(Snapshot(str(folder.path), git, git.staged_entries()), git)


def test_a_merge_authors_only_what_neither_side_had(repo):
    repo.git("switch", "-qc", "topic")
    repo.write("theirs.md", "theirs\n").commit().git("switch", "-q", "main")
    repo.write("ours.md", "ours\n").commit().git("merge", "--no-commit", "--no-ff", "topic")
    change = staged_change(repo.write("resolved.md", "both\n").stage())
    assert (change.paths, change.authored) == ({"theirs.md", "resolved.md"}, {"resolved.md"})


def test_a_plain_commit_authors_all_that_it_changes(repo):
    assert staged_change(repo.write("a.md", "a\n").stage()).authored == {"a.md"}


def test_a_deleted_file_whose_content_git_lacks_does_not_stop_the_check(repo):
    blob = repo.write("large.bin", "large\n").commit().git("rev-parse", "HEAD:large.bin")
    repo.remove(f".git/objects/{blob[:2]}/{blob[2:]}").remove("large.bin").write("other.txt", "other\n").stage()
    assert staged_change(repo).paths == {"large.bin", "other.txt"}


@pytest.mark.parametrize(
    ("before", "after", "added"),
    [("a b c", "a x b c", {2}), ("a x b c", "x a x b c", {1}), ("a b c", "c a b", set()), ("a b", "a b b", {3})],
)
def test_added_lines_are_those_inserted_and_not_those_moved(folder, before, after, added):
    folder.init().write("a.md", before.replace(" ", "\n")).commit().write("a.md", after.replace(" ", "\n")).stage()
    assert staged_change(folder).added_lines("a.md") == added
