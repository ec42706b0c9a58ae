"""Rules that hold a team to its own template."""

from magi_lint.base.folding import fold
from magi_lint.base.language import listing, say
from magi_lint.base.paths import matches_any
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.conformance import breaches
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.text import key

RULES = RuleSet()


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
    return any(_is_named(fold(heading), keys, in_full=heading in adr.side_headings) for heading in adr.headings)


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
        for breach in breaches(project, adr):
            yield Fault(adr.path, breach.place, breach.message, help, breach.field, pending=breach.is_absence)
    for place in project.config.adr_templates:
        if not any(matches_any(path, [place]) for path in project.derive(Shelf).named):
            message = say("the template for {place} applies to no ADR", place=place)
            yield NotChecked("not-configured", 1, message)
