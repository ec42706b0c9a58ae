"""ref/broken-by-change, ref/missing-record and ref/retired-record, with real git."""

import pytest

import magi_lint
from tests.code.records import FOUR, ONE, THREE, TWO, adr, gaps, places, refs, underlined
from tests.support import DEBATE, LOG, plan

CODE = "src/jobs.py"
BROKEN, MISSING, RETIRED = "broken-by-change", "missing-record", "retired-record"


def supersede(folder):
    folder.write(TWO, adr(2, status="Superseded by ADR-0003"))
    return folder.write(THREE, adr(3, status="Accepted. Supersedes ADR-0002."))


def test_the_commit_that_removes_a_cited_record_fails_and_the_next_does_not(adrs):
    adrs.write(CODE, f"# By ADR-0002.\n# See {TWO}\n").commit().remove(TWO).stage()
    by_number, by_path = refs(adrs, staged=True)
    assert (by_number.rule, by_number.severity, by_number.path) == ("ref/broken-by-change", "error", CODE)
    assert by_number.message == f"this change removes {TWO}, which is cited here as ADR-0002"
    assert (by_number.line, by_number.column, by_number.end_column) == (1, 6, 14)
    assert (by_path.line, by_path.message) == (2, f"this change removes {TWO}, which is cited here")
    assert adrs.cli("check", "--hook").status == 1

    adrs.commit().write("other.txt", "x").stage()
    ran = adrs.cli("check", "--hook")
    assert (ran.status, "missing-record" in ran.text) == (0, False)
    assert gaps(magi_lint.run(adrs.path, staged=True)).keys() <= {"no-change"}
    assert [(it.rule, it.message) for it in refs(adrs)] == [
        ("ref/missing-record", f"there is no record ADR-0002; {TWO} was removed"),
        ("ref/missing-record", f"there is no record {TWO}; it was removed"),
    ]


def test_a_rename_breaks_the_path_alone_and_fix_follows_it(adrs):
    new = "docs/adr/0002-one-queue.md"
    adrs.write(CODE, f"# ADR-0002\r\n# {TWO}\r\n").commit().git("mv", TWO, new)
    (finding,) = refs(adrs, staged=True)
    assert (finding.line, finding.message) == (2, f"{TWO} is cited here, but this change renames the record to {new}")
    adrs.commit().git("mv", new, new := "docs/adr/0002-the-queue.md")
    assert [it.message for it in refs(adrs.commit())] == [f"there is no record {TWO}; it is now {new}"]
    adrs.cli("check", "--fix")
    assert adrs.read(CODE) == f"# ADR-0002\r\n# {new}\r\n"


def test_renumbering_breaks_the_number_once_for_a_link_and_never_for_the_title(adrs):
    adrs.write(TWO, adr(2).replace("# 2.", "# ADR-0002:"))
    adrs.write("README.md", f"[ADR-0002]({TWO})\n\nADR-2\n").commit().git("mv", TWO, "docs/adr/0009-queue.md")
    assert places(adrs, staged=True) == [(BROKEN, "README.md", 1), (BROKEN, "README.md", 3)]


def test_a_number_that_some_record_still_has_is_not_broken(adrs):
    adrs.write("docs/adr/0002-twin.md", adr(2, "Another.")).write(CODE, "# ADR-2, ADR-3\n").commit().remove(TWO)
    adrs.write("docs/adr/archive/0003-cache.md", adrs.read(THREE)).remove(THREE).stage()
    assert places(adrs, staged=True) == []


def test_a_package_loses_its_own_number_though_the_root_has_it(adrs):
    own = "packages/api/docs/adr/0002-rest.md"
    adrs.write(own, adr(2, "Rest.")).write("packages/api/a.py", "# ADR-2\n").write(CODE, "# ADR-2\n").commit()
    assert places(adrs.remove(own).stage(), staged=True) == [(BROKEN, "packages/api/a.py", 1)]


