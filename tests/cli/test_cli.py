import os
import signal
import subprocess
import sys

import pytest

import magi_lint
from tests.support import ADR, CONFIRMED, LOG, METRICS, NEW_LOG, SYNTHESIS, Folder, log


@pytest.fixture
def faulty(folder):
    return folder.copy_example("faulty")


def test_the_examples(tmp_path):
    healthy, faulty, plans = (
        Folder(tmp_path / name).copy_example(name) for name in ("healthy", "faulty", "faulty-plans")
    )
    assert healthy.init().commit().cli("--strict", "--staged").out == (
        "Checked 1 log, 3 atoms, 1 probe, 1 metrics line, 1 ADR, 2 plans, 1 debate.\nFound 0 errors and 0 warnings.\n"
    )
    assert [(f.rule, f.line) for f in faulty.check()] == [
        ("atoms/state-columns", 8),
        ("metrics/probe-unlogged", 20),
        ("verdict/wrong-branch", 24),
    ]
    assert plans.rules() == ["plan/write-conflict"]


def test_exit_statuses(healthy):
    healthy.replace(ADR, "Accepted", "Maybe")
    assert [
        healthy.cli(*flags).status for flags in ([], ["--strict"], ["--nonsense"], ["missing.md"], ["--select", "x"])
    ] == [0, 1, 2, 2, 2]
    assert healthy.remove(METRICS).cli().status == 1


def test_no_record_at_all_is_no_pass(folder):
    assert (folder.cli().status, folder.cli("--allow-empty").status, folder.cli("inspect").status) == (2, 0, 2)
    with pytest.raises(magi_lint.UsageError, match="no record was found"):
        magi_lint.check(folder.path)


def test_select_and_ignore(faulty):
    assert faulty.rules(select=["atoms", "verdict/wrong-branch"]) == ["atoms/state-columns", "verdict/wrong-branch"]
    ran = faulty.cli("--ignore", "atoms,metrics", "--ignore", "verdict", "--format", "json")
    assert (ran.status, ran.json["summary"]["not_checked"][0]["reason"]) == (0, "rules-off")


def test_paths_narrow_the_report_and_not_the_context(faulty):
    assert faulty.rules("docs/artifacts/2026-04-13-magi-online-payment.md") == ["verdict/wrong-branch"]
    assert faulty.rules(METRICS) == ["metrics/probe-unlogged"]
    assert len(faulty.rules("docs")) == 3


def test_a_named_file_is_known_by_its_content_or_said_to_be_skipped(healthy):
    healthy.write("notes/parking.md", log(SYNTHESIS)).write("README.md", "# Hello\n")
    assert healthy.rules("notes/parking.md") == ["log/file-name", "probe/missing"]
    ran = healthy.cli(LOG, "README.md")
    assert (ran.status, ran.err) == (0, "skipped README.md: no record was found in it\n")


def test_the_root_is_found_from_below(faulty):
    below = Folder(faulty.path / "docs/artifacts")
    assert below.cli("--format", "json").json["summary"]["errors"] == 3
    faulty.remove(".magi-lint.yaml")
    assert below.cli("--format", "json").json["summary"]["errors"] == 3


def test_a_project_within_is_named_and_left_out(healthy):
    Folder(healthy.path / "clinic").copy_example("faulty")
    ran = healthy.cli()
    assert ran.status == 0
    assert "a project of its own, to be checked with --root: clinic" in ran.out


def test_check_changes_no_file(faulty):
    before = faulty.contents()
    assert faulty.cli().status == 1
    assert faulty.contents() == before


def test_a_reader_and_its_libraries_load_only_on_a_cache_miss(repo):
    def loaded():
        imported = repo.run("magi-lint", "check", "--hook", PYTHONPROFILEIMPORTTIME="1").err
        late = (
            "chardet",
            "markdown_it",
            "magi.read",
            "adr.read.record",
            "jsonschema",
            "yaml",
            "jinja2",
            "docutils",
            "pygments",
            "wcwidth",
            "sqlite3",
            "ast_grep_py",
        )
        return [name for name in late if f"{name}\n" in imported]

    repo.run("magi-lint", "check", "--hook")
    assert loaded() == []
    repo.append(LOG, "\n追記。\n").stage()
    assert loaded() == ["chardet", "markdown_it", "magi.read"]


