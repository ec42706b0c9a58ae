"""A memo for a process that runs all day."""

from itertools import islice

from magi_lint.base.memo import Memo, NoMemo

#: Entries that the last run did not use are kept up to this many, for an undo.
_SPARE_ENTRIES = 64


class Recent:
    """It holds what the last run used, and a bounded number of older entries."""

    def __init__(self) -> None:
        self._used: dict[str, str] = {}
        self._older: dict[str, str] = {}
        #: Asked for what this one lacks, and told of what is new.
        self.below: Memo = NoMemo()

    def get(self, key: str) -> str | None:
        value = self._used.get(key, self._older.get(key))
        if value is None:
            value = self.below.get(key)
        if value is not None:
            self._used[key] = value
        return value

    def put(self, key: str, value: str) -> None:
        self._used[key] = value
        self.below.put(key, value)

    def end_run(self, *, completed: bool) -> None:
        """A run that broke off tells nothing of what is still needed."""
        if completed:
            spare = ((key, value) for key, value in self._older.items() if key not in self._used)
            self._older = self._used | dict(islice(spare, _SPARE_ENTRIES))
        self._used = {}
