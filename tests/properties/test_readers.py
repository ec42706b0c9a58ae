import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from magi_lint.base import storage
from magi_lint.catalogue import KINDS
from magi_lint.config.settings import Config
from magi_lint.engine.reading import read
from tests.support import ADR, CHECKOUT, DEBATE, LOG, METRICS, PHASE, Folder

PATHS = [LOG, ADR, DEBATE, f"{PHASE}/01-02-PLAN.md", f"{PHASE}/01-CONTEXT.md", "docs/adr/README.md", METRICS]
SOURCES = [*(CHECKOUT / "examples").rglob("*.md"), CHECKOUT / "examples/healthy" / METRICS, CHECKOUT / "docs/rules.md"]
LINES = sorted(
    {
        line
        for path in SOURCES
        for line in path.read_text(encoding="utf-8").split("\n")
        if line[:2] != "--- " and len(line) < 400
    }
)
SCRAPS = [
    *"#*`[]()<>|:-_ \t\n\\\"'{}~&/.,0１（）：｜\u3000\u2028İ",
    "\n\n",
    "---\n",
    "```",
    "<!--",
    "-->",
    "Status: ",
    "Superseded by ",
    "ADR-1",
    "A1",
    "Atom ",
    "gabriel probe",
    "verdict: ",
    "2 巡目",
    "再 MAGI",
    "<files>",
    "</files>",
    "depends_on: ",
    "](0001-a.md)",
    "## ",
]


@st.composite
def texts(draw, path):
    """A real record, damaged: text that is merely random never gets past the first check."""
    example = CHECKOUT / "examples/healthy" / path
    text = example.read_text(encoding="utf-8") if example.exists() else ""
    pieces = st.one_of(
        st.sampled_from(SCRAPS), st.sampled_from(LINES).map(lambda line: f"\n{line}\n"), st.text(max_size=3)
    )
    for _ in range(draw(st.integers(0, 8))):
        start = draw(st.integers(0, len(text)))
        text = (
            text[:start]
            + "".join(draw(st.lists(pieces, max_size=6)))
            + text[start + draw(st.sampled_from([0, 0, 1, 5, 40, 400])) :]
        )
    return text


@given(st.data(), st.sampled_from(PATHS[:4]))
def test_no_text_makes_a_reader_raise(data, path):
    content = data.draw(st.one_of(texts(path).map(str.encode), st.binary(max_size=50)))
    for kind in KINDS:
        reading = read(path, content, [(kind.read, True)], Config().for_readers)
        assert storage.loads(storage.dumps(reading)) == reading


@settings(max_examples=min(settings().max_examples // 3, 500))  # each example runs whole commands
@given(st.data())
def test_no_damage_makes_a_command_fail(data):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(scratch).copy_example("healthy")
        for path in PATHS:
            folder.write(path, data.draw(texts(path)))
        for command in (["--no-cache"], ["inspect"], ["graph"], ["stats"], ["--diff"]):
            ran = folder.cli(*command)
            assert ran.status in (0, 1), ran.err