def test_version_rules_and_explain(folder):
    assert folder.run("python", "-m", "magi_lint", "--version").out == f"magi-lint {magi_lint.__version__}\n"
    assert "verdict/wrong-branch" in folder.cli("rules").out
    assert "Handling: annotate" in folder.cli("explain", "verdict/wrong-branch").out
    assert "Did you mean `verdict/wrong-branch`?" in folder.cli("explain", "wrong-branch").err
    assert "Did you mean `inspect`?" in folder.cli("inspcet").err


def test_inspect_gives_lines(healthy):
    assert "    44  probe 1: verdict refuted, severity warning" in healthy.cli("inspect", LOG).out


@pytest.mark.parametrize("encoding", ["cp932", "ascii"])
def test_a_narrow_output_stream(faulty, encoding):
    ran = faulty.run("magi-lint", PYTHONIOENCODING=encoding)
    assert (ran.status, ran.err) == (1, "")
    assert "結論を確定する" in ran.out


def test_a_closed_pipe_keeps_the_exit_status(faulty):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["magi-lint"], cwd=faulty.path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no FIFO, and sends Ctrl-C only to a whole console")
def test_ctrl_c(healthy):
    os.mkfifo(healthy.path / "input")
    process = subprocess.Popen(
        ["magi-lint", "probe", "record", LOG, "--input", "input"],
        cwd=healthy.path,
        stderr=subprocess.PIPE,
        # A shell starts a background job with SIGINT ignored, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with (healthy.path / "input").open("w"):  # returns once the command is reading
        process.send_signal(signal.SIGINT)
        complaint = process.communicate()[1]
    assert (process.returncode, complaint.strip()) == (130, b"magi-lint: interrupted")


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(faulty, variables, coloured):
    screen, terminal = pytest.importorskip("pty").openpty()
    subprocess.run(
        ["magi-lint", "--format", "concise"],
        cwd=faulty.path,
        stdout=terminal,
        env=os.environ | {"TERM": "xterm"} | variables,
    )
    assert (b"\x1b[31m\x1b[1m" in os.read(screen, 4096)) == coloured


def test_a_fault_of_our_own_is_exit_2_and_names_the_file(folder, monkeypatch):
    folder.write(NEW_LOG, log(CONFIRMED))
    with monkeypatch.context() as patch:
        patch.setattr("magi_lint.kinds.deliberation.read.structure.read_probes", lambda *_: 1 / 0)
        ran = folder.cli()
        assert (ran.status, ran.out) == (2, "")
        assert f"internal error while reading {NEW_LOG}" in ran.err
    monkeypatch.setattr("magi_lint.kinds.magi.rules.log.date_in_name", lambda _: 1 / 0)
    assert f"in the rule log/file-name, on {NEW_LOG}" in folder.cli().err


@pytest.mark.parametrize("command", ["check", "report"])
@pytest.mark.parametrize("target", [LOG, METRICS, ".magi-lint.yaml"])
def test_output_never_replaces_an_input(healthy, command, target):
    before = healthy.contents()
    assert healthy.cli(command, "--output", str(healthy.path / target)).status == 2
    assert healthy.contents() == before


@pytest.mark.parametrize("arguments", [("--lang", "en", "search", "queue"), ("--root", ".", "list")])
def test_an_option_before_its_command_is_explained(healthy, arguments):
    ran = healthy.cli(*arguments)
    assert (ran.status, f"`magi-lint {arguments[2]} {arguments[0]} ...`" in ran.err) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/stdout")
def test_output_to_a_redirected_stream_keeps_what_else_is_written(healthy):
    healthy.run("sh", "-c", "(echo before; magi-lint check --output /dev/stdout; echo after) > out.txt")
    first, *report, last = healthy.read("out.txt").splitlines()
    assert (first, report[-1], last) == ("before", "Found 0 errors and 0 warnings.", "after")


@pytest.mark.parametrize("flags", [("--base", "nope"), ("--fix", "--staged"), ("--select", "zzz")])
def test_a_refusal_is_in_the_language_that_was_asked_for(repo, flags):
    ran = repo.cli("check", *flags, "--lang", "ja")
    assert (ran.status, ran.err.isascii(), " or " in ran.err) == (2, False, False)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("redirections", [">/dev/full 2>&1", "--format sarif >/dev/null 2>/dev/full"])
def test_output_that_cannot_be_written_is_not_taken_for_findings(healthy, redirections):
    assert healthy.run("bash", "-c", f"magi-lint check {redirections}").status == 2


def test_python_m_runs_no_module_of_the_project(healthy):
    ran = healthy.write("click.py", "raise SystemExit(7)\n").run(sys.executable, "-m", "magi_lint")
    assert (ran.status, "Checked" in ran.text) == (0, True)
