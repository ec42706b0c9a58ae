"""Four ADRs with every kind of relation, and code that they bear on."""

from tests.support import ADR, CONFIRMED, LOG, METRICS, NEW_LOG, SYNTHESIS, log, metrics_line

SPLIT = f"""---
governs: [src/db/]
---
# 2. Split the database

- Status: accepted
- Supersedes: ADR-1
- Deliberation: `{LOG}`

## Context

See [the cache](0004-cache.md), and `{NEW_LOG}`.
"""


def with_related_adrs(repo):
    repo.replace(ADR, "Accepted", "Superseded by ADR-2").write("docs/adr/0002-split.md", SPLIT)
    repo.write("docs/adr/0003-archive.md", "# 3. Archive old bookings\n\n## Status\n\nAccepted. Amends ADR-2.\n")
    repo.write(
        "docs/adr/0004-cache.md",
        "# 4. Cache the calendar\n\n## Status\n\nProposed\n\nExtends ADR-3\n\n## Context\n\nSee [it](0002-split.md).\n",
    )
    repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).append(METRICS, metrics_line())
    return repo.write("src/db/pool.py", "SIZE = 4\n").write("src/app.py", "import db\n# ADR-0002\n").commit()