def test_a_row_of_an_index_is_one_finding(adrs):
    rows = "".join(f"| [ADR-{n}]({path[9:]}) | Accepted |\n" for n, path in enumerate((ONE, TWO, THREE), 1))
    adrs.write("docs/adr/README.md", f"| ADR | Status |\n|---|---|\n{rows}\nStart with ADR-2.\n").commit()
    found = [(it.rule, it.line) for it in adrs.remove(TWO).stage().check(staged=True) if "README" in it.path]
    assert found == [("ref/broken-by-change", 4), ("ref/broken-by-change", 7)]
    later = [(it.rule, it.line) for it in adrs.commit().check() if "README" in it.path]
    assert later == [("adr/index-stale", 4), ("ref/missing-record", 7)]


def test_a_bare_name_among_the_adrs_needs_a_link_or_a_number_in_use(adrs):
    adrs.write(
        "docs/adr/notes.md", "`0068-01-PLAN.md`\n[Next](0069-next.md)\n`0002-jobs.md`\n`2026-05-17-plan.md`\n"
    ).commit()
    assert [line for _, _, line in places(adrs)] == [2, 3]


def test_a_year_is_no_number(adrs):
    adrs.write(CODE, "# The ADR 2024 review\n# ADR 2\n# ADR 24\n").stage()
    assert places(adrs, staged=True) == [(MISSING, CODE, 3)]


def test_removing_every_record_still_fails(adrs):
    adrs.write(CODE, "# ADR-2\n").commit().remove(ONE).remove(TWO).remove(THREE).stage()
    assert adrs.cli("check", "--hook").status == 1


@pytest.mark.parametrize("record", [LOG, DEBATE])
def test_records_of_other_kinds(repo, record):
    repo.write("docs/spec.md", f"根拠: `{record}`\n").commit().remove(record).stage()
    assert (BROKEN, "docs/spec.md", 1) in places(repo, staged=True)


@pytest.mark.parametrize("line", ["ADR-0002 was removed in March.", "ADR-0002 は削除済み。", "For example, ADR-2"])
def test_no_word_excuses_a_citation(adrs, line):
    adrs.write("notes.md", line).commit().remove(TWO).stage()
    assert places(adrs, staged=True) == [(BROKEN, "notes.md", 1)]


def test_a_line_that_the_change_writes_is_no_error(adrs):
    adrs.write("notes.md", "ADR-0002 is withdrawn.").remove(TWO).stage()
    assert places(adrs, staged=True) == [(MISSING, "notes.md", 1)]


def test_a_name_in_code_is_not_broken(adrs):
    adrs.write(CODE, 'RULE = "ADR002"\nraise Error("see ADR-2")\n').commit().remove(TWO).stage()
    assert places(adrs, staged=True) == [(BROKEN, CODE, 2)]


def test_only_living_files_count(adrs):
    for path in ("CHANGELOG.md", "tests/test_a.py", "vendor/a.go", "old/a.py", "docs/adr/template.md"):
        adrs.write(path, f"# ADR-2 {TWO}\n")
    adrs.configure("exclude: [old]").commit().remove(TWO).stage()
    assert places(adrs, base="HEAD") == []


def test_each_view_judges_its_own_content(adrs):
    adrs.write(CODE, "# ADR-2\n").commit().git("switch", "-qc", "topic")
    adrs.remove(TWO).stage().write(CODE, "# none\n")
    assert places(adrs, staged=True) == [(BROKEN, CODE, 1)]
    assert places(adrs, base="main") == []
    adrs.git("commit", "-qm", "remove")
    adrs.commit()
    pushed = adrs.run("magi-lint", "check", "--hook", PRE_COMMIT_FROM_REF="main", PRE_COMMIT_TO_REF="HEAD~")
    assert (pushed.status, "ref/broken-by-change" in pushed.out) == (1, True)


def test_what_an_adr_rule_reports_is_not_reported_again(adrs):
    adrs.write(ONE, adr(1, "See [ADR-0002](0002-queue.md).", status="Superseded by ADR-0002")).commit()
    assert set(adrs.remove(TWO).stage().rules(staged=True)) == {"adr/deleted", "adr/unknown-record"}
    assert places(adrs.commit()) == []


def test_a_path_with_an_old_slug(adrs):
    (finding,) = refs(adrs.write(CODE, "# 詳細は docs/adr/0002-first.md を参照\n").commit())
    assert (finding.rule, finding.severity, finding.line) == ("ref/missing-record", "warning", 1)
    assert (finding.message, finding.help) == ("there is no record docs/adr/0002-first.md", f"did you mean {TWO}?")
    assert underlined(finding) == "docs/adr/0002-first.md"


