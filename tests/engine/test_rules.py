from tests.support import ADR, NEW_LOG, SYNTHESIS, log


def said(folder, **options):
    return [(finding.rule, finding.line, finding.message) for finding in folder.check(**options)]


def test_unreadable(healthy):
    assert said(healthy.write(NEW_LOG, "Mode: AoT\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n")) == [
        ("file/unreadable", 2, "this file cannot be read: it has an unresolved merge conflict")
    ]


def test_an_invalid_waiver(healthy):
    healthy.replace(ADR, "\n\n", "\n\n<!-- magi-lint: ignore adr/broken-link -->\n\n")
    assert said(healthy)[0] == ("waiver/invalid", 3, "the waiver gives no reason")


def test_an_unused_waiver(healthy):
    healthy.replace(ADR, "\n\n", "\n\n<!-- magi-lint: ignore adr/broken-link -- moved away -->\n\n")
    assert said(healthy)[0] == ("waiver/unused", 3, "this waiver of adr/broken-link silences nothing")


def test_a_stale_baseline_entry(healthy):
    healthy.write(NEW_LOG, log(SYNTHESIS)).cli("baseline")
    assert said(healthy.remove(NEW_LOG)) == [
        ("baseline/stale", 4, f"the entry for probe/missing in {NEW_LOG} no longer matches a fault")
    ]


def test_the_commit_that_renames_a_baselined_log_is_the_one_that_fails(repo):
    repo.write(NEW_LOG, log(SYNTHESIS)).cli("baseline")
    repo.commit().git("mv", NEW_LOG, NEW_LOG.replace("parking", "bicycles"))
    stale, fault = repo.check(staged=True)
    assert (stale.rule, fault.rule, fault.severity) == ("baseline/stale", "probe/missing", "error")
    assert "check --fix" in stale.help
