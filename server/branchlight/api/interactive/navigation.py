"""From a generated test to its branch and back, and how a test has left its @Path."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from branchlight.api.display.marks import span_of
from branchlight.api.expectations import tests_in
from branchlight.api.interactive.session import ProjectSession
from branchlight.errors import UserError
from branchlight.pipeline.report import Report
from branchlight.source.parser import parse
from branchlight.source.structure import Branch
from branchlight.source.text import Span, Text
from branchlight.write.merge.testfile import GeneratedTest


@dataclass(frozen=True, slots=True)
class Place:
    path: Path
    text: Text
    span: Span


def departures(session: ProjectSession, path: Path, text: Text) -> Iterator[tuple[GeneratedTest, str]]:
    """The tests of a file that no longer take their path, each with how."""
    subject = session.layout.subject_of(path) if tests_in(text) else None
    if not (report := _report_of(session, subject) if subject else None):
        return
    from branchlight.pipeline.paths.steps import Steps, departure  # slow to load, and seldom needed

    steps, names = Steps(report.source), _names_in(report, path)
    for test in tests_in(text):
        if how := departure(steps, test, names.get(test.name), report):
            yield test, how


def takers(report: Report, offset: int) -> list[str]:
    """The tests of the branches at the offset, or else on its line. The rarer outcome's come first."""
    line = report.source.text.line_of(offset)
    on_line = [goal for goal in report.states if isinstance(goal, Branch) and goal.line == line]
    branches = [branch for branch in on_line if branch.span.contains(offset)] or on_line
    groups = sorted(((*report.tests.get(b, ()), *report.failing.get(b, ())) for b in branches), key=len)
    return list(dict.fromkeys(name for names in groups for name in names if "#" in name))


def branch_of(session: ProjectSession, path: Path, test: GeneratedTest) -> Place:
    from branchlight.pipeline.paths.steps import Steps

    if not session.layout.is_read:
        raise UserError("The project's build has not been read yet.", "Measure coverage, then ask again.")
    if not (subject := session.layout.subject_of(path)):
        raise UserError(
            f"No class in this package goes with {path.name}.",
            "Name a test class after its subject, as CartTest is after Cart.",
        )
    text, report = session.text_of(subject), _report_of(session, subject)
    name = _names_in(report, path).get(test.name) if report else None
    if goal := Steps(parse(subject, text)).goal_of(test, name, report):
        return Place(subject, text, span_of(goal))
    raise UserError(f"Nothing of this test's @Path is left in {subject.name}.", "Generate the test again.")


def places_of(session: ProjectSession, tests: Iterable[str], package: str) -> list[Place]:
    read = functools.cache(lambda path: parse(path, session.text_of(path)))
    places = []
    for name in tests:
        if path := session.layout.file_of_test(name, package):
            owner, _, method_name = name.partition("#")
            methods = [method for method in read(path).methods if method.name == method_name]
            # An inherited test is not in the file, and its class is the nearest thing.
            method = next((each for each in methods if each.owner == owner), next(iter(methods), None))
            places.append(Place(path, read(path).text, method.name_span if method else Span(0, 0)))
    return places


def _report_of(session: ProjectSession, subject: Path) -> Report | None:
    """With the failing tests among those that take a branch, as they have a path too."""
    report = session.report_of(subject)
    if not report or not report.failing:
        return report
    failing = {goal: (*report.tests.get(goal, ()), *names) for goal, names in report.failing.items()}
    return replace(report, tests={**report.tests, **failing})


def _names_in(report: Report, path: Path) -> dict[str, str]:
    """What the report calls each test of this file, which may be in a nested class."""
    names = {name for names in report.tests.values() for name in names}
    own = (f"{path.stem}#", f"{path.stem}.")
    return {name.partition("#")[2]: name for name in sorted(names, reverse=True) if name.startswith(own)}
