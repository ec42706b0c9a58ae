import json

import pytest

from tests.kinds.adr.support import FIRST, SECOND

PACKAGES = ("knex", "sequelize", "request", "react", "react-router", "@biomejs/biome", "yaml", "desk-core")


def record(decision, title="Queries", status="Accepted", rest=""):
    return f"# {title}\n\nStatus: {status}\n\n## Decision\n\n{decision}\n{rest}"


def manifest(*names):
    return json.dumps({"dependencies": dict.fromkeys(names, "1")})


def suggested(folder, *arguments):
    found = folder.cli("suggest", "--format", "json", *arguments).json["suggestions"]
    return [(*next(iter(it["check"].items())), it["holds"]) for it in found]


@pytest.fixture
def shop(folder):
    return folder.write("package.json", manifest(*PACKAGES)).write("libs/desk-core/package.json", "{}")


@pytest.mark.parametrize(
    ("decision", "required", "forbidden"),
    [
        ("We will use `knex` for queries.", "knex", ""),
        ("Queries are slow. We adopt Knex v3 and Biome.", "knex @biomejs/biome", ""),
        ("Query with knex.", "knex", ""),
        ("Use React Router for pages.", "react-router", ""),
        ("Replace Sequelize with Knex.", "knex", "sequelize"),
        ("We use `knex` instead of `typeorm`.", "knex", "typeorm"),
        ("Keep it small. We do not use Sequelize.", "", "sequelize"),
        ("クエリには knex を採用する。sequelize は使わない。", "knex", "sequelize"),
        ("`sequelize` は使わず、`knex` を採用する。", "knex", "sequelize"),
        ("`sequelize` をやめて `knex` を採用する。", "knex", "sequelize"),
        ("`sequelize` ではなく `knex` を採用する。", "knex", "sequelize"),
        ("`sequelize` から `knex` へ移行する。", "knex", "sequelize"),
        ("`sequelize` から `knex` へは移行しない。", "", ""),
        ("`sequelize` から `knex` へ移行しない。", "", ""),
        ("React, Knex and Biome.", "react knex @biomejs/biome", ""),
        ("Keep it small. Do not use Sequelize in the domain layer.", "", ""),
        ("We use request headers, and YAML files.", "", ""),
        ("When a second linter lands, adopt Biome.", "", ""),
        ("The schema code converts `knex` fields.", "", ""),
        ("Port the pages to the React DOM model.", "", ""),
        ("We will use React Router's outlet.", "", ""),
        ("Knex, Biome, and the hosted Acme Sequelize.", "knex @biomejs/biome", ""),
        ("Replace Sequelize with Knex for our React project.", "knex", "sequelize"),
        ("We decided against using `knex`.", "", "knex"),
        ("We will move away from using `knex`.", "", "knex"),
        ("We will avoid using `knex` for new code.", "", ""),
        ("We currently use `knex`, but will drop it.", "", ""),
        ("We reject the proposal to replace `sequelize` with `knex`.", "", ""),
        ("`knex` を使用してはならない。", "", "knex"),
        ("`knex` を使うのをやめる。", "", "knex"),
        ("`knex` を採用することはしない。", "", ""),
        ("`knex` を導入する必要はない。", "", ""),
        ("`knex` は廃止しない。", "", ""),
        ("`sequelize` を `knex` に置き換える。", "knex", ""),
        ("`knex` を採用し、生の SQL は書かない。", "knex", ""),
        ("We accept the proposal to use `knex`.", "knex", ""),
        ("`knex` を採用し手書きの SQL は書かない。", "knex", ""),
        ("We may adopt Knex if it proves quick.", "", ""),
        ("We use `desk-core` and `left-pad`.", "", ""),
    ],
)
def test_what_a_decision_adopts_and_refuses(shop, decision, required, forbidden):
    found = [it[:2] for it in suggested(shop.write(FIRST, record(decision)))]
    expected = [("require-dependency", it) for it in required.split()]
    assert found == expected + [("forbid-dependency", it) for it in forbidden.split()]


def test_no_check_is_written_into_a_code_block_that_is_never_closed(shop):
    text = record("We use `knex`.\n\n```\nopen")
    ran = shop.write(FIRST, text).cli("suggest", "--write")
    assert (shop.read(FIRST), "add them by hand" in ran.out + ran.err) == (text, True)


def test_a_rejected_option_is_forbidden_and_the_context_is_not_read(shop):
    rest = "\n## Context\n\nWe use React.\n"
    rest += "\n## Alternatives\n\n- Sequelize: heavy\n- `typeorm`\n- Plain SQL: we use Biome\n"
    assert suggested(shop.write(FIRST, record("Use Knex.", rest=rest))) == [
        ("require-dependency", "knex", True),
        ("forbid-dependency", "sequelize", False),
        ("forbid-dependency", "typeorm", True),
    ]


