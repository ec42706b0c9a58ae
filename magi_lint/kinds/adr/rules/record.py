"""Rules on one ADR by itself."""

from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.paths import leaves_root
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet, left_in
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import name_of
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.links import Link
from magi_lint.markup.text import key

RULES = RuleSet()


@RULES.add("adr/number-mismatch", "error")
def number_mismatch(project: Project) -> Faults:
    """The title or the front matter has another number than the file name.

    The record was copied or renumbered, and a citation of either number is now ambiguous.

    Bad:
        # 3. Keep sessions in the database

    Good:
        # 1. Keep sessions in the database
    """
    for adr in project.of(Adr):
        wrong = [stated for stated in adr.stated_numbers if int(stated.text) != adr.number]
        if wrong and adr.number is not None:
            digits, line, _ = wrong[0]
            message = say(
                "the record calls itself {stated}, but its file name says {number}",
                stated=int(digits),
                number=adr.number,
            )
            yield Fault(adr.path, line, message, say("use one number in both places"), digits, digits)


@RULES.add("adr/invalid-front-matter", "error")
def invalid_front_matter(project: Project) -> Faults:
    """The front matter is not YAML, or has a key twice.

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
            yield Fault(adr.path, problem.line, say("the front matter is not valid YAML"), problem.text)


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
        if date := adr.impossible_date:
            message = say("the date {date} does not exist", date=shorten(date.text, 30))
            yield Fault(
                adr.path, date.line, message, say("write the day of the decision as YYYY-MM-DD"), mark=date.text
            )


@RULES.add("adr/unknown-status", "warning")
def unknown_status(project: Project) -> Faults:
    """The status is no known word.

    A reader cannot tell whether the decision holds. A team's own words go under `vocabulary` in the config.

    Bad:
        Status: Maybe

    Good:
        Status: Proposed
    """
    help = say(
        "use proposed, accepted, rejected, deprecated or superseded, or add the word to `vocabulary` in the config"
    )
    for adr in project.of(Adr):
        if adr.status and not adr.status.known:
            word = adr.status.word
            yield Fault(adr.path, adr.status.line, say("`{word}` is no known status", word=word), help, word, word)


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
        yield from left_in(adr.path, adr.placeholders)


def leads_somewhere(project: Project, link: Link) -> bool:
    """Site generators serve `page.md` as `page` or `page.html`, and editors open `code.py:12`."""
    forms = (
        link.path,
        link.path.removesuffix(".html") + ".md",
        link.path.rstrip("0123456789-").removesuffix(":") if ":" in link.path else link.path,
    )
    return any(map(project.tree.exists, forms))


def names_a_record(shelf: Shelf, link: Link) -> bool:
    return link.renders and link.path.rpartition("/")[0] in shelf.folders and name_of(link.path) is not None


@RULES.add("adr/broken-link", "warning")
def broken_link(project: Project) -> Faults:
    """A link to a file leads nowhere.

    The evidence for the decision cannot be found. A link that starts with `/` is from the root; web addresses,
    handles and mail addresses are not followed.

    Bad:
        See [the load test](../load-test.md).

    Good:
        See [the load test](../load-test.md).
        --- docs/load-test.md
        Ten requests a second.
    """
    shelf, outside = project.derive(Shelf), 0
    for adr in project.of(Adr):
        broken: dict[str, Link] = {}
        for link in adr.links:
            if leaves_root(link.path):
                outside += project.in_scope(adr.path)
            elif not link.renders or not (leads_somewhere(project, link) or names_a_record(shelf, link)):
                broken.setdefault(link.path, link)
        for link in broken.values():
            message = say("the link to {target} leads nowhere", target=shorten(link.written, 120))
            if not link.renders:
                help = say("Markdown sees no link here: use plain round brackets, and write a space as %20")
            elif "\\" in link.written:
                help = say("a link divides folders with /, on Windows too")
            else:
                help = say("correct the path, or link to the file as it was in a commit")
            yield Fault(
                adr.path,
                link.span,
                message,
                help,
                shorten(link.path, 200),
                involves=(link.path,),
                pending=link.renders,
            )
    if outside:
        message = count(outside, "{n} link leads out of the root", "{n} links lead out of the root")
        yield NotChecked("outside-root", outside, message)


@RULES.add("adr/missing-section", "off")
def missing_section(project: Project) -> Faults:
    """A section that the config requires is absent.

    For teams that have agreed on a template. `required-sections` lists the headings; `Context|背景` takes either.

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
    required = {names: tuple(map(key, names.split("|"))) for names in project.config.required_sections}
    if not required:
        yield NotChecked(
            "not-configured", 1, say("adr/missing-section is on, but the config has no `required-sections`")
        )
    for adr in project.of(Adr):
        if lacking := [
            names for names, keys in required.items() if not any(heading.startswith(keys) for heading in adr.headings)
        ]:
            message = say("the record has no section {names}", names=listing(lacking))
            yield Fault(adr.path, adr.title_line, message, say("add the section"), " ".join(lacking), pending=True)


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
                new.decision_line,
                message,
                say("restore it, and supersede the record: `magi-lint new adr --supersedes`"),
            )
