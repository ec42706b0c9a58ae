"""Remembering results by the digest of what they were worked out from."""

from hashlib import blake2b
from typing import Protocol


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