@pytest.mark.parametrize(
    "text",
    [
        "ADR-0031",
        "other/adr/0009-x.md and docs/artifacts/2026-03-02-magi-x.md",
        "docs/adr/0009-title.md",
        "```\ndocs/adr/0009-cache.md\n```",
    ],
)
def test_a_pattern_alone_proves_nothing(adrs, text):
    assert places(adrs.write("README.md", text).commit()) == []


def test_an_abandoned_numbering_is_no_fault(adrs):
    for day, path in enumerate((ONE, TWO, THREE), 1):
        adrs.git("mv", path, f"docs/adr/2026030{day}-choice.md")
    assert places(adrs.write(CODE, "# ADR-2\n").commit().append(CODE, "# ADR-7\n"), base="HEAD") == []


def test_an_unknown_number_counts_on_an_added_line_alone(adrs):
    adrs.write(CODE, "# ADR-0031\n").commit().write(CODE, "x = 1\n  # ADR-0031\n# ADR-0001/0032\n").stage()
    (finding,) = refs(adrs, staged=True)
    assert (finding.line, finding.message, underlined(finding)) == (3, "there is no record ADR-0032", "0032")
    adrs.commit().git("mv", CODE, "jobs.py")
    assert places(adrs, staged=True) == []


def test_the_first_commit(folder):
    folder.init().write(ONE, adr(1)).write(CODE, "# ADR-7\n").stage()
    assert places(folder, staged=True) == [(MISSING, CODE, 1)]


def test_a_merge_adds_no_line_of_the_other_branch(adrs):
    adrs.git("switch", "-qc", "topic")
    adrs.write(CODE, "# ADR-0031\n").commit().git("switch", "-q", "main")
    adrs.write("other.txt", "x").commit().git("merge", "--no-commit", "topic")
    assert places(adrs.append(CODE, "# ADR-0032\n").stage(), staged=True) == [(MISSING, CODE, 2)]


def test_a_new_line_cites_a_retired_adr(adrs):
    supersede(adrs).write(CODE, "# old, ADR-0002\n").commit()
    adrs.append(CODE, "# By ADR-0002.\n# ADR-0002, now ADR-0003\n").stage()
    (finding,) = refs(adrs, staged=True)
    assert (finding.rule, finding.line, underlined(finding)) == ("ref/retired-record", 2, "ADR-0002")
    assert finding.message == "this line cites ADR-0002, which is superseded by 0003-cache"
    assert places(adrs.commit(), staged=True) == []


def test_an_accepted_successors_word_retires_a_record_and_a_proposed_ones_does_not(adrs):
    adrs.write(THREE, adr(3, status="Proposed. Supersedes ADR-0002.")).commit().write(CODE, "# ADR-2\n").stage()
    assert places(adrs, staged=True) == []
    (finding,) = refs(adrs.replace(THREE, "Proposed", "Accepted").stage(), staged=True)
    assert finding.message == (
        "this line cites ADR-2, which is superseded according to 0003-cache, though its own status does not say so"
    )


def test_a_new_line_cites_a_rejected_adr(adrs):
    adrs.write(TWO, adr(2, status="Rejected")).commit()
    adrs.write(CODE, '# By ADR-2\n# By Cosmos ADR-2\nRULE = "ADR-2"\n').stage()
    assert [it.message for it in refs(adrs, staged=True)] == ["this line cites ADR-2, which was rejected"]


def test_a_retirement_is_one_finding_that_lists_the_files(adrs):
    adrs.write(CODE, "# ADR-2\n").write("README.md", f"\n{TWO}\n").write("tests/test_a.py", "# ADR-2\n")
    adrs.write("kept.py", "# ADR-2  magi-lint: ignore ref/retired-record -- the pattern is still that one\n").commit()
    (finding,) = refs(supersede(adrs).stage(), staged=True)
    assert (finding.rule, finding.path, finding.line) == ("ref/retired-record", TWO, 5)
    assert finding.message == f"this change retires this record, which 2 files cite: README.md, {CODE}"
    assert [(it.path, it.line) for it in finding.related] == [("README.md", 2), (CODE, 1)]
    assert places(adrs.commit().append(TWO, "\nA note.\n").append(THREE, "\nA note.\n").stage(), staged=True) == []


