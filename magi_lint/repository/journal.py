"""The record of a transaction under way, from which it is undone if it is cut short.

A transaction is a list of renames. New contents are first written to temporary files, the drafts. The list is stored
as `drafts.json` while those are written or cleared away, and as `journal.json` while the renames are done.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.language import listing, say
from magi_lint.repository.disk import stays_inside
from magi_lint.repository.writing import HIDDEN_FROM_GIT, write_temporary

WORK_FOLDER = ".magi-lint-work"
_VERSION = 1
_UNWRITTEN, _IDLE, _RENAMING = "journal.part", "drafts.json", "journal.json"


def work_file(root: str, name: str) -> str:
    return os.path.join(root, WORK_FOLDER, HIDDEN_FROM_GIT, name)


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def content_at(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def _work_folder_inode(root: str) -> int:
    """Tells a journal that was written here from one that was copied here, or came in an archive."""
    return os.stat(os.path.join(root, WORK_FOLDER)).st_ino


class Step(NamedTuple):
    """One rename. Paths are from the root, or absolute."""

    #: The file, as the user knows it.
    path: str
    source: str
    target: str
    #: Of the content, where the source is a draft.
    fingerprint: str | None = None
    #: A copy of what the target held.
    backup: str | None = None


class Journal(NamedTuple):
    root: str
    steps: Sequence[Step]
    scratch_folders: Sequence[str]
    #: Outermost first.
    new_folders: Sequence[str]

    def full(self, path: str) -> str:
        return os.path.join(self.root, path)

    def store(self) -> None:
        stored = {
            "version": _VERSION,
            "place": _work_folder_inode(self.root),
            "steps": self.steps,
            "scratch_folders": self.scratch_folders,
            "new_folders": self.new_folders,
        }
        write_temporary(work_file(self.root, _UNWRITTEN), json.dumps(stored).encode())
        self._rename(_UNWRITTEN, _IDLE)

    def begin(self) -> None:
        self._rename(_IDLE, _RENAMING)

    def close(self) -> None:
        """Clears away all that is ours, and each new folder that came to hold nothing."""
        import shutil  # noqa: PLC0415  (every `check` reads the journal, and only a writer closes it)

        with suppress(FileNotFoundError):
            self._rename(_RENAMING, _IDLE)
        for folder in self.scratch_folders:
            shutil.rmtree(self.full(folder), ignore_errors=True)
        for folder in reversed(self.new_folders):
            with suppress(OSError):
                os.rmdir(self.full(folder))
        for name in (_UNWRITTEN, _IDLE):
            with suppress(FileNotFoundError):
                os.unlink(work_file(self.root, name))

    def _rename(self, old: str, new: str) -> None:
        os.replace(work_file(self.root, old), work_file(self.root, new))

    def _is_done(self, step: Step) -> bool:
        folder, name = os.path.split(self.full(step.source))
        # Where letter case does not count, only the listing tells `a.md` from `A.md`.
        if os.path.lexists(self.full(step.source)) and name in os.listdir(folder):
            return False
        # Undoing a replacement uses up its backup.
        return os.path.lexists(self.full(step.backup or step.target))

    def done(self) -> list[Step]:
        return [step for step in self.steps if self._is_done(step)]

    def undo(self) -> list[str]:
        """Puts back what was renamed. Returns the files that were edited since, which are left as they are."""
        edited = []
        for step in reversed(self.done()):
            if step.fingerprint is not None and not self._has_content(step.target, step.fingerprint):
                edited.append(step.path)
            elif step.backup is not None:
                os.replace(self.full(step.backup), self.full(step.target))
            else:
                os.replace(self.full(step.target), self.full(step.source))
        return edited

    def _has_content(self, path: str, expected: str) -> bool:
        return (content := content_at(self.full(path))) is not None and fingerprint(content) == expected


def _load(root: str, name: str) -> Journal | None:
    if not os.path.isfile(path := work_file(root, name)):
        return None
    with suppress(OSError, ValueError, LookupError, TypeError), open(path, "rb") as file:
        stored = json.load(file)
        steps = [Step(*step) for step in stored["steps"]]
        journal = Journal(root, steps, stored["scratch_folders"], stored["new_folders"])
        renamed = (path for step in steps for path in (step.source, step.target, step.backup) if path)
        paths = (*renamed, *journal.scratch_folders, *journal.new_folders)
        if (
            stored["version"] == _VERSION
            and (stored["place"] == _work_folder_inode(root) or all(stays_inside(root, path) for path in paths))
            and all(os.path.basename(folder).startswith(".magi-lint-") for folder in journal.scratch_folders)
        ):
            return journal
    raise UsageError(
        say(
            "a command was cut short, and this version cannot read its journal. Look over your changed files, "
            "then delete the folder {folder}",
            folder=os.path.join(root, WORK_FOLDER),
        )
    )


def _is_half_done(journal: Journal) -> bool:
    return 0 < len(journal.done()) < len(journal.steps)


def interruption(root: str) -> str | None:
    """What to tell the user if a command was killed with only some of its files changed. It changes nothing."""
    try:
        journal = _load(root, _RENAMING)
    except UsageError as error:
        return str(error)
    if journal is None or not _is_half_done(journal):
        return None
    return say(
        "a command was cut short after it had changed only {paths}; `magi-lint check --fix`, or any other command "
        "that writes, undoes it",
        paths=listing(dict.fromkeys(step.path for step in journal.done())),
    )


def recover(root: str) -> list[str]:
    """Undoes what a killed command left half done, and says so. Only the holder of the lock may call it."""
    notices = []
    if (journal := _load(root, _RENAMING)) and _is_half_done(journal):
        changed = dict.fromkeys(step.path for step in journal.done())
        edited = journal.undo()
        if undone := [path for path in changed if path not in edited]:
            notices.append(say("A command was cut short; its changes to {paths} were undone.", paths=listing(undone)))
        if edited:
            notices.append(
                say("A command was cut short; what was edited since is left as it is: {paths}", paths=listing(edited))
            )
    (journal or _load(root, _IDLE) or Journal(root, (), (), ())).close()
    return notices
