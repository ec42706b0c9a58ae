"""From an event's bytes to the hook's reply."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence

from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import current, say
from magi_lint.commands.agents import faults, wording
from magi_lint.commands.agents.adapters import adapter_for
from magi_lint.commands.agents.exchange import Answer, Event, MalformedEvent, Reply
from magi_lint.commands.agents.grounds import Grounds
from magi_lint.commands.agents.session import Session
from magi_lint.commands.projects import open_project
from magi_lint.commands.roots import inner_root, path_within
from magi_lint.commands.why import why
from magi_lint.core.finding import Finding
from magi_lint.core.project import Project
from magi_lint.engine.options import Options

#: Every agent shows standard error to the user with this status, and goes on.
_TELL_THE_USER = 1


def respond(data: bytes, environment: Mapping[str, str], language: str | None = None) -> Reply:
    """It raises nothing: a failure of ours must not block the agent."""
    try:
        given = _parsed(data)
        adapter = adapter_for(given)
        event = adapter.read(given, environment)
        hook = _Hook(event, language)
        if (answer := hook.answer()).text:
            return adapter.reply(event, answer)
        return _unremembered(event, hook.session)
    except (MalformedEvent, UsageError, InternalError) as error:
        cause = str(error)
    except Exception as error:
        cause = say("internal error {detail}. This is a bug in magi-lint.", detail=repr(error))
    return Reply(_TELL_THE_USER, message="magi-lint: " + say("the records were not checked: {cause}", cause=cause))


def _parsed(data: bytes) -> dict[str, object]:
    try:
        event = json.loads(data)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise MalformedEvent(say("agent-hook expects an agent's event, as a JSON object on standard input"))
    return event


def _unremembered(event: Event, session: Session) -> Reply:
    if not session.trouble or event.moment not in ("stop", "subagent stop"):
        return Reply()
    message = say(
        "what the agent committed was not checked, because its session could not be noted ({cause}). "
        "Set MAGI_LINT_CACHE_DIR to a folder that can be written.",
        cause=session.trouble,
    )
    return Reply(_TELL_THE_USER, message=f"magi-lint: {message}")


class _Hook:
    def __init__(self, event: Event, language: str | None) -> None:
        self.session = Session(event.session)
        self._event = event
        self._language = language
        self._grounds = Grounds(event, self.session)

    def answer(self) -> Answer:
        event = self._event
        # Any event may be the first, so each notes where the repositories stand.
        starts = {root: self._grounds.first_tips(root) for root in self._grounds.roots()}
        if event.moment == "other":
            return Answer()
        if event.files and event.moment in ("read", "edit"):
            return self._about_files()
        if event.moment == "read":
            return Answer()
        if event.moment == "stop":
            starts |= {root: self._grounds.first_tips(root) for root in self._grounds.left_roots()}
        found = [faults.in_changed_files(root, tips, self._language) for root, tips in starts.items()]
        for root, tips in starts.items() if event.moment == "stop" else ():
            found += faults.on_branches_left(root, tips, self._language)
        due = [
            errors._replace(findings=[f for f in errors.findings if self._is_due(errors.root, f)]) for errors in found
        ]
        return Answer(wording.of_errors(due))

    def _is_due(self, root: str, finding: Finding) -> bool:
        """A record that is unfinished is a fault when its own writer stops.

        gabriel is a subagent, and ends while the log that it was asked about still lacks its probe.
        """
        event = self._event
        if not finding.pending or event.moment == "stop":
            return True
        if event.moment == "edit":
            return False
        writer = self.session.last_writer(os.path.normpath(os.path.join(root, finding.path)))
        return writer in (None, event.subagent)

    def _about_files(self) -> Answer:
        event, language = self._event, current()
        errors: list[faults.Errors] = []
        notes: list[str] = []
        files = [file for file in dict.fromkeys(event.files) if os.path.isfile(file)]
        if event.moment == "read":
            files = [file for file in files if not self.session.was_told(event.subagent, os.path.realpath(file))]
        for project, paths in self._projects(files):
            root, language = project.tree.root, current()
            if event.moment == "edit":
                self.session.note_root(root)
                for path in filter(project.records.__contains__, paths):
                    self.session.note_writer(event.subagent, os.path.normpath(os.path.join(root, path)))
                errors.append(faults.Errors(root, language, faults.after_edit(project, paths)))
            notes += self._news(project, paths)
        return Answer(wording.of_errors(errors), wording.of_notes(notes, language))

    def _news(self, project: Project, paths: Sequence[str]) -> Iterator[str]:
        subagent = self._event.subagent
        files = {path: os.path.realpath(os.path.join(project.tree.root, path)) for path in paths}
        untold = [path for path, file in files.items() if not self.session.was_told(subagent, file)]
        for reasons in why(project, untold).paths if untold else ():
            accepted = [it for it in reasons.decisions if it.status == "accepted" and not it.retired]
            if accepted and self.session.claim_telling(subagent, files[reasons.path]):
                yield wording.of_decisions(reasons.path, accepted)

    def _projects(self, files: Sequence[str]) -> Iterator[tuple[Project, list[str]]]:
        """Each project that holds some of the files, while it is open, with their paths in it."""
        by_root: dict[str, list[str]] = {}
        for file in files:
            if root := self._grounds.root_of(file):
                by_root.setdefault(root, []).append(file)
        pending = list(by_root.items())
        for root, own in pending:
            self._grounds.first_tips(root)
            with open_project(Options(root, language=self._language)) as project:
                paths = {file: path for file in own if (path := path_within(root, file))}
                yield project, list(paths.values())
                pending += [(inner, [file]) for file, path in paths.items() if (inner := inner_root(project, path))]