@pytest.mark.parametrize(
    ("status", "fate"), [("Deprecated", "is deprecated"), ("Superseded, as the vendor left", "is superseded")]
)
def test_a_retired_adr_with_no_successor(adrs, status, fate):
    adrs.write(TWO, adr(2, status=status)).commit().write(CODE, f"# ADR-2, in {TWO}\n").stage()
    (finding,) = refs(adrs, staged=True)
    assert finding.message == f"this line cites ADR-2, which {fate}"
    assert finding.help == "cite a decision that holds; to keep this citation, waive the rule on its line"


def test_the_advice_names_the_end_of_a_chain_and_that_may_stand_beside_the_old_record(adrs):
    supersede(adrs).write(THREE, adr(3, status="Superseded by ADR-0004")).write(FOUR, adr(4)).commit()
    (finding,) = refs(adrs.write(CODE, "# ADR-2\n# ADR-2, ADR-4\n").stage(), staged=True)
    assert (finding.line, finding.help) == (1, f"cite {FOUR} in its place, or beside it")


def test_an_adr_in_force_is_held_to_what_it_cites_but_not_an_index_or_a_retired_one(adrs):
    supersede(adrs).commit().write("docs/adr/README.md", f"- [Queue]({TWO[9:]})\n")
    adrs.append(ONE, "\nAs in ADR-2.\n").write(FOUR, adr(4, "As in ADR-2.", status="Rejected")).stage()
    assert places(adrs, staged=True) == [(RETIRED, ONE, 11)]


def test_the_hook_shows_a_retirement_that_only_the_successor_states(adrs):
    adrs.write(TWO, "# Queue\n").write(CODE, "# ADR-2\n\n\n# ADR-1  magi-lint: ignore ref -- as before\n")
    adrs.append(ONE, "\n<!-- magi-lint: ignore ref/retired-record -- the same queue -->\nAs in ADR-2.\n").commit()
    adrs.write(FOUR, adr(4, status="Accepted. Supersedes ADR-0002.")).stage()
    (finding,) = refs(adrs, staged=True)
    assert (finding.path, finding.line, finding.help) == (TWO, 1, f"cite {FOUR} in its place, or beside it")
    assert finding.message == f"this change retires this record, which 1 file cites: {CODE}"
    assert "ref/retired-record" in adrs.cli("check", "--hook").out


def test_a_new_number_of_a_series_with_its_own_prefix_must_be_written_as_the_series_is(folder):
    folder.write("docs/adr/RFC-001-store.md", adr(1)).init().commit()
    folder.write(CODE, "# RFC-009\n# RFC-7231\n# RFC-793\n# RFC-0009\n").stage()
    assert places(folder, staged=True) == [(MISSING, CODE, 1)]


def test_a_waiver_may_follow_a_code_span_and_its_reason_may_hold_dashes(adrs):
    adrs.write(CODE, "`docs/adr/0009-next.md` magi-lint: ignore ref -- -- lands next\n").commit()
    assert adrs.rules() == []


def test_a_proposed_successor_names_what_it_replaces(adrs):
    adrs.write(TWO, adr(2, status="Deprecated")).commit()
    assert places(adrs.write(FOUR, adr(4, status="Proposed. Supersedes ADR-0002.")).stage(), staged=True) == []


@pytest.mark.parametrize(
    "text",
    [
        "# magi-lint: ignore ref/missing-record -- lands next\n# docs/adr/0009-next.md\n",
        "/* docs/adr/0009-next.md  magi-lint: ignore ref -- lands next */\n",
        "<!-- magi-lint: ignore-file ref/missing-record -- lands next -->\n\n\ndocs/adr/0009-next.md\n",
    ],
)
def test_a_waiver_in_any_file(adrs, text):
    report = magi_lint.run(adrs.write(CODE, text).commit().path)
    assert (report.findings, report.summary.waived, report.let_off[0].reason) == ([], 1, "lands next")


