"""What the hook does at an agent's start, after it reads or edits a file, and when it stops."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import current, say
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
from magi_lint.commands.agent.session import AgentWorkspace, Note, Session
from magi_lint.commands.projects import absolute_path, inner_root, path_within, relative_path, roots_above
from magi_lint.commands.why import decisions_for
from magi_lint.core.project import Project
from magi_lint.repository.root import is_within

#: How often in a row an agent is sent back for errors. Each of its fixes may bring a new one.
_MOST_ROUNDS = 3


def respond(data: bytes, environment: Mapping[str, str], language: str | None = None) -> Reply:
    """The reply to one event. It never raises: a failure in magi-lint must not block the agent."""
    event = None
    try:
        event = read_event(data, environment)
        session = Session(event.session)
        answer = _Hook(event, session, language).answer()
        if session.error and event.action == "stop" and not answer.problems:
            return reply_with_warning(
                event, "\n".join(filter(None, (messages.session_not_stored(session.error), answer.notice)))
            )
        return reply_with(event, answer)
    except (MalformedEvent, UsageError, InternalError) as error:
        cause = str(error)
    except Exception as error:
        cause = say("internal error {detail}. This is a bug in magi-lint.", detail=repr(error))
    return reply_with_warning(event, "magi-lint: " + say("the records were not checked: {cause}", cause=cause))


class _Hook:
    def __init__(self, event: Event, session: Session, language: str | None) -> None:
        self._event = event
        self._session = session
        self._workspace = AgentWorkspace(event, session)
        self._change = cache(lambda root: AgentChange(root, self._workspace.start_tips(root), language))

    def answer(self) -> Answer:
        event = self._event
        roots = self._workspace.roots(event.working_folder)
        # Any event may be the first of its session, so each records the branch tips if that is not done yet.
        for root in roots:
            self._workspace.start_tips(root)
        if event.action in ("start", "new context"):
            self._session.forget_all(Note.TOLD)
        if event.action == "start":
            return Answer(context="\n\n".join(filter(None, map(self._start, roots))))
        if event.action in ("read", "edit") and event.files:
            return self._after_tool()
        if event.action == "edit":  # of a file that the agent does not name
            found = [problems for root in roots for problems in self._new_problems(root)]
            return Answer(messages.problems([it.without_pending()._replace(loosenings=()) for it in found]))
        # A main agent that waits for its subagents stops again when they have answered.
        if event.action == "stop" and (event.subagent or not event.is_waiting):
            return self._stop()
        return Answer()

    def _last_editor(self, root: str, path: str) -> str | None:
        return self._session.get(Note.WRITER, absolute_path(root, path))

    def _was_edited(self, root: str, path: str) -> bool:
        return self._last_editor(root, path) is not None

    def _start(self, root: str) -> str:
        """Notes the loosenings that are not the agent's doing, and returns the introduction."""
        with self._change(root).open() as project:
            if self._session.get(Note.LOOSENED_BEFORE, root) is None:
                loosenings = _identities([found._replace(errors=()) for found in self._problems(project)])
                self._session.put(Note.LOOSENED_BEFORE, root, value=" ".join(loosenings))
            return messages.introduction(project)

    def _new_problems(self, root: str, edited_roots: Sequence[str] = ()) -> list[Problems]:
        """The problems of the agent's change, less the loosenings that were there when it started."""
        before = (self._session.get(Note.LOOSENED_BEFORE, root) or "").split()
        with self._change(root).open() as project:
            return [found.without(before) for found in self._problems(project, edited_roots)]

    def _problems(self, project: Project, edited_roots: Sequence[str] = ()) -> Iterator[Problems]:
        """The project's problems, then the agent's share of those in the projects above and beside it."""
        root = project.tree.root
        change, above = self._change(root), list(roots_above(project))
        yield change.problems(project, partial(self._was_edited, root))
        beside = (it for it in edited_roots if not is_within(it, root) and self._change(it).top == change.top)
        for other in dict.fromkeys((*above, *beside)):
            was_edited = partial(self._was_edited, other)
            with self._change(other).open() as other_project:
                found = self._change(other).problems(other_project, was_edited, nested=False)
            own = found.involving({it for it in found.paths if was_edited(it) or is_within(f"{other}/{it}", root)})
            # An outer project's checks can be loosened from any file, also by a shell command that we never see.
            yield own._replace(loosenings=found.loosenings) if other in above else own

    def _after_tool(self) -> Answer:
        event, language = self._event, current()
        by_root: dict[str, list[str]] = {}
        for file in dict.fromkeys(event.files):
            if (event.action == "edit" or not self._was_told(file)) and (root := self._workspace.root_of(file)):
                by_root.setdefault(root, []).append(file)
        found: list[Problems] = []
        notes: list[str] = []
        for root, files in by_root.items():
            with self._change(root).open() as project:
                language = current()
                notes += self._decision_notes(project, _existing_paths(root, files))
                found += self._after_edit(project, files) if event.action == "edit" else ()
        return Answer(messages.problems(found), messages.notes(notes, language))

    def _after_edit(self, project: Project, files: Sequence[str]) -> Iterator[Problems]:
        """Notes who wrote the files, and gives their errors in each project that holds them."""
        root = project.tree.root
        paths = [path for file in files if (path := path_within(root, file))]
        inner = sorted({found for path in paths if (found := inner_root(project, path))})
        for path in paths:
            self._session.put(Note.WRITER, absolute_path(root, path), value=self._event.subagent)
        for edited in (root, *inner):
            self._session.put(Note.EDITED_ROOT, edited, value=edited)
        if present := _existing_paths(root, files):
            yield errors_after_edit(project, present)
            for other in (*inner, *roots_above(project)):
                with self._change(other).open() as holder:
                    yield errors_after_edit(holder, _existing_paths(other, files))

    def _was_told(self, file: str) -> bool:
        return self._session.get(Note.TOLD, self._event.subagent, os.path.realpath(file)) is not None

    def _decision_notes(self, project: Project, paths: Sequence[str]) -> Iterator[str]:
        """A note on the decisions in force for each file, unless the agent has been given it already."""
        root = project.tree.root
        untold = [path for path in paths if not self._was_told(absolute_path(root, path))]
        for path, decisions in decisions_for(project, untold, seen_from=root).paths if untold else ():
            in_force = [it._replace(path=self._path_for_agent(root, it.path)) for it in decisions if it.in_force]
            file = os.path.realpath(absolute_path(root, path))
            if in_force and self._session.claim(Note.TOLD, self._event.subagent, file):
                yield messages.decisions(self._path_for_agent(root, path), in_force)

    def _path_for_agent(self, root: str, path: str) -> str:
        """A path that works from the agent's folder, if that is in the project; else the absolute one."""
        file, folder = absolute_path(root, path), os.path.realpath(self._event.working_folder)
        is_near = is_within(folder, root) or is_within(root, folder)
        return relative_path(file, folder) if is_near else file.replace(os.sep, "/")

    def _stop(self) -> Answer:
        """Sends the agent back once for each problem. No agent's own loop guard is reliable."""
        event, session = self._event, self._session
        found = list(self._problems_at_stop())
        noted_rounds = session.get(Note.ROUNDS, event.subagent)
        rounds, told = int(noted_rounds or 0), set((session.get(Note.SENT_BACK_FOR, event.subagent) or "").split())
        untold = [problems.without(told) for problems in found]
        if rounds >= _MOST_ROUNDS:
            untold = [problems._replace(errors=()) for problems in untold]
        are_notes_lost = event.was_sent_back and noted_rounds is None
        text = "" if are_notes_lost else messages.problems(untold)

        # What is mended is forgotten, so that it is told again if it comes back.
        told &= _identities(found)
        session.put(Note.SENT_BACK_FOR, event.subagent, value=" ".join(told | _identities(untold) if text else told))
        session.put(Note.ROUNDS, event.subagent, value=str(rounds + 1 if text else 0))
        if text and not (session.error and event.agent == "gemini"):  # Gemini CLI would loop with no stored notes
            return Answer(messages.for_subagent(text, found[0].language) if event.subagent else text)
        return Answer(notice=messages.unresolved(found) if (text or rounds) and not event.subagent else "")

    def _problems_at_stop(self) -> Iterator[Problems]:
        edited = list(filter(os.path.isdir, self._session.get_all(Note.EDITED_ROOT)))
        roots = self._workspace.roots(self._event.working_folder, *edited)
        work_trees = [root for root in roots if os.path.exists(os.path.join(root, ".git"))]
        for root in roots:
            # A repository below this root is judged by its own change, and only once.
            below = [top for top in work_trees if top != root and is_within(top, root)]
            found = [problems.outside(below) for problems in self._new_problems(root, edited)]
            if self._event.subagent:
                yield from map(self._written_by_subagent, found)
            else:
                yield from (*found, *self._change(root).problems_on_other_branches())

    def _written_by_subagent(self, found: Problems) -> Problems:
        """A subagent answers only for its own edits, so gabriel can stop while the log still lacks its probe."""
        written = {path for path in found.paths if self._last_editor(found.root, path) == self._event.subagent}
        own = found.involving(written)
        return own.without_pending() if self._event.is_waiting else own


def _existing_paths(root: str, files: Sequence[str]) -> list[str]:
    """Those of the files that exist under the root, as paths from it."""
    return [path for file in files if os.path.isfile(file) and (path := path_within(root, file))]


def _identities(projects: Sequence[Problems]) -> set[str]:
    return {identity for problems in projects for identity in problems.identities}
