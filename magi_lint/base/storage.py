"""What the cache holds: records as plain JSON, under the digest of what they were read from."""

import json
from hashlib import blake2b
from typing import Any, Protocol, TypeVar

_Class = TypeVar("_Class", bound=type)
_classes: dict[str, Any] = {}


def storable(cls: _Class) -> _Class:
    """Mark a NamedTuple whose fields are scalars, storables, or flat tuples of those."""
    if _classes.setdefault(cls.__name__, cls) is not cls:
        raise TypeError(f"two storable classes are named {cls.__name__}")
    return cls


def _plain(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    items = [_plain(item) if isinstance(item, tuple) else item for item in value]
    return items if type(value) is tuple else {type(value).__name__: items}


def _restore(tagged: dict[str, list[Any]]) -> Any:
    ((name, fields),) = tagged.items()
    if list in map(type, fields):  # most hold none, and every cached run restores them all
        fields = [tuple(field) if type(field) is list else field for field in fields]
    return tuple.__new__(_classes[name], fields)


def dumps(value: object) -> str:
    return json.dumps(_plain(value), separators=(",", ":"))


loads = json.JSONDecoder(object_hook=_restore).decode


def digest(*parts: bytes | str) -> str:
    hasher = blake2b(digest_size=16)
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="backslashreplace")
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()


class Memo(Protocol):
    """It may forget anything at any time. A key is a digest, and a value is one line of ASCII."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


class NoMemo:
    def get(self, key: str) -> str | None:
        return None

    def put(self, key: str, value: str) -> None:
        pass
