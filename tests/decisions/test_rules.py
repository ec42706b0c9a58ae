import pytest

from tests.code.records import ONE, TWO, adr
from tests.support import NEW_LOG, SYNTHESIS, TABLE, log


def found(folder, text):
    return [it.message for it in folder.write(NEW_LOG, text).check(select=["log/unknown-adr", "log/retired-adr"])]


@pytest.mark.parametrize(
    ("text", "is_unknown"),
    [
        (log("We follow ADR-0009.\n"), True),
        (log("We will follow ADR 9, and ADR-0009 again.\n"), True),
        (log("We follow ADR-0001.\n"), False),
        (log("We follow wirespec ADR-0009.\n"), False),
        (log("We follow acme/billing ADR-0009.\n"), False),
        (log("```\nADR-0009\n```\n"), False),
        (log(table=TABLE + "| A2 | Record it | A1 | ADR-0009 |\n"), False),
        (log(SYNTHESIS, "Write it down as ADR-0002.\n"), False),
        (log("We follow ADR-0002.\n", SYNTHESIS), True),
    ],
)
def test_a_number_that_no_adr_has(folder, text, is_unknown):
    folder.write(ONE, adr(1)).configure("other-projects: [wirespec]\n")
    assert len(found(folder, text)) == is_unknown


def test_without_adrs_no_number_is_unknown(folder):
    assert found(folder, log("We follow ADR-0009.\n")) == []


@pytest.mark.parametrize(
    ("status", "date", "reads", "is_retired"),
    [
        ("Superseded by ADR-0002", "2026-01-05", "ADR-0001", True),
        ("Superseded by ADR-0002", "2026-09-05", "ADR-0001", False),
        ("Superseded by ADR-0002", "2026-01-05", "ADR-0001, ADR-0002", False),
        ("Rejected", "2026-09-05", "ADR-1", True),
        ("Rejected", "2026-09-05", "acme/billing ADR-0001", False),
        ("Accepted", "2026-01-05", "ADR-0001", False),
    ],
)
def test_an_atom_that_reads_a_retired_adr(folder, status, date, reads, is_retired):
    folder.write(ONE, adr(1, status=status)).write(TWO, adr(2, front=f"date: {date}"))
    assert len(found(folder, log(table=TABLE.replace("survey", reads)))) == is_retired