@pytest.mark.parametrize(
    ("waiver", "rules"),
    [
        ("# magi-lint: ignore ref/missing-record\n", ["waiver/invalid", "ref/missing-record"]),
        ("<!-- magi-lint: ignore ref/missing-record -->\n", ["waiver/invalid", "ref/missing-record"]),
        ("# magi-lint: ignore ref/mising-record -- typo\n", ["waiver/invalid", "ref/missing-record"]),
        ("# magi-lint: ignore ref/gone-path -- another rule\n", ["ref/missing-record"]),
        ("# magi-lint: ignore ref/missing-record -- too far\n\n", ["ref/missing-record"]),
        ("Write `magi-lint: ignore ref/missing-record -- why`.\n", ["ref/missing-record"]),
    ],
)
def test_a_waiver_that_silences_nothing(adrs, waiver, rules):
    assert adrs.write(CODE, waiver + "# docs/adr/0009-next.md\n").commit().rules() == rules


def test_a_waiver_in_a_record_is_neither_unused_nor_invalid_twice(adrs):
    text = "<!-- magi-lint: ignore ref/missing-record -- next week -->\nADR-0009 goes further."
    report = magi_lint.run(adrs.write(FOUR, adr(4, text)).stage().path, staged=True)
    assert (report.findings, report.summary.waived) == ([], 1)
    assert adrs.commit().rules() == []
    assert adrs.replace(FOUR, " -- next week", "").rules() == ["waiver/invalid"]


def test_a_hook_shows_what_its_change_involves_and_counts_the_rest(adrs):
    adrs.write(CODE, "# docs/adr/0008-a.md\n").commit().write("new.py", "# docs/adr/0009-b.md\n").stage()
    report = adrs.cli("check", "--hook", "--format", "json").json
    assert [finding["path"] for finding in report["findings"]] == ["new.py"]
    assert [gap["count"] for gap in report["summary"]["not_checked"]] == [1]


def test_a_baselined_finding_stays_let_off_in_a_hook(adrs):
    adrs.write(CODE, "# docs/adr/0008-a.md\n").commit().cli("baseline")
    assert adrs.commit().write("other.txt", "x").stage().cli("check", "--hook") == (0, "", "")


def test_check_on_a_source_file(adrs):
    adrs.write(CODE, "# docs/adr/0008-a.md\n").write("sound.py", "# ADR-1\n").commit()
    adrs.write("untracked.py", "# docs/adr/0009-a.md\n")
    assert places(adrs, CODE) == [(MISSING, CODE, 1)]
    assert places(adrs, "untracked.py") == [(MISSING, "untracked.py", 1)]
    assert adrs.cli("check", "--strict", "sound.py").status == 0


def test_a_project_below_the_top_of_its_repository(folder):
    folder.init().write("app/.magi-lint.yaml", "{}").write(f"app/{ONE}", adr(1)).write(f"app/{TWO}", adr(2))
    folder.write(f"app/{CODE}", f"# ADR-2 {TWO}\n").write("outside.py", "# ADR-2\n").commit()
    folder.git("mv", f"app/{TWO}", "app/docs/adr/0005-queue.md")
    assert [it.path for it in magi_lint.check(folder.path / "app", staged=True, select="ref")] == [CODE]
    (finding,) = magi_lint.check(folder.commit().path / "app", select="ref")
    assert finding.message.endswith("it is now docs/adr/0005-queue.md")


def test_a_doubtful_citation_is_warned_of_when_its_record_goes(adrs):
    adrs.write("a.py", "# rate-limit ADR-0002\n# rate-limit ADR-0001\n# rate-limit ADR-0009\n").commit()
    ran = adrs.remove(TWO).stage().cli("check", "--hook", "--select", "ref", "--format", "json")
    (finding,) = ran.json["findings"]
    assert (ran.status, finding["rule"], finding["line"]) == (0, "ref/missing-record", 1)
    assert "other-projects" in finding["help"]


def test_old_citations_of_one_missing_record_are_one_finding(adrs):
    for name in "abc":
        adrs.write(f"{name}.py", "# ADR-2\n")
    adrs.commit().remove(TWO).commit().write("d.py", "# ADR-2\n")
    assert [(it.path, [other.path for other in it.related]) for it in refs(adrs)] == [
        ("a.py", ["b.py", "c.py"]),
        ("d.py", []),
    ]


def test_a_document_that_is_only_named_after_an_adr_is_no_record(adrs):
    notes = "docs/contributing/CHECKLIST-adr002-steps.md"
    assert places(adrs.write(notes, "Steps.").write("README.md", notes).commit().remove(notes).commit()) == []


