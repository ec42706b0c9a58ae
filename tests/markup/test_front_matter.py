import pytest

from magi_lint.base.errors import Unreadable
from magi_lint.markup.front_matter import front_matter
from magi_lint.markup.text import Stated
from tests.markup.reading import at, opened, shape


def test_toml_gives_strings_with_their_places():
    document = opened(
        "a.md",
        """
        +++
        title = "title"  # not [ this
        date = 2025-04-07
        draft = false
        notes = '''
        status = "in a string"
        '''
        deciders = [
          'Ann',
          'Ann',
        ]
        [extra]
        status = "accepted"
        [[links]]
        kind = "amends"
        [[links]]
        to.target = 7
        +++
        # Kiln
        """,
    )
    front = front_matter(document)
    assert (front.present, front.language, front.problem) == (True, "TOML", None)
    assert list(front.values) == ["title", "date", "draft", "notes", "deciders", "extra", "links"]
    deciders = (Stated(item.value, item.line, item.span) for item in front.values["deciders"].value)
    stated = [front.scalar("title"), front.scalar("date"), front.scalar("draft"), *deciders]
    assert [(one.text, one.line) for one in stated] == [
        ("title", 2),
        ("2025-04-07", 3),
        ("false", 4),
        ("Ann", 9),
        ("Ann", 10),
    ]
    assert [at(document, one.span) for one in stated] == [one.text for one in stated]
    assert stated[0].span.start == 9
    assert front.values["extra"].value["status"][:2] == ("accepted", 13)
    first, second = front.values["links"].value
    assert first.value["kind"][:2] == ("amends", 15)
    assert second.value["to"].value["target"][:2] == ("7", 17)
    assert shape(document) == [("heading", 19, 1, "Kiln")]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('+++\ntitle = "a"\nstatus = accepted\n+++', 3, "Invalid value"),
        ('+++\nstatus = "accepted"\nstatus = "draft"\n+++', 3, "overwrite"),
        ('+++\nstatus = "accepted"\n\n# Kiln', 1, "no line of +++ closes it"),
        ('+++\nstatus = "accepted"\nn = ' + "9" * 5000 + "\n+++", 3, "digits"),
        ("---\nstatus: accepted\ntitle: a: b\n---", 3, "quote it"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_placed_and_the_rest_is_read(text, line, cause):
    front = front_matter(opened("a.md", text))
    assert cause in front.problem.text
    assert front.problem.line == line
    assert front.scalar("status").text == "accepted"


@pytest.mark.parametrize("body", ["a = " + "[" * 2000, "a" + ".a" * 2000 + " = 1", "a = 1\n" * 9000], ids=len)
def test_toml_past_a_limit_is_refused(body):
    with pytest.raises(Unreadable, match="past the limit"):
        front_matter(opened("a.md", f"+++\n{body}\n+++"))


def test_pluses_may_adorn_a_title_in_rest():
    assert shape(opened("a.rst", "+++\nAPI\n+++\n")) == [("heading", 2, 1, "API")]
