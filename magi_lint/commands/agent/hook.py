"""What the hook does at an agent's start, after it reads or edits a file, and when it stops."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import current, say
from magi_lint.base.memo import digest
from magi_lint.commands.agent import messages
from magi_lint.commands.agent.checking import AgentChange, Problems, errors_after_edit
from magi_lint.commands.agent.protocols import (
    Answer,
    Event,
    MalformedEvent,
    Reply,
    read_event,
    reply_with,
    reply_with_warning,
)
from magi_lint.commands.agent.session import AgentWorkspace, Session
from magi_lint.commands.projects import inner_root, path_within, root_around
from magi_lint.commands.why import roots_above, why
from magi_lint.core.finding import Finding, Loosening
from magi_lint.core.project import Project
from magi_lint.repository.root import is_within

#: An agent whose every mending makes a new error is let go after so many tries in a row.
_MOST_ROUNDS = 3


def respond(data: bytes, environment: Mapping[str, str], language: str | None = None) -> Reply:
    """It raises nothing: a failure of ours must not block the agent."""
    event = None
    try:
        event = read_event(data, environment)
        session = Session(event.session)
        answer = _Hook(event, session, language).answer()
        if session.error and event.action == "stop" and not answer.problems:
            return reply_with_warning(
                event, "\n".join(filter(None, (messages.no_memory(session.error), answer.notice)))
            )
        return reply_with(event, answer)
    except (MalformedEvent, UsageError, InternalError) as error:
        cause = str(error)
    except Exception as error:
        cause = say("internal error {detail}. This is a bug in magi-lint.", detail=repr(error))
    return reply_with_warning(event, "magi-lint: " + say("the records were not checked: {cause}", cause=cause))


def _identity(project: Problems, problem: Finding | Loosening) -> str:
    """The same for a problem whose line has moved."""
    key = problem.fingerprint if isinstance(problem, Finding) else problem.key
    return digest(_absolute(project.root, problem.path), key)


def _absolute(root: str, path: str) -> str:
    return os.path.normpath(os.path.join(root, path))


class _Hook:
    def __init__(self, event: Event, session: Session, language: str | None) -> None:
        self._event = event
        self._session = session
        self._workspace = AgentWorkspace(event, session)
        self._change = cache(lambda root: AgentChange(root, self._workspace.first_tips(root), language))

    def answer(self) -> Answer:
        event, roots = self._event, list(self._workspace.roots())
        # Any event may be the session's first, so each notes where the repositories stand.
        for root in roots:
            self._workspace.first_tips(root)
        if event.action in ("start", "new context"):
            self._session.forget_what_was_told()
        if event.action == "start":
            return Answer(context="\n\n".join(filter(None, map(self._start, roots))))
        if event.action in ("read", "edit") and event.files:
            return self._after_tool()
        if event.action == "edit":  # of a file that the agent does not name
            found = [
                _without_pending(project)._replace(loosenings=()) for root in roots for project in self._check(root)
            ]
            return Answer(messages.problems(found))
        # A main agent that waits for its subagents stops again when they have answered.
        if event.action == "stop" and (event.subagent or not event.is_waiting):
            return self._stop(roots)
        return Answer()

    def _writer(self, root: str, path: str) -> str | None:
        """The subagent that last edited a file; empty for the main agent."""
        return self._session.get("writer", _absolute(root, path))

    def _start(self, root: str) -> str:
        change = self._change(root)
        with change.open() as project:

            def loosened_already() -> str:
                return " ".join(_identities([change.problems(project, lambda _: False)._replace(errors=())]))

            self._session.first(loosened_already, "before", root)
            return messages.introduction(project)

    def _check(self, root: str) -> list[Problems]:
        """The problems of the agent's change, less the loosening that was there when it started."""
        change = self._change(root)
        with change.open() as project:
            found = change.problems(project, lambda path: self._writer(root, path) is not None)
            above = self._errors_from_above(project, project.change.paths if project.change else ())
            return [_excluding(found, self._session.get_words("before", root)), *above]

    def _after_tool(self) -> Answer:
        event, language = self._event, current()
        found: list[Problems] = []
        notes: list[str] = []
        files = list(dict.fromkeys(event.files))
        if event.action == "read":
            files = [file for file in files if not self._session.was_told(event.subagent, file)]
        for project, paths in self._projects(files):
            root, language = project.tree.root, current()
            present = [path for path in paths if os.path.isfile(_absolute(root, path))]
            if event.action == "edit":
                self._workspace.note_edit_in(root)
                for path in paths:
                    self._session.put(event.subagent, "writer", _absolute(root, path))
                if present:
                    found.append(errors_after_edit(project, present))
                    found += self._errors_from_above(project, present)
            notes += self._untold_decisions(project, present)
        return Answer(messages.problems(found), messages.notes(notes, language))

    def _errors_from_above(self, project: Project, paths: Collection[str]) -> Iterator[Problems]:
        """The checks of the projects above a nested one hold its files too."""
        for root in roots_above(project) if paths else ():
            # A nested project with no config of its own has been checked as a part of the outer one.
            if root == root_around(project.tree.root):
                return
            with self._change(root).open() as outer:
                moved = (path_within(root, _absolute(project.tree.root, path)) for path in paths)
                yield errors_after_edit(outer, set(filter(None, moved)))

    def _projects(self, files: Sequence[str]) -> Iterator[tuple[Project, list[str]]]:
        """Opens the project of each file in turn, and gives it with those files' paths in it."""
        by_root: dict[str, list[str]] = {}
        for file in files:
            if root := self._workspace.root_of(file):
                by_root.setdefault(root, []).append(file)
        pending = list(by_root.items())
        for root, own in pending:
            with self._change(root).open() as project:
                paths = {file: path for file in own if (path := path_within(root, file))}
                yield project, list(paths.values())
                pending += [(inner, [file]) for file, path in paths.items() if (inner := inner_root(project, path))]

    def _untold_decisions(self, project: Project, paths: Sequence[str]) -> Iterator[str]:
        subagent, root = self._event.subagent, project.tree.root
        for path in paths:
            if not self._session.was_told(subagent, file := _absolute(root, path)):
                (reasons,) = why(project, [path], seen_from=root).paths
                binding = [it._replace(path=self._shown(root, it.path)) for it in reasons.decisions if it.in_force]
                if binding and self._session.mark_told(subagent, file):
                    yield messages.decisions(self._shown(root, path), binding)

    def _shown(self, root: str, path: str) -> str:
        """A path that works from the agent's folder, if that is in the project; else the absolute one."""
        file, folder = _absolute(root, path), os.path.realpath(self._event.working_folder)
        is_near = is_within(folder, root) or is_within(root, folder)
        return (os.path.relpath(file, folder) if is_near else file).replace(os.sep, "/")

    def _stop(self, roots: Sequence[str]) -> Answer:
        """Sends the agent back once for each problem. No agent's own loop guard is reliable."""
        event, session = self._event, self._session
        found = list(self._problems_at_stop(roots))
        rounds = session.get("rounds", event.subagent)
        told = session.get_words("sent back for", event.subagent)
        untold = [_excluding(project, told) for project in found]
        if int(rounds or 0) >= _MOST_ROUNDS:
            untold = [project._replace(errors=()) for project in untold]
        # An agent that was sent back with no note of it here shows that the notes are lost.
        text = "" if event.was_sent_back and rounds is None else messages.problems(untold)

        session.put(str(int(rounds or 0) + 1 if text else 0), "rounds", event.subagent)
        # A problem that is mended and comes back is told again.
        still_told = (_identities(found) & told) | (_identities(untold) if text else set())
        session.put_words(still_told, "sent back for", event.subagent)
        if text and not (session.error and event.agent == "gemini"):  # which would loop without the notes
            return Answer(messages.for_subagent(text, found[0].language) if event.subagent else text)
        return Answer(notice=messages.left_over(found) if (text or int(rounds or 0)) and not event.subagent else "")

    def _problems_at_stop(self, roots: Sequence[str]) -> Iterator[Problems]:
        for root in dict.fromkeys((*roots, *self._workspace.edited_work_trees())):
            if self._event.subagent:
                yield from map(self._written_by_subagent, self._check(root))
            else:
                yield from (*self._check(root), *self._change(root).problems_on_branches_left())

    def _written_by_subagent(self, found: Problems) -> Problems:
        """So gabriel, which writes nothing, can answer while the log still lacks its probe."""
        paths = {path for error in found.errors for path in error.involves} | {it.path for it in found.loosenings}
        own = found.involving({path for path in paths if self._writer(found.root, path) == self._event.subagent})
        return _without_pending(own) if self._event.is_waiting else own


def _identities(projects: Sequence[Problems]) -> set[str]:
    errors = {_identity(project, error) for project in projects for error in project.errors}
    return errors | {_identity(project, it) for project in projects for it in project.loosenings}


def _excluding(project: Problems, identities: set[str]) -> Problems:
    return project._replace(
        errors=[error for error in project.errors if _identity(project, error) not in identities],
        loosenings=[it for it in project.loosenings if _identity(project, it) not in identities],
    )


def _without_pending(project: Problems) -> Problems:
    return project._replace(errors=[error for error in project.errors if not error.pending])
