"""What hovering over a condition, a case label or a method's name says."""

from branchlight.api.display.marks import View, span_of
from branchlight.api.display.markup import PlainText
from branchlight.pipeline import wording
from branchlight.pipeline.report import Answer, Goal
from branchlight.source.paths import path_to
from branchlight.source.structure import Branch, Method
from branchlight.source.text import Span

_MOST_TESTS = 5
_MOST_STEPS = 6


def hover_at(
    view: View, offset: int, markup: PlainText, unsolvable: str, shows_marks: bool
) -> tuple[Span, str] | None:
    """The place that the text is about, and the text. `shows_marks`: the client puts diagnostics above it."""
    report = view.report
    method = report.source.method_at(offset)
    goals = [goal for goal in report.goals_of(method) if span_of(goal).contains(offset)] if method else []
    if not goals:
        return None
    span = min(map(span_of, goals), key=lambda span: span.end - span.start)  # a lambda can nest conditions
    goals = sorted(
        (goal for goal in goals if span_of(goal) == span), key=lambda g: report.states[g] != "missed"
    )
    described = [_describe(view, goal, markup, unsolvable) for goal in goals]
    if shows_marks and goals[0] in view.marks and len(report.missed(goals)) == 1:
        del described[0][0]  # the diagnostic's own words
    blocks = ["\n\n".join(paragraphs) for paragraphs in described if paragraphs]
    if view.is_stale(goals[0]):
        what = "The project" if view.outdated else "This method"
        blocks.append(f"Stale: {what.lower()} has changed since the tests ran.")
    return (span, markup.join(blocks)) if blocks else None


def _describe(view: View, goal: Goal, markup: PlainText, unsolvable: str) -> list[str]:
    report = view.report
    state = report.states[goal]
    if state == "covered":
        paragraphs = [f"{wording.event(goal, markup.code)} in {_tests(report.tests.get(goal, ()), markup)}."]
    elif state == "excluded":
        paragraphs = [f"Whether {wording.event(goal, markup.code)} in tests is excluded from coverage."]
    elif state != "missed":
        paragraphs = [f"Whether {wording.event(goal, markup.code)} in tests could not be measured."]
        paragraphs.append(markup.prose(report.causes[goal]))
    elif report.is_dead(goal):
        paragraphs = [wording.mark(report, goal, markup.code, markup.prose)]
    else:
        paragraphs = [
            markup.strong(wording.gap(report, goal, markup.code)),
            *_way_in(view, goal, markup, unsolvable),
        ]
    if isinstance(goal, Method) and (tally := report.tally(goal.branches)).total:
        paragraphs.append(f"{wording.summary(tally)}.")
    return paragraphs


def _way_in(view: View, goal: Goal, markup: PlainText, unsolvable: str) -> list[str]:
    answer = None if view.stale else view.report.answers.get(goal)
    answer = answer or (Answer("unknown", unsolvable) if unsolvable else None)
    path = answer.path if answer and answer.path else _shortest_path(view, goal)
    rows = [("Path", path), *((("Inputs", answer.inputs), ("Then", answer.outcome)) if answer else ())]
    lines = [f"- {label}: {markup.value(value)}" for label, value in rows if value]
    note = _note(view, answer, markup)
    return [text for text in ("\n".join(lines), note) if text]


def _note(view: View, answer: Answer | None, markup: PlainText) -> str:
    if view.edited:
        return "Save the file to see inputs that get here."
    if answer is None:
        return "" if view.outdated else "Looking for inputs..."
    if answer.reason is None:
        return ""
    lead = "No input found yet" if answer.verdict == "unknown" else "No test can be written"
    return f"{lead}: {markup.prose(answer.reason)}"


def _shortest_path(view: View, goal: Goal) -> str:
    """From the text alone, so it is there before any solving."""
    if not isinstance(goal, Branch):
        return ""
    path = path_to(view.report.source.method_of(goal), goal)
    steps = [f"{branch.decision.condition}: {branch.outcome}" for branch in path]
    return "; ".join(steps if len(steps) <= _MOST_STEPS else ["...", *steps[-_MOST_STEPS:]])


def _tests(names: tuple[str, ...], markup: PlainText) -> str:
    shown = ", ".join(markup.code(name) for name in names[:_MOST_TESTS])
    more = len(names) - _MOST_TESTS
    return f"{shown} and {more} more" if more > 0 else shown or "tests"
