"""ADRs for the tests of the `ref/` rules."""

ONE, TWO, THREE = "docs/adr/0001-store.md", "docs/adr/0002-queue.md", "docs/adr/0003-cache.md"
FOUR = "docs/adr/0004-jobs.md"
#: The line of `decision` in `adr`, when there is no front matter.
DECISION_LINE = 9


def adr(number, decision=None, status="Accepted", front=""):
    decision = decision or " ".join(f"We take way {number}{step}." for step in "abcdef")
    front = f"---\n{front}\n---\n" if front else ""
    return f"{front}# {number}. Choice {number}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


def refs(folder, *paths, **options):
    return [finding for finding in folder.check(*paths, **options) if finding.rule.startswith("ref/")]


def places(folder, *paths, **options):
    return [(it.rule.removeprefix("ref/"), it.path, it.line) for it in refs(folder, *paths, **options)]


def underlined(finding):
    return finding.source[finding.column - 1 : finding.end_column - 1]


def gaps(report):
    return {gap.reason: gap.count for gap in report.summary.not_checked}
