import io
import json
import sys

import pytest


@pytest.fixture(autouse=True)
def _own_sessions(tmp_path, monkeypatch):
    monkeypatch.setenv("MAGI_LINT_CACHE_DIR", str(tmp_path / "cache"))
    for name in ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def send(monkeypatch):
    """Feeds the command one event, as JSON or as bytes."""

    def send(folder, event, *flags):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return folder.cli("agent-hook", *flags)

    return send
