"""Mending what is mechanical."""

from magi_lint.core.finding import Report
from magi_lint.engine.fixing import Mended, mend
from magi_lint.repository.disk import DiskTree
from magi_lint.repository.writing import inside, write_atomically


def mendings(report: Report) -> list[Mended]:
    return list(mend(DiskTree(report.root, None), (fix for finding in report.findings for fix in finding.fixes)))


def fix(report: Report) -> list[Mended]:
    mended = mendings(report)
    for file in mended:
        write_atomically(inside(report.root, file.path), file.after)
    return mended
