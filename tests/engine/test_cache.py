import shutil
import subprocess
import sys

import pytest

import magi_lint
from benchmarks.generate import generate
from magi_lint.base.storage import digest
from magi_lint.cli.terminal import with_progress
from magi_lint.commands.projects import lint, open_project
from magi_lint.engine.cache import Cache
from magi_lint.engine.options import Options
from tests.support import ADR, CHECKOUT, Folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MAGI_LINT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def faulty(folder):
    return folder.copy_example("faulty")


def test_a_second_run_reads_nothing_again(faulty, cache, monkeypatch):
    first = faulty.check()
    monkeypatch.setattr("magi_lint.kinds.magi.read.read_log", None)
    assert faulty.check() == first
    monkeypatch.setattr("magi_lint.engine.cache.__version__", "9")
    with pytest.raises(magi_lint.InternalError):
        faulty.check()


def test_quoting_a_source_file_again_detects_no_encoding(repo, cache, monkeypatch):
    (first,) = repo.write("b.py", "# 保存先は docs/adr/0009-gone.md に従う。\n").commit().check()
    monkeypatch.setattr("chardet.detect", None)
    assert (repo.check(), "保存先" in first.source) == ([first], True)


def test_the_disk_and_the_index_share_a_reading_only_while_their_bytes_agree(repo, cache, monkeypatch):
    assert repo.append(ADR, "\nSee [the notes](gone.md).\n").rules() == ["adr/broken-link"]
    assert repo.rules(staged=True) == []
    monkeypatch.setattr("magi_lint.engine.reading.read", None)
    assert repo.stage().rules(staged=True) == ["adr/broken-link"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data.replace(b"critical", b"warning"), lambda data: b"\xff"],
)
def test_a_corrupt_cache_changes_nothing(faulty, cache, damage):
    first = faulty.check()
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert faulty.check() == first


def test_a_cache_that_cannot_be_written(faulty, cache):
    cache.write_text("a file in the folder's place")
    assert len(faulty.check()) == 3


def test_no_cache_is_kept_inside_the_work_tree_or_when_turned_off(faulty, cache, monkeypatch):
    faulty.check(cache=False)
    monkeypatch.setenv("MAGI_LINT_CACHE_DIR", str(faulty.path / "cache"))
    faulty.check()
    assert not cache.exists()
    assert not (faulty.path / "cache").exists()


def test_runs_at_once_share_it(faulty, cache):
    runs = [subprocess.Popen(["magi-lint"], cwd=faulty.path, stdout=subprocess.PIPE) for _ in range(3)]
    assert {run.communicate()[0].decode() for run in runs} == {faulty.cli("--no-cache").out}
    assert len(list(cache.iterdir())) == 1


def test_workers_read_as_one_process_does(folder, monkeypatch):
    generate(folder.path, 30)
    monkeypatch.setattr("magi_lint.engine.reading._BYTES_WORTH_WORKERS", 0)
    monkeypatch.setattr("magi_lint.engine.cache._BYTES_IN_A_BATCH", 100_000)
    results = []
    for workers in (1, 2):
        with open_project(Options(str(folder.path), use_cache=False, workers=workers)) as project:
            results.append((project.records, lint(project).report.findings))
    assert results[0] == results[1]
    assert (len(results[0][0]), results[0][1]) == (30, [])


@pytest.mark.parametrize(("files", "terminal", "shown"), [(600, True, True), (600, False, False), (9, True, False)])
def test_progress_shows_on_a_terminal_for_many_files(monkeypatch, capsys, files, terminal, shown):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    assert list(with_progress(iter(range(files)), files, "")) == list(range(files))
    assert (f"{files}/{files}" in capsys.readouterr().err) == shown


def test_two_installs_share_the_cache_until_their_code_differs(faulty, cache, tmp_path):
    def run_copy():
        code = "import sys; from magi_lint.cli import run; run([]); print('markdown_it' in sys.modules)"
        return faulty.run(sys.executable, "-c", code, PYTHONPATH=str(tmp_path / "site")).out.split()[-1]

    faulty.check()
    package = tmp_path / "site/magi_lint"
    shutil.copytree(CHECKOUT / "magi_lint", package, copy_function=shutil.copy)
    shutil.copytree(CHECKOUT / "schemas", package / "schemas")
    assert run_copy() == "False"
    Folder(package).append("core/rule.py", "# another commit\n")
    assert run_copy() == "True"


def test_unused_entries_are_kept_only_up_to_a_size(folder, cache, monkeypatch):
    monkeypatch.setattr("magi_lint.engine.cache._MOST_UNUSED_BYTES", 2500)
    for number in range(5):
        run = Cache(str(folder.path))
        run.put(digest(str(number)), "x" * 1000)
        run.save()
    kept = Cache(str(folder.path))
    assert [number for number in range(5) if kept.get(digest(str(number)))] == [2, 3, 4]


def test_an_entry_that_is_replaced_on_every_run_does_not_pile_up(folder, cache):
    for number in range(20):
        run = Cache(str(folder.path))
        run.put(digest("history"), str(number).ljust(1000))
        run.save()
    (file,) = cache.iterdir()
    assert file.stat().st_size < 4000
    assert int(Cache(str(folder.path)).get(digest("history"))) == 19


def test_a_run_that_is_killed_while_it_appends_spoils_only_its_own_entry(folder, cache):
    for key in ("kept", "cut", "later"):
        run = Cache(str(folder.path))
        run.put(digest(key), key * 20)
        run.save()
        if key == "cut":
            (file,) = cache.iterdir()
            file.write_bytes(file.read_bytes()[:-5])
    found = [Cache(str(folder.path)).get(digest(key)) for key in ("kept", "cut", "later")]
    assert found == ["kept" * 20, None, "later" * 20]


def test_a_spawned_worker_imports_nothing_from_the_linted_folder(folder, tmp_path):
    (tmp_path / "spread.py").write_text(
        "import multiprocessing, os, time\n"
        "from magi_lint.engine.workers import parallel_map\n"
        "def process_id(is_first):\n"
        "    while is_first and not os.path.exists('taken') and multiprocessing.active_children():\n"
        "        time.sleep(0.01)\n"
        "    open('taken', 'w').close()\n"
        "    return os.getpid()\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    print(len(set(parallel_map(2, process_id, [True, False]))), 'processes')\n"
    )
    ran = folder.write("socket.py", "raise SystemExit(1)\n").run(sys.executable, str(tmp_path / "spread.py"))
    assert ran.out.strip() == "2 processes"
