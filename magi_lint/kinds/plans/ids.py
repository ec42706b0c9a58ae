"""The names of a plan: those that GSD knows it by, and those that an author may mean it by."""

from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from magi_lint.base.ordering import invert
from magi_lint.base.pattern import pattern
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.layout import NESTED, is_summary, split

_LONGEST_NAME = 300

_CODE = r"[A-Za-z][A-Za-z0-9_]{0,15}-"
PHASE = rf"(?:{_CODE})?\d{{1,9}}[A-Za-z]?(?:\.\d{{1,9}}[A-Za-z]?){{0,4}}"
_NUMBER = r"\d{1,9}[A-Za-z]?(?:\.\d{1,9})?"
NUMBERED_SUMMARY = pattern(rf"(?:{PHASE}-{_NUMBER}(?:-\d\d)?-SUMMARY|{NESTED}SUMMARY-\d.*)\.md")
_PHASE_NUMBER = pattern(rf"(?i:(?:{vocabulary.PHASE_WORD})[ -]?)?({PHASE})(?![A-Za-z0-9])")
_PHASE_FOLDER = pattern(rf"(?i:(?:{vocabulary.PHASE_WORD})[ -]?)?({PHASE})(-\d\d)?(?![A-Za-z0-9])")
_ID = pattern(rf"({PHASE})-({_NUMBER})(?:-({_NUMBER}))?(?![^-])")
_PLAN_NUMBER = pattern(rf"^({_NUMBER})-|(?:^|-)({_NUMBER})$")
_LEADING_CODE = pattern(rf"^{_CODE}(?=\d)")
_PADDING = pattern(r"(?<!\d)0+(?=\d)")
_PLAN_IN_NAME = pattern(r"(?i)plan")
_SUFFIX = pattern(r"(?i)(?:-PLAN|-SUMMARY)?\.md$")

# The two parts of a short id, as GSD knows them: `1` is neither, and `100` is no plan's number.
_GSD_PHASE = pattern(r"(?i)(?:\d{2,}[a-z]?|\d[a-z])(?:\.\d+)*")
_GSD_NUMBER = pattern(r"(?i)(?:\d\d[a-z]?|\d[a-z])(?:\.\d+)*")

_DASHES = str.maketrans("‐‑–−_\\", "-----/")
#: `02-core/01`, `02-core-01`, `02/01` and `phase 2, plan 1`
_IN_A_PHASE = pattern(
    rf"^(?:.*/)?(?:(?:{vocabulary.PHASE_WORD})[ -]?)?(\d{{1,4}}[a-z]?(?:\.\d{{1,4}})?)"
    rf"(?:(?:-[a-z][a-z-]*)?/|-[a-z][a-z-]*-| (?=[^\d(]))(?:(?:{vocabulary.PLAN_WORD})[ -]?)?(\d{{1,3}})$"
)
_BEFORE_THE_ID = pattern(
    rf"^[@#`\[ ]*(?:(?:{vocabulary.PLAN_WORD})[ -]?|(?:{vocabulary.PHASE_WORD})[ -]?(?=\d+-\d))?#?"
)
_WHOLE_PHASE = pattern(
    rf"(?i)(?:\S*phases/)?(?P<word>(?:{vocabulary.PHASE_WORD})[ _-]?)?(?P<number>{PHASE})"
    rf"(?:-[^\W\d][\w.&-]*(?<![-_]\d)(?<![-_]\d\d))?/?(?: ?[:(].*| (?!(?:{vocabulary.PLAN_WORD})\b)[^\d/]*)?"
)
_REMARK = pattern(r"[ (#:`\]].*")
_FILE_PARTS = pattern(r"(?:-plan|-summary)?(?:\.md)?$|(?<=\d)-plan(?=-\d)")


class Id(NamedTuple):
    full: str  # CK-03-01-auth
    short: str  # CK-03-01
    number: str  # 01

    @property
    def key(self) -> str:
        """The short id in lower case, with no project code. It must be unique in a folder."""
        return (without_code(self.short) if _ID.fullmatch(without_code(self.short)) else self.short).lower()


def unpadded(text: str) -> str:
    """In lower case, with no leading zeros: `03-01` gives `3-1`, and `02.10` gives `2.10`."""
    return _PADDING.sub("", text.lower())


def without_code(text: str) -> str:
    """Drop the project code: `CK-01` gives `01`."""
    return _LEADING_CODE.sub("", text)


def phase_number(text: str) -> str | None:
    found = _PHASE_NUMBER.match(text)
    return unpadded(found[1]) if found else None


def folder_numbers(folder: str) -> list[str]:
    """The phase numbers that a folder's name may mean: `CK-02-03-x` gives `2` and `2-3`."""
    found = _PHASE_FOLDER.match(split(folder)[1])
    numbers = (found[1], found[1] + (found[2] or "")) if found else ()
    return list(dict.fromkeys(unpadded(without_code(number)) for number in numbers))


def folder_title(folder: str) -> str:
    return _PHASE_FOLDER.sub("", split(folder)[1], count=1)


def full_id(name: str) -> str:
    """A plan's id, from its name within its phase. Under `plans/`, the id is that whole name."""
    return name.replace("-PLAN.md", "", 1).replace("PLAN.md", "", 1)


def id_of(full: str, folder: str = "") -> Id:
    """Split a full id. The folder's name tells whether `02-03-01` is plan 03 or plan 01."""
    found = _ID.match(full)
    if found is None:
        numbered = _PLAN_NUMBER.search(normalise_name(full))
        return Id(full, full, numbered[1] or numbered[2] if numbered else "")
    phase, number, third = found.groups()
    if third and unpadded(without_code(f"{phase}-{number}")) in folder_numbers(folder):
        return Id(full, found[0], third)  # the phase's own number has two parts
    return Id(full, f"{phase}-{number}", number)


