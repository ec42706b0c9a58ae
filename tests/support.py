"""A scratch project, and builders for records."""

import contextlib
import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import magi_lint
from magi_lint import cli

CHECKOUT = Path(__file__).parent.parent
LOG = "docs/artifacts/2026-03-02-magi-reminders.md"
NEW_LOG = "docs/artifacts/2026-05-11-magi-parking.md"
METRICS = ".claude/gabriel-metrics.log"
ADR = "docs/adr/0001-keep-bookings-in-one-database.md"
DEBATE = "docs/debates/2026-03-05-overbooking.md"
PHASE = ".planning/phases/01-reminders"
REASONING = "The second atom assumes that the desk is staffed at noon. " * 4

TABLE = "| Atom | Decision | Reads | Writes |\n|---|---|---|---|\n| A1 | Where | survey | policy |\n"
VOICES = "- MELCHIOR: Near the door.\n- BALTHASAR: It floods.\n- CASPAR: Behind the hall.\n"
CONFIRMED = "## gabriel probe\n\n- verdict: confirmed\n- Handling: finalise\n"
CRITICAL = "## gabriel probe\n\n- verdict: refuted / severity: critical / affected_atoms: A1\n"
SYNTHESIS = "## Synthesis\n\nPark behind the hall.\n"


def log(*rest, table=TABLE, mode="Mode: AoT"):
    return "\n".join(
        ["# MAGI: parking\n", mode + "\n", "## Decomposition\n", table, "## Atom A1: Where\n", VOICES, *rest]
    )


def metrics_line(anchor=NEW_LOG, verdict="confirmed", severity="info", recommends="proceed", **changes):
    output = {
        "verdict": verdict,
        "severity": severity,
        "affected_atoms_count": int(verdict == "refuted"),
        "recommended_action": recommends,
        "confidence": 0.8,
    }
    entry = {
        "timestamp": "2026-05-11T09:00:00Z",
        "session_id": "s",
        "mode": "aot",
        "gate_decision": "run",
        "invoked": True,
    }
    return (
        json.dumps(
            entry | {"gabriel_output": output, "resolved_action": "proceed_confirmed", "anchor": anchor} | changes
        )
        + "\n"
    )


def gabriel(verdict="confirmed", severity="info", recommends="proceed", **changes):
    atoms = ["A1"] if verdict == "refuted" else []
    output = {"verdict": verdict, "severity": severity, "affected_atoms": atoms, "reasoning": REASONING}
    return json.dumps(output | {"recommended_action": recommends, "confidence": 0.8} | changes)


def plan(depends_on="", files="", extra="", body=""):
    return f"---\ndepends_on: [{depends_on}]\nfiles_modified: [{files}]\n{extra}\n---\n{body}\n"


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        return self.out + self.err


class Folder:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def copy_example(self, name):
        shutil.copytree(CHECKOUT / "examples" / name, self.path, dirs_exist_ok=True)
        return self

    def write(self, name, content):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def append(self, name, text):
        return self.write(name, self.read(name) + text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        return self.write(name, self.read(name).replace(old, new))

    def remove(self, name):
        (self.path / name).unlink()
        return self

    def configure(self, text):
        return self.write(".magi-lint.yaml", text)

    def contents(self):
        files = (path for path in self.path.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in files}

    def check(self, *paths, **options):
        return magi_lint.check(self.path, paths, **{"allow_empty": True, **options})

    def rules(self, *paths, **options):
        return [finding.rule for finding in self.check(*paths, **options)]

    def errors(self, **options):
        return [finding.rule for finding in self.check(**options) if finding.severity == "error"]

    def facts(self, name):
        return next(
            record for record in self.cli("inspect", "--format", "json").json["records"] if record["path"] == name
        )

    def cli(self, *arguments):
        """The command line, in this process."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.path), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = cli.run([str(argument) for argument in arguments])
        return Ran(status, out.getvalue(), err.getvalue())

    def run(self, *command, feed="", **variables):
        environment = os.environ | variables
        # Windows would take the bash.exe of its own folder, which starts WSL, before the one on PATH.
        program = shutil.which(command[0], path=environment["PATH"]) if command[0] == "bash" else None
        done = subprocess.run(
            (program or command[0], *command[1:]),
            cwd=self.path,
            env=environment,
            input=feed.encode(),
            capture_output=True,
        )
        return Ran(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

    def git(self, *arguments):
        ran = self.run("git", *arguments)
        assert ran.status == 0, ran.text
        return ran.out.strip()

    def init(self):
        self.git("init", "-q")
        return self

    def stage(self):
        self.git("add", "-A")
        return self

    def commit(self):
        self.stage().git("commit", "-qm", "change", "--no-verify", "--allow-empty")
        return self

    def ignore_metrics(self):
        self.git("rm", "-q", "--cached", METRICS)
        return self.write(".gitignore", METRICS + "\n").commit()
