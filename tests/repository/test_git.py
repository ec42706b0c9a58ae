from magi_lint.repository.git import Git


def test_blobs_come_in_order_across_batches_and_past_missing_ones(folder):
    git = Git.around(str(folder.init().write("a.txt", "a" * 70_000).write("b.txt", "b").commit().path))
    names = ["HEAD:a.txt", "HEAD:gone.txt", "HEAD:b.txt\nHEAD:b.txt", "HEAD:b.txt"]
    assert list(git.blobs(names * 300, 2)) == [b"aaa", None, None, b"b"] * 300


def test_a_log_takes_more_paths_than_a_command_line_holds(folder):
    git = Git.around(str(folder.init().write("判断.md", "a").write("b.md", "b").commit().path))
    assert list(git.commits_touching(["判断.md", *(f"{'x' * 200}/{n}.md" for n in range(12_000))])) == ["判断.md"]
