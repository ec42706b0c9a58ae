"""Builders for a folder of plans."""

import magi_lint

PHASE = ".planning/phases/01-kiln"
ROADMAP = ".planning/ROADMAP.md"


def path_of(number, word="PLAN", where=PHASE):
    return f"{where}/01-{number:02}-{word}.md"


def write(folder, *plans, where=PHASE, finished=()):
    for number, text in enumerate(plans, 1):
        folder.write(path_of(number, where=where), text)
    for number in finished:
        folder.write(path_of(number, "SUMMARY", where), "Done.\n")
    return folder


def marked(finding):
    """The rule, the line, and the text that is underlined."""
    return finding.rule, finding.line, finding.source[finding.column - 1 : finding.end_column - 1]


def gaps(folder, *paths):
    return {gap.reason: gap for gap in magi_lint.run(folder.path, paths).summary.not_checked}