def gsd_short_id(name: str) -> str:
    """The short id as GSD derives it: the first two numbers in a row, or else the whole name."""
    stem = _SUFFIX.sub("", name)
    parts = [part for part in stem.split("-") if part]
    first = next((place for place, part in enumerate(parts) if _GSD_PHASE.fullmatch(part)), len(parts))
    pair = parts[first : first + 2]
    return "-".join(pair) if pair[1:] and _GSD_NUMBER.fullmatch(pair[1]) else stem


def summary_names(name: str) -> list[str]:
    """The names of the files that finish a plan for GSD, the most specific first."""
    nested = NESTED if name.startswith(NESTED) else ""
    stem = name[len(nested) : -len(".md")]
    # GSD replaces the first "plan" in the name, even one in the slug.
    stems = [_PLAN_IN_NAME.sub("SUMMARY", stem, count=1), f"{stem}-SUMMARY"]
    if (short := gsd_short_id(f"{stem}.md")) != _SUFFIX.sub("", f"{stem}.md"):
        stems.append(f"{short}-SUMMARY")
    return [summary for stem in dict.fromkeys(stems) if is_summary(summary := f"{nested}{stem}.md")]


def normalise_name(text: str) -> str:
    """Normalise a loosely written plan name: `Plan 03-01 (the API)` and `03-01-PLAN.md` both give `3-1`."""
    name = normalize("NFKC", text[:_LONGEST_NAME]).lower().translate(_DASHES).strip()
    name = _IN_A_PHASE.sub(r"\1-\2", name)
    name = _REMARK.sub("", _BEFORE_THE_ID.sub("", name))
    return unpadded(_FILE_PARTS.sub("", _BEFORE_THE_ID.sub("", split(name)[1])))


def phase_named_by(text: str, numbers: Container[str] = ()) -> str | None:
    """The number of the phase that the text names: as `Phase 3`, or as `3` or `03-auth` if that is among `numbers`."""
    found = _WHOLE_PHASE.fullmatch(normalize("NFKC", text[:_LONGEST_NAME]).strip())
    number = unpadded(without_code(found["number"])) if found else None
    return number if found and (found["word"] or number in numbers) else None


class PlanResolver:
    """Finds the plans of one folder by name."""

    def __init__(self, folder: str, ids: Mapping[str, Id], runnable: list[str]) -> None:
        """`ids` has every plan by its path. `runnable` are the paths that GSD resolves names to."""
        self._folder = folder
        self._ids = ids
        self._runnable = runnable

    @cached_property
    def _short_ids(self) -> dict[str, list[str]]:
        return invert({path: [gsd_short_id(self._ids[path].full).lower()] for path in sorted(self._runnable)})

    @cached_property
    def _known_to_gsd(self) -> dict[str, str]:
        """A full id wins over a short one, and that over a number. Of two plans, the last has the short id."""
        numbers: dict[str, str] = {}
        for short, paths in self._short_ids.items():
            phase, _, number = short.rpartition("-")
            if phase and number.isascii() and number.isdigit():
                numbers.setdefault(number, paths[0])
        short_ids = {short: paths[-1] for short, paths in self._short_ids.items()}
        return numbers | short_ids | {self._ids[path].full.lower(): path for path in self._runnable}

    def by_gsd(self, text: str) -> str | None:
        """The path of the plan that GSD resolves this entry of `depends_on` to."""
        return self._known_to_gsd.get(text.lower()) if text else None

    def _aliases(self, found: Id) -> Iterator[str]:
        """The names that an author may use for a plan, the most exact first."""
        normalised, phase = normalise_name(found.full), phase_number(split(self._folder)[1])
        short = id_of(normalised, self._folder).short
        yield from (normalised, short, without_code(normalised), without_code(short), unpadded(found.number))
        for prefix in (phase, without_code(phase or "")):
            yield f"{prefix}-{unpadded(found.number)}" if prefix and found.number else ""
        yield normalised.removeprefix(short).removeprefix("-")  # the slug

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        runnable = set(self._runnable)
        ranked: dict[str, dict[tuple[int, bool], list[str]]] = {}
        for path, found in self._ids.items():
            for rank, alias in enumerate(self._aliases(found)):
                ranked.setdefault(alias, {}).setdefault((rank, path not in runnable), []).append(path)
        return {alias: ranks[min(ranks)] for alias, ranks in ranked.items() if alias}

    def best_matches(self, text: str) -> list[str]:
        """The plans that the text's author most likely means; more than one if it is ambiguous."""
        normalised = normalise_name(text)
        return self._by_alias.get(normalised) or self._by_alias.get(id_of(normalised, self._folder).short) or []

    def find(self, text: str) -> str | None:
        """The path of the plan that GSD resolves the text to, or else of the one that its author most likely means."""
        return self.by_gsd(text) or next(iter(self.best_matches(text)), None)

    def entry_for(self, path: str) -> str | None:
        """The shortest usual entry of `depends_on` that GSD resolves to this plan, and to no other."""
        full = self._ids[path].full
        short = gsd_short_id(full)
        has_three_numbers = (found := _ID.match(full)) and found[3]
        forms = (short, full) if self._short_ids.get(short.lower()) == [path] and not has_three_numbers else (full,)
        return next((form for form in forms if self.by_gsd(form) == path), None)
