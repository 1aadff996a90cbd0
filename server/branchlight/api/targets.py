"""From the words on the command line to files, and to the goals within them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from branchlight.errors import UserError
from branchlight.pipeline.report import Goal, Report
from branchlight.project.discover import find_root
from branchlight.project.locations import located
from branchlight.source.text import Span


@dataclass(frozen=True, slots=True)
class Target:
    path: Path
    line: int | None


Projects = dict[Path, list[Target]]
"""By root."""


def shown(path: Path) -> str:
    """From the working folder, where the path lies within it."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def projects_of(words: Iterable[str], within: Path | None) -> Projects:
    """Runs nothing. `within` must hold each target and the whole of its project, wherever links lead."""
    projects: Projects = {}
    for word in list(words) or ["."]:
        target = parse_target(word)
        folder = target.path if target.path.is_dir() else target.path.parent
        if within and not all(each.resolve().is_relative_to(within) for each in (folder, target.path)):
            raise UserError(
                f"{word} lies outside {within}, where the server was started.",
                "Name a path in that folder, or have another server started where the target is.",
            )
        root = find_root(folder)
        if within and not root.is_relative_to(within):
            raise UserError(
                f"{word} is part of the build in {root}, and the server was started only for {within}.",
                f"Have it started in {root}.",
            )
        projects.setdefault(root, []).append(target)
    return projects


def parse_target(word: str) -> Target:
    path, line = Path(word), None
    # A column is allowed, and ignored, so that a place can be pasted from a compiler's message.
    if not path.exists() and (found := re.fullmatch(r"(.+?):(\d{1,9})(?::\d+)?:?", word)):
        path, line = Path(found[1]), int(found[2])
    if not word or not path.exists():
        raise UserError(f"There is no file or folder {word!r}.", "Name a folder, a Java file or FILE:LINE.")
    if line is not None and path.is_dir():
        raise UserError(f"{path} is a folder, so it has no line {line}.", "Name a Java file in it.")
    if not path.is_dir() and path.suffix != ".java":
        raise UserError(f"{path} is not a Java file.", "Name a folder, a Java file or FILE:LINE.")
    return Target(located(path) if path.is_dir() else located_file(path), line)


def located_file(path: Path) -> Path:
    """A file that is a link belongs to the project that holds the link, wherever its text lies."""
    return located(path.parent) / path.name


def select(report: Report, lines: Iterable[int | None]) -> list[Goal]:
    """The goals at those lines, in source order. None stands for the whole file."""
    chosen = {goal for line in lines for goal in (report.states if line is None else _at(report, line))}
    return [goal for goal in report.states if goal in chosen]


def _at(report: Report, line: int) -> list[Goal]:
    """The method that is declared on the line; or else the line's branches; or else the method around it."""
    source = report.source
    text = source.text

    def holds(span: Span) -> bool:
        return text.line_of(span.start) <= line <= text.line_of(span.end)

    methods = [method for method in source.methods if method.line == line]
    branches = [branch for branch in source.branches if holds(branch.span) or holds(branch.decision.span)]
    if branches and not methods:
        return [branch for branch in branches if branch in report.states]
    methods = methods or [method for method in source.methods if holds(method.span)][-1:]
    if not methods:
        beyond = line > text.line_count or line < 1
        raise UserError(
            f"{shown(source.path)} has no {'line' if beyond else 'method at line'} {line}.",
            "Name a line in a method, or the file alone.",
        )
    return [goal for method in methods for goal in report.goals_of(method)]
