"""A command started early, whose output is collected later if it succeeds.

Importing subprocess costs a twentieth of a commit's run, so this uses the system call alone. On any trouble it
gives nothing, and the caller runs the command the ordinary way and gets its message.
"""

import os
from collections.abc import Mapping, Sequence


class HeadStart:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._process: int | None = None
        reading, writing = os.pipe()
        self._output = os.fdopen(reading, "rb")
        try:
            streams = [(os.POSIX_SPAWN_DUP2, writing, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
            self._process = os.posix_spawnp(command[0], list(command), environment, file_actions=streams)
        except (AttributeError, OSError):  # Windows has no such call
            pass
        finally:
            os.close(writing)

    def output(self) -> bytes | None:
        data = self._output.read()
        return data if self.close() else None

    def close(self) -> bool:
        """Whether the command succeeded."""
        self._output.close()
        process, self._process = self._process, None
        try:
            return process is not None and os.waitpid(process, 0)[1] == 0
        except ChildProcessError:  # the parent ignores SIGCHLD, so the status is lost
            return False
