import pytest

from tests.kinds.adr.support import FIRST, shown

TICKET = '{required: [decision-makers], properties: {ticket: {pattern: "^OPS-[0-9]+$"}}}'


def held_to(folder, key, value):
    return folder.configure(f"adr-templates:\n  docs/adr:\n    {key}: {value}\n")


@pytest.mark.parametrize(
    ("suffix", "text", "line"),
    [
        ("md", "---\ndecision_makers: [Ann]\nticket: twelve\n---\n", 3),
        ("md", "+++\ndecisionMakers = 'Ann'\nticket = 'twelve'\n+++\n", 3),
        ("md", "# T\n\n**Decision makers:** Ann | **Ticket:** **twelve**\n", 3),
        ("md", "# T\n\n| Decision makers | Ann |\n|--|--|\n| Ticket | twelve |\n", 5),
        ("md", "# T\n\n| Decision makers | Ticket |\n|--|--|\n| Ann | twelve |\n", 5),
        ("md", "# T\n\n## Context\n\n## Decision makers\n\n- Ann\n\n## Ticket\n\ntwelve\n", 11),
        ("rst", "T\n====\n\n:Decision makers: Ann\n:Ticket: twelve\n", 5),
        ("adoc", "= T\n:decision-makers: Ann\n:ticket: twelve\n", 3),
    ],
)
def test_a_field_however_it_is_written(folder, suffix, text, line):
    path = f"docs/adr/0001-a.{suffix}"
    ((rule, found_line, marked, message),) = shown(held_to(folder, "fields", TICKET).write(path, text))
    assert (rule, found_line, marked.strip("*")) == ("adr/invalid-field", line, "twelve")
    assert message == '`ticket` is "twelve", which breaks the template\'s `pattern: "^OPS-[0-9]+$"`'
    assert folder.replace(path, "twelve", "OPS-12").rules() == []


@pytest.mark.parametrize(
    ("schema", "good", "bad", "said"),
    [
        ("{required: [deciders]}", "Deciders: Ann", "Deciders:", "the template requires the field `deciders`"),
        ("{required: [status]}", "状態: 採用", "", "the template requires the field `status`"),
        ("{required: [決定者]}", "決定者：山田", "", "the template requires the field `決定者`"),
        (
            "{properties: {status: {enum: [accepted]}}}",
            "Status: Accepted in May",
            "Status: Draft",
            '`status` is "Draft"',
        ),
        ("{properties: {risk: {type: integer, maximum: 3}}}", "Risk: 03", "Risk: 4", "`maximum: 3`"),
        ("{properties: {risk: {enum: [1, 2]}}}", "Risk: 2", "Risk: 3", "`enum: [1, 2]`"),
        ("{properties: {risk: {enum: ['1', no]}}}", "Risk: no", "Risk: 2", '`enum: ["1", "no"]`'),
        ("{properties: {public: {type: boolean}}}", "Public: True", "Public: maybe", '`type: "boolean"`'),
        ("{properties: {by: {type: array, minItems: 2}}}", "By: Ann, Bo", "By: Ann", "`minItems: 2`"),
        ("{properties: {by: {type: array, items: {type: integer}}}}", "By: 1, 2", "By: 1, x", '`by` is "x"'),
        ("{properties: {date: {format: date}}}", "日付: 2024-03-05", "Date: 5 March 2024", '`format: "date"`'),
        ("{properties: {title: {maxLength: 3}}}", "# 1. Abc", "# 1. Abcd", '`title` is "Abcd"'),
        ("{properties: {tag: {}}, additionalProperties: false}", "Tag: x", "Tags: x", "no field `tags`; did you mean"),
        ("{dependentRequired: {risk: [owner]}}", "Risk: 1\nOwner: Ann", "Risk: 1", "the fields break"),
        ("{$defs: {a: {const: x}}, properties: {tag: {$ref: '#/$defs/a'}}}", "Tag: x", "Tag: y", '`const: "x"`'),
        (
            "{properties: {review: {required: [tier]}}}",
            "---\nreview: {tier: a}\n---",
            "---\nreview:\n  by: Ann\n---",
            "requires the field `review.tier`",
        ),
        (
            "{if: {properties: {status: {const: accepted}}}, then: {required: [by]}}",
            "Status: Draft",
            "Status: Accepted",
            "requires the field `by`",
        ),
    ],
)
def test_schemas(folder, schema, good, bad, said):
    assert held_to(folder, "fields", schema).write(FIRST, good + "\n").rules() == []
    (finding,) = folder.write(FIRST, bad + "\n").check()
    assert (finding.rule, said in finding.message) == ("adr/invalid-field", True), finding.message


