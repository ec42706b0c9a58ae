"""A MAGI log as it was read, and the form of its name."""

import posixpath
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.storage import storable
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.kinds.deliberation.protocol import LOG_FOLDERS
from magi_lint.markup.text import Stated

LOG_NAME = pattern(r"(\d{4}-\d\d-\d\d)-magi-.+\.md")


def date_in_name(path: str) -> str | None:
    """The date of a log's name as written, whether or not that day exists; None for any other name."""
    found = LOG_NAME.fullmatch(posixpath.basename(path))
    return found[1] if found else None


def project_root(path: str) -> str | None:
    """The root of the nested project that a log belongs to, if it lies in that project's standard folder."""
    folder, found, _ = path.rpartition(f"/{LOG_FOLDERS[0]}/")
    return folder if found and date_in_name(path) else None


@storable
class Log(NamedTuple):
    path: str
    date: str | None
    title: Stated
    #: Counts in the header that demand AoT, as written.
    aot_counts: tuple[Stated, ...]
    #: The labels of lists with as many items as demand AoT, where no count of them is stated.
    long_lists: tuple[Stated, ...]
    deliberation: Deliberation
    voices: tuple[str, ...]
    synthesis: Stated | None
    #: The line of a synthesis whose heading says AoT.
    aot_synthesis: int | None
    #: The line of the `最終結論` or `Final conclusion` below the last step.
    final_conclusion: int | None
    #: The parts that a synthesis in the template's form leaves out: `recap`, `final conclusion`, `action items`.
    synthesis_lacks: tuple[str, ...]
    #: What was decided, for quoting.
    conclusion: Stated | None
    reflections: tuple[int, ...]
    #: The line of Step 3's heading, if Step 1 has one too and Step 2 has none.
    skipped_debate: int | None
    placeholders: tuple[Stated, ...]
    hidden_notices: tuple[Stated, ...]
    scanned_adrs: bool
    #: Why Markdown does not see the synthesis heading.
    hidden_synthesis: Stated | None = None
    #: What stands under the mode's label, if it names neither mode.
    unread_mode: Stated | None = None

    @property
    def mode(self) -> Stated | None:
        return self.deliberation.mode

    @property
    def is_lightweight(self) -> bool:
        return self.deliberation.is_lightweight

    @property
    def is_aot(self) -> bool:
        return self.mode.text == "aot" if self.mode else bool(self.deliberation.tables)
