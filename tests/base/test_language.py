import ast
import re
from string import Formatter

import pytest

from magi_lint.base.language import catalogue
from tests.support import CHECKOUT


def templates():
    found = set()
    for path in (CHECKOUT / "magi_lint").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("say", "count"):
                template = node.args[0 if node.func.id == "say" else 2]
                assert isinstance(template, ast.Constant) or path.name in ("language.py", "validation.py"), path
                found |= {template.value} if isinstance(template, ast.Constant) else set()
    for path in (CHECKOUT / "schemas").iterdir():
        found |= set(re.findall(r'"x-message": "([^"]*)"', path.read_text(encoding="utf-8")))
    return found


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def test_no_message_is_missing_or_left_over():
    assert set(catalogue("ja")) == templates()


def test_translations_take_the_same_values():
    assert [key for key, text in catalogue("ja").items() if fields(key) != fields(text)] == []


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
