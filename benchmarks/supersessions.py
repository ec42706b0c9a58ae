"""How often `search` for a successor's title has the record that it superseded among the first five.

Usage: python benchmarks/supersessions.py REPOSITORY...
"""

import sys
from collections import Counter
from collections.abc import Iterator

from magi_lint.commands.projects import open_project
from magi_lint.core.project import Project
from magi_lint.decisions.entries import decision_in
from magi_lint.decisions.search import search_decisions
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.collection import AdrCollection

PLACES = 5


def outcomes(project: Project) -> Iterator[str]:
    """For every supersession that an ADR declares, in effect or only proposed, the counts that it adds to."""
    for old, new in project.derive(AdrCollection).claims:
        yield "supersessions"
        title = decision_in(project, new).title
        for name, by_own_words in (("found", False), ("found by their own words", True)):
            results, _ = search_decisions(project, title, None, PLACES, by_own_words=by_own_words)
            if any(result.path == old for result in results):
                yield name


if __name__ == "__main__":
    total: Counter[str] = Counter()
    for root in sys.argv[1:]:
        with open_project(Options(root)) as project:
            counts = Counter(outcomes(project))
        total += counts
        print(root, dict(counts))
    print("In all", dict(total))
