"""What lies in each folder of plans, as far as the names tell."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from magi_lint.config.settings import Config
from magi_lint.core.project import Project
from magi_lint.kinds.plans.ids import full_id, summary_names
from magi_lint.kinds.plans.layout import FOLDERS, Area, is_context, is_run, is_summary, locate, may_be_stray
from magi_lint.kinds.plans.model import Plan
from magi_lint.repository.tree import Tree


def planning_roots(config: Config) -> Sequence[str]:
    return config.folders.get("plan", FOLDERS)


def planning_files(tree: Tree, config: Config) -> list[str]:
    return [path for folder in planning_roots(config) for path in tree.under(folder)]


class Folder(NamedTuple):
    """Each mapping goes from a path to the name within the folder."""

    area: Area
    #: With those that are excluded or cannot be read: GSD runs them all the same.
    plans: Mapping[str, str]
    summaries: Mapping[str, str]
    #: By plan, the summaries that would finish it, the most particular first.
    summaries_of: Mapping[str, Sequence[str]]
    contexts: Sequence[str]
    #: The other files that could hold a plan.
    others: Sequence[str]


def _folder(area: Area, names: dict[str, str]) -> Folder:
    plans = {path: name for path, name in names.items() if is_run(path)}
    summaries = {path: name for path, name in names.items() if is_summary(name)}
    by_name = {name: path for path, name in summaries.items()}

    def finishing(name: str) -> list[str]:
        quick = (f"{full_id(name)}-SUMMARY.md", "SUMMARY.md") if area.kind == "quick" else ()
        return [by_name[summary] for summary in dict.fromkeys((*summary_names(name), *quick)) if summary in by_name]

    return Folder(
        area=area,
        plans=plans,
        summaries=summaries,
        summaries_of={path: found for path, name in plans.items() if summaries and (found := finishing(name))},
        contexts=[path for path, name in names.items() if is_context(name)],
        others=[path for path in names if path not in plans and may_be_stray(path)],
    )


def folders(project: Project) -> dict[str, Folder]:
    """Every phase and quick task, and any other folder in which a plan was found."""
    plans = project.of(Plan)
    with_plans = {plan.folder for plan in plans}
    files: dict[Area, dict[str, str]] = {}
    for path in (*project.found["plan"], *(plan.path for plan in plans)):
        area, name = locate(path)
        if area.kind != "other" or area.folder in with_plans:
            files.setdefault(area, {})[path] = name
    return {area.folder: _folder(area, files[area]) for area in sorted(files, key=lambda area: area.folder)}
