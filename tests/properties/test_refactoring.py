"""Random projects, changed by random commands. The checks use none of magi-lint's own readers."""

import io
import posixpath
import random
import re
import tokenize

import pytest

SLUGS = ("desk", "tides", "berths", "係留", "night-boats", "pier", "fares", "lights", "ropes", "crane")
#: Each takes a record's `id`, its `number` and its `path` from the root.
PYTHON_LINES = (
    "# See {id}.",
    "# Decided in {path}",
    "from lints import Adr{number:03}",
    "STRICT_ADR_{number:04} = {number}",
    'label = "{id}"',
    'message = "this breaks {id}, so stop"  # {id}',
    'bucket = "s3://store/adr-{number:04}/rows"',
    'source = "{path}"',
    'adr{number} = f"{{label}} ADR {number}"',
)
#: These take a `link` from the document's folder too.
DOCUMENT_LINES = (
    "See [{id}]({link}).",
    "Read [the decision](./{link}#decision) and {id}.",
    "<a href='{link}'>it</a>",
    "[note-{number}]: {link}",
    "As `{path}` has it.",
    "![map]({image})",
)
LINK = re.compile(r"\]\(([^)#]+)|href='([^']+)|^\[note-\d+\]: (\S+)", re.MULTILINE)
MARK = re.compile(r"<!-- file (\d+) -->")


def lines_about(rng, records, source, forms):
    for _ in range(rng.randint(2, 5)):
        path, number = rng.choice(list(records.items()))
        link, image = (posixpath.relpath(it, posixpath.dirname(source) or ".") for it in (path, "docs/map.png"))
        id = rng.choice([f"ADR-{number:04}", f"ADR-{number}", f"ADR {number}"])
        yield rng.choice(forms).format(id=id, number=number, path=path, link=link, image=image)


def generate(folder, rng):
    """Each document holds a mark, by which it is known under any name."""
    records = {f"docs/adr/{number:04}-{SLUGS[number]}.md": number for number in rng.sample(range(1, 9), 4)}
    documents = {}
    for path, number in records.items():
        status = rng.choice(["Accepted", "Proposed → Accepted", "- 2020-01-01 Proposed\n- 2020-02-01 Accepted"])
        documents[path] = f"# {number}. {SLUGS[number]}\n\n## Status\n\n{status}\n\n## Decision\n\n"
    documents |= {"README.md": "# Harbour\n\n", "docs/guide/use.md": "# Use\n\n"}
    for mark, (path, head) in enumerate(documents.items()):
        body = "\n\n".join(lines_about(rng, records, path, DOCUMENT_LINES))
        folder.write(path, f"{head}{body}\n\n<!-- file {mark} -->\n".replace("\n", rng.choice(["\n", "\r\n"])))
    for path in ("src/a.py", "src/b.py"):
        folder.write(path, "\n".join(lines_about(rng, records, path, PYTHON_LINES)) + "\n")
    folder.write("data.csv", "\n".join(lines_about(rng, records, "", ["{id},{path}"]))).write("docs/map.png", b"\0")
    return folder.init().commit()


class State:
    def __init__(self, folder):
        self.files = folder.contents()
        texts = {path: data.decode() for path, data in self.files.items() if path.endswith(".md")}
        self.marks = {path: MARK.search(text)[1] for path, text in texts.items()}
        self.records = sorted(path for path in texts if path.startswith("docs/adr/"))
        self.links = {self.marks[path]: list(self._targets(path, text)) for path, text in texts.items()}
        self.tokens = {path: list(self._tokens(data)) for path, data in self.files.items() if path.endswith(".py")}

    def _targets(self, path, text):
        for found in LINK.finditer(text):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[found.lastindex]))
            assert target in self.files, f"{path}: {found[0]} leads nowhere"
            yield self.marks.get(target, target)

    def _tokens(self, data):
        """Without comments, and with a record's exact path as the record's mark."""
        for token in tokenize.tokenize(io.BytesIO(data).readline):
            if token.type != tokenize.COMMENT:
                yield self.marks.get(token.string.strip('"'), token.string)


def change(folder, rng, records, step):
    old, other = rng.sample(records, 2)
    number, name = 20 + step, posixpath.basename(old)
    new = rng.choice(
        [
            f"docs/adr/{name[:4]}-renamed-{step}.md",
            f"docs/adr/part-{step}/{name}",
            f"{posixpath.dirname(old)}/{number:04}{name[4:]}",
        ]
    )
    match rng.choice(["mv", "renumber", "supersede", "git mv", "git mv and commit"]):
        case "mv":
            assert (ran := folder.cli("mv", old, new)).status == 0, ran.text
        case "renumber":
            assert (ran := folder.cli("renumber", old, number)).status == 0, ran.text
        case "supersede":
            ran = folder.cli("supersede", old, other)
            assert ran.status == 0 or "supersede" in ran.err, ran.text
            return "supersede"
        case way:
            (folder.path / new).parent.mkdir(exist_ok=True)
            folder.git("mv", old, new)
            ran = (folder.commit() if way.endswith("commit") else folder).cli("--fix")
            assert ran.status != 2, ran.text
    return "move"


@pytest.mark.parametrize("seed", range(12))
def test_programs_stay_the_same_and_links_keep_their_targets(folder, seed):
    rng = random.Random(seed)
    before = State(generate(folder, rng))
    for step in range(3):
        kind = change(folder, rng, before.records, step)
        after = State(folder.commit())
        assert (after.tokens, after.files["data.csv"]) == (before.tokens, before.files["data.csv"])
        for mark, targets in before.links.items():
            # A supersession adds a link to each of its two records, above the others.
            added = len(after.links[mark]) - len(targets) if kind == "supersede" else 0
            assert after.links[mark][added:] == targets
        before = after
    # Whatever was left for a person is let off, so that `check` is clean.
    folder.cli("baseline")
    clean = folder.commit().contents()
    assert folder.rules() == []
    assert (folder.cli("--fix").status, folder.contents()) == (0, clean)
