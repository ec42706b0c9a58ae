"""An audit as text and as JSON."""

from magi_lint.base.language import say
from magi_lint.kinds.across.audit import Audit, Declared
from magi_lint.report.safety import inert, json_text


def as_json(audit: Audit) -> str:
    return json_text(
        {
            "version": 1,
            **audit._asdict(),
            "declared": [item._asdict() for item in audit.declared],
            "never_made": [item._asdict() for item in audit.never_made],
            "prose": [{"text": item.path, "by": item.by, "line": item.line} for item in audit.prose],
        }
    )


def as_text(audit: Audit) -> str:
    groups = {
        say("Written, and not declared"): audit.undeclared,
        say("Declared, and never written"): list(map(_declared, audit.never_made)),
        say("Prose, which could not be compared"): list(map(_declared, audit.prose)),
        say("Records and bookkeeping, which need no declaration"): audit.exempt,
    }
    lines = [
        say(
            "{record} against {range} (commits: {commits}, declared paths: {paths})",
            record=audit.record,
            range=audit.revisions,
            commits=audit.commits,
            paths=len(audit.declared),
        )
    ]
    for title, items in groups.items():
        lines += [f"{title}: {len(items)}", *(f"  {item}" for item in items)]
    return "".join(inert(line) + "\n" for line in lines)


def _declared(item: Declared) -> str:
    return say("{path} ({by}, line {line})", path=item.path, by=item.by, line=item.line)


FORMATS = {"text": as_text, "json": as_json}
