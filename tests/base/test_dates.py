import pytest

from magi_lint.base.dates import Day, first_date


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026-01-05", Day("2026-01-05")),
        ("20206-01-05", Day(impossible=True)),
        ("20206年1月5日", Day(impossible=True)),
        ("build 10240.1.2, on 2026-01-05", Day("2026-01-05")),
    ],
)
def test_a_year_of_five_digits_is_impossible_only_where_the_date_is_due(text, day):
    assert first_date(text) == day
