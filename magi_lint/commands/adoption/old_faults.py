"""Letting today's faults off: by the protocol's own dates where those explain them, and by the baseline otherwise."""

from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

from magi_lint.base.errors import UsageError
from magi_lint.base.language import count, listing, say
from magi_lint.commands.adoption.baseline import entries_for, inexcusable_errors, without_baseline
from magi_lint.commands.adoption.choices import Choices
from magi_lint.commands.adoption.draft import Draft, sentences
from magi_lint.commands.adoption.settings import add_settings
from magi_lint.commands.adoption.views import Views
from magi_lint.core.finding import Finding
from magi_lint.core.project import Project
from magi_lint.engine.baseline import Known, load_baseline, render_baseline

_ENDS_WITH_THE_COMMIT = "metrics/untracked"


def _held(project: Project) -> Counter[Known] | UsageError:
    try:
        return load_baseline(project)
    except UsageError as corrupt:
        return corrupt


def plan_since(project: Project, draft: Draft, choices: Choices, *, default: bool) -> None:
    """A date is written only for a rule that older records really fail, and never over one of the user's."""
    since, held = project.config.since, _held(project)
    # A date would turn the baseline's entries for that rule stale.
    taken = {*since, *(known.rule for known in held)} if isinstance(held, Counter) else set(since)
    dates = {
        rule.name: rule.introduced for rule in project.rules.values() if rule.introduced and not rule.is_named_by(taken)
    }
    trial = without_baseline(replace(project, config=project.config._replace(since={**dates, **since})))
    older = Counter(item.finding.rule for item in trial.report.let_off if item.by == "since")
    older = Counter({rule: number for rule, number in sorted(older.items()) if rule in dates})
    if not older:
        return
    fact = count(
        older.total(),
        "{n} finding is in a record older than its rule.",
        "{n} findings are in records older than their rule.",
    )
    question = sentences(fact, say("Write the protocol's dates to the config, as `since`?"))
    hint = sentences(fact, say("`magi-lint init --since` writes the protocol's dates to the config."))
    if choices.wants("since", question, hint, default=default):
        if add_settings(project, draft, {"since": {rule: date.fromisoformat(dates[rule]) for rule in older}}):
            draft.notes.append(
                sentences(fact, say("The config now has `since` dates for {rules}.", rules=listing(older, len(older))))
            )


def plan_baseline(views: Views, draft: Draft, choices: Choices, *, default: bool) -> None:
    """It also names the errors that will remain, in any of the views."""
    with views.on_disk() as project:
        path, held = views.root / project.config.baseline, _held(project)
    if isinstance(held, UsageError):
        draft.chores.append(str(held))
        return
    found, errors = Counter[Known](), Counter[Known]()
    blocking: dict[tuple[str, str, str], Finding] = {}
    for view in views.every():
        with view as project:
            outcome = without_baseline(project)
        lasting = [finding for finding in outcome.excusable if finding.rule != _ENDS_WITH_THE_COMMIT]
        found |= entries_for(lasting)
        errors |= entries_for(finding for finding in lasting if finding.severity == "error")
        for finding in inexcusable_errors(outcome):
            blocking.setdefault((finding.rule, finding.path, finding.subject), finding)

    exists = draft.exists(path)
    if exists:
        wanted = bool(errors - held) and _wants_more(choices, (found - held).total(), default=default)
    else:
        wanted = bool(found) and _wants_one(choices, found.total(), default=default)
    if wanted:
        draft.put(path, render_baseline(found | held))
        number = (found - held).total()
        draft.notes.append(
            count(
                number,
                "{path} lets today's {n} finding off.",
                "{path} lets today's {n} findings off.",
                path=draft.shown(path),
            )
        )
    elif number := (errors - held).total():
        draft.chores.append(
            count(
                number,
                "`check` will still fail on {n} error. Mend it, or run `magi-lint baseline`.",
                "`check` will still fail on {n} errors. Mend them, or run `magi-lint baseline`.",
            )
        )
    if wanted or exists:
        draft.essential.add(path)
    draft.chores.extend(
        _still_fails(views.root, draft, finding) for finding in blocking.values() if finding.rule not in draft.explained
    )


def _wants_one(choices: Choices, number: int, *, default: bool) -> bool:
    question = count(
        number, "Let today's {n} finding off, by a baseline?", "Let today's {n} findings off, by a baseline?"
    )
    hint = count(
        number,
        "`magi-lint init --baseline` adds a baseline of today's {n} finding.",
        "`magi-lint init --baseline` adds a baseline of today's {n} findings.",
    )
    return bool(choices.wants("baseline", question, hint, default=default))


def _wants_more(choices: Choices, number: int, *, default: bool) -> bool:
    """`--baseline` only ever creates one: a script that runs it again must not let new faults off."""
    question = count(number, "Add {n} more finding to the baseline?", "Add {n} more findings to the baseline?")
    is_declined = choices.flagged("baseline") is False
    return not is_declined and bool(choices.wants("baseline more", question, "", default=default))


def _still_fails(root: Path, draft: Draft, finding: Finding) -> str:
    place = f"{draft.shown(root / finding.path)}:{finding.line}"
    fact = say(
        "No baseline can hold {rule}, so a check will still fail at {place}: {message}",
        rule=finding.rule,
        place=place,
        message=finding.message,
    )
    return f"{fact}\n  {finding.help}"
