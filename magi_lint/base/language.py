"""Messages in the user's language. The English text is the key into `locale/<language>/`."""

import json
import locale
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

LANGUAGES = ("en", "ja")
_current = ContextVar("language", default="en")


def current() -> str:
    return _current.get()


@contextmanager
def use_language(language: str) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def from_locale() -> str:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if not name and os.name == "nt":
        name = locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith(("ja_", "ja.", "japanese")) or name == "ja" else "en"


@cache
def catalogue(language: str) -> dict[str, str]:
    """One file for each part of the product, so that a kind's messages change with the kind."""
    if language == "en":
        return {}
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locale", language)
    messages: dict[str, str] = {}
    for name in sorted(os.listdir(folder)):
        if name.endswith(".json"):
            with open(os.path.join(folder, name), "rb") as file:
                messages |= json.load(file)
    return messages


def translated(text: str) -> str:
    return catalogue(current()).get(text, text)


def say(template: str, /, **values: object) -> str:
    return translated(template).format(**values)


def count(number: int, one: str, many: str, /, **values: object) -> str:
    """A message about `{n}` things. Japanese has no plural, so the catalogue holds `many` alone."""
    return say(one if number == 1 and current() == "en" else many, n=number, **values)


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def listing(items: Iterable[object], most: int = 6) -> str:
    names = [shorten(str(item), 200) for item in items]
    shown = say(", ").join(names[:most])
    return shown if len(names) <= most else say("{items} and {n} more", items=shown, n=len(names) - most)