@pytest.mark.parametrize(
    ("status", "is_allowed"),
    [("承認済み", True), ("Needs info (from Bo)", True), ("Draft", True), ("Proposed", False), ("Needs work", False)],
)
def test_statuses(folder, status, is_allowed):
    held_to(folder, "statuses", "[accepted, Draft, Needs info]").write(FIRST, f"Status: {status}\n")
    word = status.split()[0]
    message = f"the status is `{word}`, but the template allows accepted, Draft, Needs info"
    assert shown(folder) == [("adr/invalid-field", 1, word, message)] * (not is_allowed)


@pytest.mark.parametrize(
    ("text", "rule"), [("---\nx: [\n---\n", "adr/invalid-front-matter"), ("Date: YYYY-MM-DD\n", "adr/placeholder")]
)
def test_one_cause_is_one_finding(folder, text, rule):
    held_to(folder, "fields", "{required: [date], properties: {date: {format: date}}}")
    assert folder.write(FIRST, text).rules() == [rule]


def test_sections_turn_the_rule_on_in_their_folder_alone(folder):
    held_to(folder, "sections", '[Context, "Decision|Décision", Consequences]')
    folder.write(FIRST, "# T\n\n## 2. DECISION outcome\n").write("web/adr/0001-x.md", "# T\n")
    assert shown(folder) == [("adr/missing-section", 1, "T", "the record has no section Context, Consequences")]
    assert folder.append(".magi-lint.yaml", "rules: {adr/missing-section: off}").rules() == []


def test_the_most_particular_template_holds(folder):
    folder.configure(
        'adr-templates:\n  "**/adr": {statuses: [accepted]}\n  ./docs/adr/: {statuses: [proposed]}\n  x: {}'
    )
    folder.write(FIRST, "Status: Draft\n").write("web/adr/0001-x.md", "Status: Draft\n")
    assert [finding.path for finding in folder.check()] == ["web/adr/0001-x.md"]
    assert "the template for x applies to no ADR" in folder.cli().out


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        (
            "required: [a]\n      properties:\n        a: {pattern: '['}",
            '6: "[" is not valid at `properties.a.pattern`',
        ),
        ("required: [a]\n      type: thing", '5: "thing" is not valid at `type`'),
        ("required: 3", "4: 3 is not valid at `required`"),
        ("requried: [a]", "4: `requried` is no keyword of JSON Schema; did you mean `required`?"),
        ("ticket: {pattern: x}", "4: `ticket` is no keyword"),
        ("properties:\n        a:\n          $ref: https://example.invalid/a.json", "6: `$ref` refers to https://"),
        ("$ref: other.json", "4: `$ref` refers to other.json"),
        ("$schema: https://example.invalid/meta", "4: `$schema` refers to"),
        ("properties: {a: {$ref: '#/$defs/gone'}}", "4: `$ref` leads to no schema"),
        ("$ref: '#'", "4: `$ref` leads to no schema, or round in a circle"),
    ],
)
def test_a_bad_schema_is_a_config_error_with_its_line(healthy, schema, said):
    ran = held_to(healthy, "fields", "\n      " + schema).cli()
    assert (ran.status, f".magi-lint.yaml:{said}" in ran.err) == (2, True), ran.err


def test_a_template_in_pyproject(folder):
    table = '[tool.magi-lint.adr-templates."docs/adr".fields]\n"$schema" = "http://json-schema.org/draft-07/schema#"\n'
    folder.write(FIRST, "# T\n").write("pyproject.toml", table + 'required = ["by"]\n')
    assert folder.rules() == ["adr/invalid-field"]
    assert "pyproject.toml:4: " in folder.append("pyproject.toml", "minProperties = -1\n").cli().err


@pytest.mark.parametrize(
    ("required", "heading", "is_met"),
    [
        ("Decision", "Decision Outcome", True),
        ("Decision", "Decision: drivers get a locker", True),
        ("Decision", "Decision Drivers", False),
        ("Decision", "2. Decision drivers (optional)", False),
        ("Decision Drivers", "Decision drivers (optional)", True),
        ("Decision Driver", "Decision Drivers", True),
        ("決定", "決定内容", True),
        ("決定", "決定要因", False),
        ("決定要因", "決定要因", True),
        ("Entscheidung", "Entscheidungstreiber", False),
        ("决策", "决策驱动因素", False),
        ("결정", "결정 요인", False),
    ],
)
def test_a_section_about_the_decision_is_not_the_decision(folder, required, heading, is_met):
    held_to(folder, "sections", f"[{required}]").write(FIRST, f"# T\n\n## {heading}\n\nText.\n")
    assert folder.rules() == ["adr/missing-section"] * (not is_met)
