"""What the cache holds: records as plain JSON, under the digest of what they were read from."""

import json
from collections.abc import Callable
from hashlib import blake2b
from typing import Any, Protocol, TypeVar, cast

_Class = TypeVar("_Class", bound=type)
_T = TypeVar("_T")
_classes: dict[str, Any] = {"tuple": tuple}


def storable(cls: _Class) -> _Class:
    """Mark a NamedTuple whose fields are scalars, storables, or tuples of those."""
    if _classes.setdefault(cls.__name__, cls) is not cls:
        raise TypeError(f"two storable classes are named {cls.__name__}")
    return cls


def _tagged(value: tuple[Any, ...]) -> dict[str, list[Any]]:
    return {type(value).__name__: [_tagged(item) if isinstance(item, tuple) else item for item in value]}


def _restored(tagged: list[tuple[str, list[Any]]]) -> Any:
    ((name, fields),) = tagged
    return tuple.__new__(_classes[name], fields)


def dumps(value: object) -> str:
    plain = _tagged(value) if isinstance(value, tuple) else value
    return json.dumps(plain, separators=(",", ":"), check_circular=False)


loads = json.JSONDecoder(object_pairs_hook=_restored).decode


def digest(*parts: bytes | str) -> str:
    hasher = blake2b(digest_size=16)
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="backslashreplace")
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()


class Memo(Protocol):
    """A cache, which may drop any entry at any time. A key is a digest, and a value is one line of ASCII."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


class NoMemo:
    def get(self, key: str) -> str | None:
        return None

    def put(self, key: str, value: str) -> None:
        pass


def cached(memo: Memo, key: str, compute: Callable[[], object]) -> Any:
    """The result as JSON gives it back, computed only if the cache lacks it."""
    if (stored := memo.get(key)) is None:
        memo.put(key, stored := json.dumps(compute()))
    return json.loads(stored)


def cached_record(memo: Memo, key: str, compute: Callable[[], _T]) -> _T:
    """As `cached`, for a `@storable` value."""
    if (stored := memo.get(key)) is None:
        memo.put(key, stored := dumps(compute()))
    return cast(_T, loads(stored))