def test_what_the_repository_once_had_shows_a_stale_record(shop):
    shop.write(FIRST, record("Use Knex. Queries live in `src/db/queries.js`.")).write("src/db/queries.js", "")
    shop.init().commit().write("package.json", manifest("react")).remove("src/db/queries.js").commit()
    assert suggested(shop) == [("require-dependency", "knex", False), ("require-file", "src/db/queries.js", False)]
    before = shop.contents()
    assert "the record may be stale" in shop.cli("suggest", "--write").out
    assert shop.contents() == before


def test_the_tests_that_a_record_names(shop):
    shop.write("tests/test_desk.py", "def test_opens():\n    pass\n\n\ndef test_shuts():\n    pass\n")
    named = (
        "\n## Confirmation\n\n`test_opens`, `tests/test_desk.py::test_shuts`, `test_desk.py::test_gone`, `test_no`\n"
    )
    assert suggested(shop.write(FIRST, record("Open at nine.", rest=named))) == [
        ("tested-by", f"tests/test_desk.py::test_{name}", name != "gone") for name in ("opens", "shuts", "gone")
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0001-a.md", record("Use Biome.")),
        ("0001-a.md", record("Use Biome.").rstrip().replace("\n", "\r\n")),
        ("0001-a.md", record("Use Biome.", rest="\n### Confirmation\nBy review.\n## Links\n\nNone.\n")),
        ("0001-a.md", "---\ngoverns: [libs]\n---\n" + record("Use Biome.")),
        ("0001-a.rst", "Tools\n=====\n\n:Status: Accepted\n\nDecision\n--------\n\nUse Biome.\n"),
        ("0001-a.adoc", "= Tools\n:status: accepted\n\n== Decision\n\nUse Biome.\n"),
    ],
)
def test_what_is_written_is_enforced_and_not_suggested_again(shop, name, text):
    shop.write(f"docs/adr/{name}", text).init().commit()
    assert shop.cli("suggest", "--write").status == 0
    assert (shop.rules(), suggested(shop)) == ([], [])
    assert shop.write("package.json", "{}").rules() == ["enforce/violated"]


def test_beside_leaves_the_record_alone_and_adds_to_a_file_of_checks(shop):
    shop.write(FIRST, record("Use Knex.")).write(SECOND, record("Use Biome."))
    shop.write("docs/adr/0002-b.enforce.yaml", "enforce:\n- require-file: package.json")
    before = shop.contents()
    shop.cli("suggest", "--write", "--beside", "--dry-run")
    assert shop.contents() == before
    shop.cli("suggest", "--write", "--beside")
    assert shop.read("docs/adr/0001-a.enforce.yaml") == "enforce:\n  - require-dependency: knex\n"
    assert shop.read("docs/adr/0002-b.enforce.yaml").endswith('json\n- require-dependency: "@biomejs/biome"\n')
    assert (shop.read(FIRST), shop.rules()) == (record("Use Knex."), [])


def test_only_records_in_force_unless_one_is_named(shop):
    shop.write(FIRST, record("Use Knex.", status="Proposed")).write(SECOND, record("Use Biome.", status="Rejected"))
    assert (suggested(shop), suggested(shop, "1")) == ([], [("require-dependency", "knex", True)])
    assert [shop.cli("suggest", name).status for name in ("2", "9")] == [2, 2]


@pytest.mark.parametrize(
    "checks", ["enforce:\n  -\n    forbid-text: zzz\n    in:\n      - '*.json'\n", "enforce:\n- forbid-file: x\n...\n"]
)
def test_a_file_of_checks_that_appending_would_spoil_is_left(shop, checks):
    name = "docs/adr/0001-a.enforce.yaml"
    ran = shop.write(FIRST, record("Use Knex.")).write(name, checks).cli("suggest", "--write")
    assert (shop.read(name), f"{name}:1" in ran.text) == (checks, True)


@pytest.mark.parametrize(
    ("decision", "count"),
    [
        ("Keep all queries in `src/db.js`.", 1),
        ("Select the store by its name in `src/db.js`.", 0),
        ("One change does it all: split the state; add `src/db.js`.", 0),
    ],
)
def test_a_path_must_be_what_the_sentence_orders(shop, decision, count):
    found = suggested(shop.write(FIRST, record(decision)).write("src/db.js", ""))
    assert found == [("require-file", "src/db.js", True)] * count
