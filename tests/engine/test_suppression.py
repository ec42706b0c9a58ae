import json

import pytest

from tests.support import ADR, CONFIRMED, DEBATE, LOG, METRICS, NEW_LOG, PHASE, SYNTHESIS, TABLE, log, metrics_line

BASELINE = ".magi-lint-baseline.json"
BLANK = TABLE.replace("policy", "")


def waiver(rule, verb="ignore"):
    return f"<!-- magi-lint: {verb} {rule} -- agreed with the user -->"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("| Atom", waiver("atoms/empty-state") + "\n| Atom", []),
        ("## Decomposition", waiver("atoms") + "\n\n## Decomposition", []),
        ("| survey", f"| {waiver('atoms/empty-state')} survey", []),
        ("Mode:", waiver("atoms/empty-state") + "\nMode:", ["waiver/unused", "atoms/empty-state"]),
        ("Mode:", f"`{waiver('atoms/empty-state', 'ignore-file')}`\n\nMode:", ["atoms/empty-state"]),
        ("Mode:", waiver("atoms/empty-state", "disable") + "\nMode:", ["waiver/invalid", "atoms/empty-state"]),
    ],
)
def test_what_a_waiver_covers(folder, old, new, found):
    assert (
        folder.write(NEW_LOG, log(CONFIRMED, SYNTHESIS, table=BLANK).replace(old, new)).rules(metrics_optional=True)
        == found
    )


def test_every_kind_takes_waivers(healthy):
    healthy.replace(ADR, "Accepted", "Maybe").replace(DEBATE, "Codex: DEFEND", "Codex").replace(
        f"{PHASE}/01-02-PLAN.md", '"01-01"', ""
    )
    for finding in healthy.check():
        healthy.append(finding.path, f"\n{waiver(finding.rule, 'ignore-file')}\n")
    assert healthy.cli("--strict").out.endswith("Let off: 3 waived.\nFound 0 errors and 0 warnings.\n")


def test_unwaivable_rules(healthy):
    healthy.write(NEW_LOG, log(SYNTHESIS, waiver("probe/missing", "ignore-file"))).configure("unwaivable: [probe]")
    assert healthy.rules() == ["probe/missing", "waiver/invalid"]


def test_an_absent_metrics_file_is_never_let_off(healthy):
    healthy.remove(METRICS).append(LOG, waiver("metrics", "ignore-file")).configure("since: {metrics: 2030-01-01}")
    assert "cannot hold metrics/file-missing" in healthy.cli("baseline").err
    assert healthy.rules() == ["metrics/file-missing"]


def test_a_waiver_is_not_unused_when_its_rule_could_not_run(healthy):
    healthy.append(LOG, waiver("metrics/probe-unlogged", "ignore-file"))
    assert (healthy.rules(ignore=["metrics"]), healthy.remove(METRICS).rules(metrics_optional=True)) == ([], [])


@pytest.mark.parametrize(
    ("since", "found"), [("probe: 2026-05-12", []), ("probe/missing: 2026-05-11", ["probe/missing"])]
)
def test_since(folder, since, found):
    assert folder.write(NEW_LOG, log(SYNTHESIS)).configure(f"since:\n  {since}").rules() == found


def test_since_spares_no_clash_with_a_new_record(healthy):
    healthy.write("docs/adr/0001-a.md", "Date: 2026-06-01\nStatus: Accepted\n").configure("since: {adr: 2026-05-01}")
    assert healthy.rules(select=["adr"]) == ["adr/duplicate-number"]


@pytest.fixture
def baselined(healthy):
    healthy.write(NEW_LOG, log(CONFIRMED, SYNTHESIS, table=BLANK))
    assert healthy.cli("baseline").status == 0
    return healthy


def test_the_baseline_is_small_sorted_and_counted(baselined):
    assert baselined.read(BASELINE).splitlines()[3:5] == [
        f'    {{"path": "{NEW_LOG}", "rule": "atoms/empty-state", "subject": "A1 writes"}},',
        f'    {{"path": "{NEW_LOG}", "rule": "metrics/probe-unlogged", "subject": "probe 1 (confirmed)"}}',
    ]
    assert "Let off: 2 baselined." in baselined.cli("--strict").out
    assert len(baselined.rules(baseline=False)) == 2


def test_it_survives_moved_lines_and_hides_no_second_fault(baselined):
    assert baselined.replace(NEW_LOG, "Mode:", "A note.\n\nMode:").rules() == []
    assert [finding.message for finding in baselined.replace(NEW_LOG, "survey", "").check()] == [
        "A1 does not say what it reads"
    ]


def test_a_stale_entry_is_reported_and_pruning_adds_nothing(baselined):
    baselined.append(METRICS, metrics_line()).replace(NEW_LOG, "survey", "")
    assert [(finding.rule, finding.line) for finding in baselined.check()] == [
        ("baseline/stale", 5),
        ("atoms/empty-state", 9),
    ]
    baselined.cli("baseline", "--prune")
    assert baselined.rules() == ["atoms/empty-state"]


def test_entries_that_could_not_be_judged_are_kept(baselined):
    assert baselined.remove(METRICS).rules(metrics_optional=True) == []
    baselined.cli("baseline", "--metrics-optional")
    assert len(json.loads(baselined.read(BASELINE))["entries"]) == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "not JSON"),
        ('{"version": 1}', "`entries` is missing"),
        ('{"version": 2, "entries": []}', "upgrade"),
        ('{"version": 1, "entries": [3]}', "must be an object"),
    ],
)
def test_a_corrupt_baseline_is_exit_2(healthy, text, said):
    ran = healthy.write(BASELINE, text).cli()
    assert (ran.status, said in ran.err) == (2, True)
    assert (healthy.cli("baseline").status, healthy.cli().status) == (0, 0)