def test_a_heading_of_a_one_file_log_is_a_record(adrs):
    entries = "".join(f"## ADR-000{n}: Way {n}\n\nStatus: Accepted\n\n" for n in (3, 4, 5))
    adrs.write(CODE, "# ADR-3\n").commit().write("DECISIONS.md", f"# Decisions\n\n{entries}").remove(THREE)
    assert places(adrs.append(CODE, "# ADR-4\n# ADR-6\n")) == [(MISSING, CODE, 3)]


def test_a_record_without_a_number_is_cited_by_its_path(folder):
    queue, notes = "docs/decisions/one-queue.md", "docs/decisions/howto.md"
    for path in (queue, "docs/decisions/two-regions.md"):
        folder.write(path, adr(1).replace("1. ", ""))
    folder.write(notes, "# How to\n").write(CODE, f"# {queue}\n# {notes}\n").init().commit()
    assert [it for it in places(folder.remove(queue).remove(notes)) if it[0] == BROKEN] == [(BROKEN, CODE, 1)]
    assert (MISSING, CODE, 1) in places(folder.commit())


def test_a_renumbered_record_is_named_and_not_its_translation(adrs):
    translation = TWO.replace(".md", ".ja.md")
    adrs.write(translation, adr(2, "キューを使う。")).write(CODE, "# ADR-2\n").write("a.md", "```\nimport ADR0002\n```")
    adrs.commit()
    for path in (TWO, translation):
        adrs.git("mv", path, path.replace("0002", "0007"))
    (finding,) = refs(adrs)
    assert finding.message.endswith("renames the record to docs/adr/0007-queue.md")


def test_no_fix_is_promised_in_a_file_of_an_unknown_language(adrs):
    adrs.write("CODEOWNERS", f"{TWO} @team\n").commit().git("mv", TWO, "docs/adr/0002-jobs.md")
    assert [(it.help, it.fixes) for it in refs(adrs)] == [("cite the new path", ())]


def test_no_fix_is_promised_for_a_route_in_a_string(adrs):
    adrs.write("sidebars.js", 'x = ["adr/0002-queue"]\n').commit().git("mv", TWO, "docs/adr/0002-jobs.md")
    assert [(it.help, it.fixes) for it in refs(adrs)] == [("cite the new path", ())]


def test_a_path_means_the_record_of_the_nearest_folder(adrs):
    adrs.write(f"svc/{TWO}", adr(2, "Ours.")).write("svc/x/notes.md", f"See {TWO}.").commit()
    assert places(adrs.remove(TWO)) == []


@pytest.mark.parametrize(
    "name",
    ["0004 use one queue.md", "0004-queue (v2).md", "0004-queue[draft].md", "0004-キュー（案）.md", "0004-a&b.md"],
)
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_name_with_a_space_or_a_bracket_is_followed_after_a_plain_rename(adrs, name, is_committed):
    def texts(name):
        return {CODE: f"# See docs/adr/{name} for why.\n", "README.md": f"Read `docs/adr/{name}` first.\n"}

    for path, text in texts(name).items():
        adrs.write(path, text)
    adrs.write(f"docs/adr/{name}", adr(4)).commit().git("mv", f"docs/adr/{name}", FOUR)
    rule = MISSING if is_committed and adrs.commit() else BROKEN
    assert [(it.rule, underlined(it)) for it in refs(adrs)] == [(f"ref/{rule}", f"docs/adr/{name}")] * 2
    adrs.cli("check", "--fix")
    assert {path: adrs.read(path) for path in texts(name)} == texts("0004-jobs.md")


@pytest.mark.parametrize("code", ['TICK = "`"', "END`", "a = `x` + `"])
def test_a_backtick_that_opens_no_code_span_does_not_hide_a_waiver(adrs, code):
    line = f"{code} // docs/adr/0009-next.md magi-lint: ignore ref -- `next` lands soon\n"
    assert magi_lint.run(adrs.write("a.js", line).commit().path).summary.waived == 1


