"""Whatever is written, the reader ends, and what it states stands where it says."""

from hypothesis import given, settings
from hypothesis import strategies as st

from magi_lint.base import storage
from magi_lint.base.errors import Unreadable
from tests.kinds.adr.support import adr, covered

WRITTEN = (
    "Status|Date|Supersedes|Superseded by|Accepted|partly|not|this|and|to|ADR-2|ADR 3|0004|[B](0002-b.md)|[x][y]"
    "|[y]: 0003-c.md|により置換|を置き換える|状態|承認済み|대체됨|Remplacé par|2024-03-05|ﬁ|İ|\ue000|\ue001|\0"
    "|:|: |：|(|)|（|[|]|`|**|~~|_|.|,|;| | | |\n|\n|\n\n|\n## |\n- |\n  - |\n> |\n---\n|\n====\n|\n== |\n:|<br>"
)
PIECES = WRITTEN.split("|")
TEXTS = st.lists(st.sampled_from([*PIECES, "|", "\n|--|--|\n"]), max_size=30).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, st.sampled_from(["md", "md", "rst", "adoc"]))
def test_any_text_is_read_and_every_span_lies_in_its_line(text, suffix):
    try:
        found = adr(text, f"adr/0001-a.{suffix}")
    except Unreadable:
        return
    assert storage.loads(storage.dumps(found)) == found
    stated = [*found.statuses, *found.stated_numbers, *(it.reference for it in found.relations)]
    for item in (*stated, *(it for field in found.fields for it in (field.label, *field.values))):
        assert item.span is None or len(covered(text, item.span)) == item.span.end - item.span.start
    for number in found.stated_numbers:
        assert covered(text, number.span) == number.text
