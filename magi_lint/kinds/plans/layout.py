"""Where GSD keeps its files, and the ids in their names."""

from typing import NamedTuple

from magi_lint.base.pattern import pattern

FOLDERS = (".planning",)
LOCKS = ("STATE.md.lock", ".lock")

_PHASE = r"(?:[A-Za-z]{1,8}-)?\d{1,9}[A-Za-z]?(?:\.\d{1,9}[A-Za-z]?){0,4}"
_NUMBER = r"\d{1,9}[A-Za-z]?(?:\.\d{1,9})?"
_PHASE_NUMBER = pattern(rf"(?i:phase[ -]?)?({_PHASE})(?![A-Za-z0-9])")
_ID = pattern(rf"({_PHASE})-({_NUMBER})(?:-({_NUMBER}))?(?![^-])")
_PLAN_NUMBER = pattern(rf"(?:^|-)({_NUMBER})$|^({_NUMBER})-")
_PADDING = pattern(r"(?<!\d)0+(?=\d)")
NUMBERED_SUMMARY = pattern(rf"{_PHASE}-{_NUMBER}-SUMMARY\.md")


class Id(NamedTuple):
    full: str  # 03-01-auth
    short: str  # 03-01
    number: str  # 01


def split(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name


def stem_of(path: str, kind: str) -> str | None:
    """The name less `-PLAN.md` or `-SUMMARY.md`; empty for a bare one, None for any other file."""
    name = split(path)[1]
    return "" if name == f"{kind}.md" else name.removesuffix(f"-{kind}.md") if name.endswith(f"-{kind}.md") else None


def id_of(stem: str, folder: str) -> Id:
    found = _ID.match(stem)
    if found is None:
        numbered = _PLAN_NUMBER.search(stem)
        return Id(stem, stem, numbered[1] or numbered[2] if numbered else "")
    phase, number, third = found.groups()
    if third and split(folder)[1].startswith(f"{phase}-{number}-"):
        return Id(stem, found[0], third)  # the phase's own number has two parts
    return Id(stem, f"{phase}-{number}", number)


def place_of(path: str) -> str | None:
    """`phase` or `quick` by the nearest folder above that says so; None elsewhere in `.planning/`."""
    for part in reversed(path.split("/")[:-1]):
        if part == "phases" or (part.endswith("-phases") and f"milestones/{part}/" in path):
            return "phase"
        if part == "quick" or (part.endswith("-quick") and f"milestones/{part}/" in path):
            return "quick"
    return None


def unpadded(text: str) -> str:
    """`03-01` and `3-1` give the same; `02.10` and `2.1` do not."""
    return _PADDING.sub("", text.lower())


def phase_number(text: str) -> str | None:
    found = _PHASE_NUMBER.match(text)
    return unpadded(found[1]) if found else None
