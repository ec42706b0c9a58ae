import ast
import json
import re
from string import Formatter

import jinja2
import pytest

from magi_lint.base.language import catalogue
from magi_lint.catalogue import RULES
from magi_lint.report.manual import manual_of
from tests.support import CHECKOUT


def calls_in(source):
    tree = ast.parse(source)
    ours = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module.endswith(".language")]
    imported = {alias.name for node in ours for alias in node.names} | {"say"}
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if getattr(call.func, "id", "") in imported & {"say", "count"}]


def templates():
    found = {text for rule in RULES.values() for text in (manual_of(rule).summary, manual_of(rule).why)}
    for path in (CHECKOUT / "magi_lint").rglob("*.py"):
        for call in calls_in(path.read_text(encoding="utf-8")):
            template = call.args[0 if call.func.id == "say" else 2]
            assert isinstance(template, ast.Constant) or path.name in ("language.py", "validation.py"), path
            found |= {template.value} if isinstance(template, ast.Constant) else set()
    for path in (CHECKOUT / "magi_lint").rglob("*.jinja"):
        for call in jinja2.Environment().parse(path.read_text(encoding="utf-8")).find_all(jinja2.nodes.Call):
            if (name := getattr(call.node, "name", "")) in ("say", "count"):
                found.add(call.args[0 if name == "say" else 2].value)
    for path in (CHECKOUT / "schemas").iterdir():
        found |= set(re.findall(r'"x-message": "([^"]*)"', path.read_text(encoding="utf-8")))
    return found


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def test_no_message_is_missing_or_left_over():
    assert set(catalogue("ja")) == templates()


def test_no_message_has_two_translations():
    files = [json.loads(path.read_bytes()) for path in (CHECKOUT / "magi_lint/locale/ja").iterdir()]
    assert [key for file in files for key, text in file.items() if text != catalogue("ja")[key]] == []


def test_translations_take_the_same_values():
    manuals = {text for rule in RULES.values() for text in manual_of(rule)}
    messages = {key: text for key, text in catalogue("ja").items() if key not in manuals}
    assert [key for key, text in messages.items() if fields(key) != fields(text)] == []


@pytest.mark.parametrize(
    ("flags", "config", "locale", "japanese"),
    [
        (["--lang", "ja"], "", "C", True),
        ([], "lang: ja", "C", True),
        ([], "", "ja_JP.UTF-8", True),
        ([], "lang: en", "ja_JP.UTF-8", False),
        (["--lang", "en"], "lang: ja", "C", False),
    ],
)
def test_flag_beats_config_beats_locale(folder, monkeypatch, flags, config, locale, japanese):
    monkeypatch.setenv("LANG", locale)
    out = folder.copy_example("faulty").configure(config).cli("check", *flags).out
    assert "error[verdict/wrong-branch]" in out
    assert ("エラー 3 件" in out, "Found 3 errors" in out) == (japanese, not japanese)


def test_fingerprints_do_not_depend_on_the_language(folder):
    english, japanese = (folder.copy_example("faulty").check(lang=lang) for lang in ("en", "ja"))
    assert [finding.fingerprint for finding in english] == [finding.fingerprint for finding in japanese]
    assert all(
        one.message != other.message and one.help != other.help for one, other in zip(english, japanese, strict=True)
    )


@pytest.mark.parametrize(
    "command",
    ["inspect", "stats", "graph", "rules", "explain probe/missing", "why docs", "init --dry-run", "baseline --dry-run"],
)
def test_each_command_speaks_by_the_config_and_by_the_flag(folder, command):
    folder.copy_example("healthy").init().commit()
    english, by_flag = folder.cli(*command.split()), folder.cli(*command.split(), "--lang", "ja")
    by_config = folder.configure("lang: ja").cli(*command.split())
    assert (english.status, by_flag.text != english.text, by_config) == (0, True, by_flag)
