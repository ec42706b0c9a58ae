import io
import json
import shutil
import sys
from pathlib import Path

import pytest

from magi_lint.engine.cache import cache_folder
from tests.warm_folder import folder  # noqa: F401


@pytest.fixture(autouse=True)
def sessions(monkeypatch):
    """The folder of the sessions' notes, emptied."""
    for name in ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    shutil.rmtree(path := Path(cache_folder(), "sessions-1"), ignore_errors=True)
    return path


@pytest.fixture
def no_cache(tmp_path, monkeypatch):
    (tmp_path / "a file").write_text("")
    monkeypatch.setenv("MAGI_LINT_CACHE_DIR", str(tmp_path / "a file"))


@pytest.fixture
def send(monkeypatch):
    """Feeds the command one event, as JSON or as bytes."""

    def send(project, event, *flags):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return project.cli("agent-hook", *flags)

    return send
