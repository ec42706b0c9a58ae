"""Rules on one ADR: its front matter, date and placeholders, the team's template, and changes to it."""

from magi_lint.base.folding import fold
from magi_lint.base.language import listing, say, shorten
from magi_lint.base.paths import matches_any
from magi_lint.base.pattern import pattern
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet, placeholder_faults
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.conformance import violations
from magi_lint.kinds.adr.lifecycle import accepted_before, rewritten_decisions
from magi_lint.kinds.adr.model import Adr
from magi_lint.markup.text import key

RULES = RuleSet()
_LONG_YEAR = pattern(r"\d{5}\D")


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
    for adrs in project.derive(AdrCollection).by_folder.values():
        long_years = [adr for adr in adrs if adr.impossible_date and _LONG_YEAR.match(adr.impossible_date.text)]
        # Where years of five digits are the rule, the team counts them in another calendar.
        is_own_calendar = len(long_years) > max(sum(adr.stated_date is not None for adr in adrs), 1)
        for adr in adrs:
            if (stated := adr.impossible_date) and not (is_own_calendar and adr in long_years):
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


@RULES.add("adr/accepted-edited", "warning", needs_change=True, loosens_guard=True)
def accepted_edited(project: Project) -> Faults:
    """The change under check rewrites the decision of an accepted record.

    Others have acted on the old words. Adding paragraphs, wrapping lines, mending links, paths and checks, and
    following a renumbered record are allowed.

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
    for adr in rewritten_decisions(project):
        yield Fault(
            adr.path,
            adr.decision_lines.first if adr.decision_lines else adr.title_line,
            say("this change rewrites the decision of an accepted record"),
            say("restore it, and supersede the record: `magi-lint new adr --supersedes`"),
        )


@RULES.add("adr/deleted", "warning", needs_change=True, loosens_guard=True)
def deleted(project: Project) -> Faults:
    """The change under check deletes an accepted record.

    The reasons for a decision are lost with it, and nobody learns that it no longer holds. A rename is no deletion.

    Bad:
        --- docs/adr/0001-sample.md (before)
        Status: Accepted

    Good:
        --- docs/adr/0001-sample.md (before)
        Status: Accepted
        --- docs/adr/0001-sample.md
        Status: Deprecated
    """
    for old, new in project.derive(accepted_before):
        if new is None:
            message = say("this change deletes an accepted record")
            yield Fault(old.path, 1, message, say("restore it, and mark it as deprecated or superseded"))


@RULES.add("adr/missing-section", "off")
def missing_section(project: Project) -> Faults:
    """A section that the config requires is absent.

    For teams that have agreed on a template. `sections` under `adr-templates` lists the headings for a folder and
    turns the rule on there; `required-sections` lists them for all. `Context|背景` takes either.

    Bad:
        ## Decision
        --- .magi-lint.yaml
        required-sections: [Decision, Consequences]

    Good:
        ## Decision

        ## Consequences
        --- .magi-lint.yaml
        required-sections: [Decision, Consequences]
    """
    config = project.config
    if not (config.required_sections or any(template.sections for template in config.adr_templates.values())):
        yield NotChecked(
            "not-configured", 1, say("adr/missing-section is on, but the config has no `required-sections`")
        )
    for adr in project.of(Adr):
        template = config.template_for(adr.path)
        required = template.sections if template and template.sections else config.required_sections
        if lacking := [names for names in required if not _has_section(adr, names)]:
            message = say("the record has no section {names}", names=listing(lacking))
            yield Fault(adr.path, adr.title_line, message, say("add the section"), " ".join(lacking), pending=True)


def _has_section(adr: Adr, names: str) -> bool:
    keys = tuple(fold(key(name)) for name in names.split("|") if name.strip())
    return any(
        _is_named(fold(heading), keys, in_full=heading in adr.decision_like_headings) for heading in adr.headings
    )


def _is_named(heading: str, keys: tuple[str, ...], *, in_full: bool) -> bool:
    return heading in keys or heading.removesuffix("s") in keys if in_full else heading.startswith(keys)


@RULES.add("adr/invalid-field", "error")
def invalid_field(project: Project) -> Faults:
    """A field breaks the team's own template.

    Under `adr-templates` in the config, `statuses` lists the statuses that a folder allows, and `fields` is a JSON
    Schema over the fields, however a record writes them.

    Bad:
        Ticket: twelve
        --- .magi-lint.yaml
        adr-templates:
          docs/adr:
            fields:
              properties: {ticket: {pattern: "^OPS-[0-9]+$"}}

    Good:
        Ticket: OPS-12
        --- .magi-lint.yaml
        adr-templates:
          docs/adr:
            fields:
              properties: {ticket: {pattern: "^OPS-[0-9]+$"}}
    """
    help = say("correct the field, or the template under `adr-templates` in the config")
    for adr in project.of(Adr):
        for violation in violations(project, adr):
            yield Fault(
                adr.path, violation.place, violation.message, help, violation.field, pending=violation.is_missing_field
            )
    for place in project.config.adr_templates:
        if not any(matches_any(path, [place]) for path in project.derive(AdrCollection).named):
            message = say("the template for {place} applies to no ADR", place=place)
            yield NotChecked("not-configured", 1, message)