def test_a_name_that_opens_a_sentence_is_no_error_and_a_verb_there_excuses_nothing(adrs):
    lines = ["Kubernetes ADR-2 says how.", "Implements ADR-2 for jobs.", "Because ADR-2 says so."]
    adrs.write("notes.md", "\n".join(lines)).commit().remove(TWO)
    assert places(adrs) == [(MISSING, "notes.md", 1), (BROKEN, "notes.md", 2), (BROKEN, "notes.md", 3)]


@pytest.mark.parametrize(
    "lead",
    [
        *("Violates", "Honours", "Satisfies", "Applying", "Obey", "Check", "Mirrors", "Formalizes", "Pinning"),
        *("Given", "Although", "Without", "Historically", "IMPORTANT", "Rationale", "It's", "Done. Requires"),
        *("Implemented", "Superseded", "Dropped", "Verified"),
    ],
)
def test_an_ordinary_word_that_opens_a_comment_excuses_nothing(adrs, lead):
    adrs.write(CODE, f"# {lead} ADR-2 here.\n").commit().remove(TWO)
    assert places(adrs) == [(BROKEN, CODE, 1)]


@pytest.mark.parametrize(
    "lead", ["as in the Guard", "Billing", "Payments", "Jenkins", "Fastly", "Guard's", "Pines", "Unified", "Linked"]
)
def test_a_name_that_is_like_an_ordinary_word_is_no_error(adrs, lead):
    adrs.write(CODE, f"# {lead} ADR-2 here.\n").commit().remove(TWO)
    assert places(adrs) == [(MISSING, CODE, 1)]


@pytest.mark.parametrize("text", ["Read `docs/adr/0002-messaging.md` first.", "Why: docs/adr/0009-use-kafka.md"])
def test_a_documents_path_to_a_record_that_never_was_is_still_reported_once_committed(adrs, text):
    assert places(adrs.write("README.md", text).commit()) == [(MISSING, "README.md", 1)]


def test_an_archived_plan_is_history_in_gsds_notes_alone(adrs):
    old, new = ".planning/phases/01-a/01-01-PLAN.md", ".planning/milestones/v1-phases/01-a/01-01-PLAN.md"
    adrs.write(old, plan()).write(".planning/debug/menu.md", old).write("README.md", old).commit()
    assert places(adrs.write(new, plan()).remove(old).commit()) == [(MISSING, "README.md", 1)]


def test_a_plan_that_is_yet_to_run_is_told_that_the_plan_it_reads_was_archived(adrs):
    old, new = ".planning/phases/01-a/01-01-PLAN.md", ".planning/milestones/v1-phases/01-a/01-01-PLAN.md"
    waiting = ".planning/phases/02-b/02-01-PLAN.md"
    adrs.write(old, plan()).write(waiting, plan(body=f"Follow {old}.")).commit()
    assert places(adrs.write(new, plan()).remove(old).commit()) == [(MISSING, waiting, 6)]


@pytest.mark.parametrize("log", ["DECISIONS.md", "docs/decisions/all.md"])
def test_taking_a_cited_heading_out_of_a_one_file_log_breaks_the_citation(folder, log):
    first, second = "# Decisions\n\n## ADR-001: Store\n\nOne.\n", "\n## ADR-002: Queue\n\nTwo.\n"
    folder.write(log, first + second).write(CODE, "# ADR-1\n# ADR-2\n").init().commit()
    assert places(folder.write(log, first + second.replace("Queue", "Jobs"))) == []
    assert [(it.line, it.message) for it in refs(folder.write(log, first))] == [
        (2, f"ADR-2 is cited here, but this change takes it out of {log}")
    ]
    assert places(folder.remove(log).stage(), staged=True) == [(BROKEN, CODE, 1), (BROKEN, CODE, 2)]
    assert places(folder.write(ONE, adr(1)).write(TWO, adr(2))) == []


def test_among_several_logs_only_a_citation_beside_the_log_is_surely_of_it(folder):
    folder.write("tasks/a/adr.md", "# A\n\n## ADR-001: Store\n").write("tasks/b/adr.md", "# B\n\n## ADR-002: Queue\n")
    folder.write(CODE, "# ADR-2\n").write("tasks/b/spec.md", "By ADR-2.\n").init().commit().remove("tasks/b/adr.md")
    assert places(folder) == [(MISSING, CODE, 1), (BROKEN, "tasks/b/spec.md", 1)]
