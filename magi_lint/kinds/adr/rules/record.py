"""Rules on one ADR by itself."""

from magi_lint.base.language import say, shorten
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet, placeholder_faults
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.shelf import Shelf

RULES = RuleSet()


@RULES.add("adr/invalid-front-matter", "error")
def invalid_front_matter(project: Project) -> Faults:
    """The front matter is not YAML or TOML, or has a key twice.

    Site generators and other tools then fail, or read none of it. The rest of the record is still checked.

    Bad:
        ---
        title: Sessions: where to keep them
        ---

    Good:
        ---
        title: "Sessions: where to keep them"
        ---
    """
    for adr in project.of(Adr):
        if problem := adr.front_matter_problem:
            message = say("the front matter is not valid {language}", language=adr.front_matter_language)
            yield Fault(adr.path, problem.place, message, problem.text)


@RULES.add("adr/invalid-date", "error")
def invalid_date(project: Project) -> Faults:
    """The record's date does not exist.

    Records are ordered by their dates, and so are `since` and `log/retired-adr`.

    Bad:
        Date: 2026-04-31

    Good:
        Date: 2026-04-30
    """
    for adr in project.of(Adr):
        if stated := adr.impossible_date:
            message = say("the date {date} does not exist", date=shorten(stated.text))
            yield Fault(adr.path, stated.place, message, say("write the day of the decision as YYYY-MM-DD"))


@RULES.add("adr/placeholder", "warning")
def placeholder(project: Project) -> Faults:
    """Template text was left in the title, status or date, or a `[fill in: ...]` mark anywhere.

    The record looks complete and is not.

    Bad:
        Date: YYYY-MM-DD

    Good:
        Date: 2026-04-30
    """
    for adr in project.of(Adr):
        yield from placeholder_faults(adr.path, adr.placeholders)


@RULES.add("adr/accepted-edited", "off", needs_change=True)
def accepted_edited(project: Project) -> Faults:
    """The change under check rewrites the decision of an accepted record.

    Others have acted on the old words. Adding paragraphs, wrapping lines and mending links are allowed.

    Bad:
        --- docs/adr/0001-sample.md (before)
        Status: Accepted

        ## Decision

        Keep sessions for a day.
        --- docs/adr/0001-sample.md
        Status: Accepted

        ## Decision

        Keep sessions for a week.

    Good:
        --- docs/adr/0001-sample.md (before)
        Status: Accepted

        ## Decision

        Keep sessions for a day.
        --- docs/adr/0001-sample.md
        Status: Deprecated

        ## Decision

        Keep sessions for a day.
    """
    if (change := project.change) is None:
        return
    adrs = project.derive(Shelf).adrs
    edited = {
        found.old_path: adrs[found.path] for found in change.differences if found.status in "MR" and found.path in adrs
    }
    for path, reading in project.earlier("adr", list(edited)).items():
        old, new = reading.record, edited[path]
        if old and old.state == "accepted" and not set(old.decision) <= set(new.decision):
            message = say("this change rewrites the decision of an accepted record")
            yield Fault(
                new.path,
                new.decision_line or new.title_line,
                message,
                say("restore it, and supersede the record: `magi-lint new adr --supersedes`"),
            )
