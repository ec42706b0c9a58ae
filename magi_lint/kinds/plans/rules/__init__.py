"""Rules on plans."""

from collections.abc import Sequence

_NAMES_IN_A_SUBJECT = 20


def subject_of(names: Sequence[str]) -> str:
    return " ".join(names[:_NAMES_IN_A_SUBJECT])
