"""The JSON of version 1, as report.schema.json has it. The form is public: add to it, and change nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, get_args

from branchlight.api.display.marks import span_of
from branchlight.api.results import FileResult, Results
from branchlight.pipeline import wording
from branchlight.pipeline.checking.results import CheckedTest, Result
from branchlight.pipeline.comparing.results import VERDICTS, Row
from branchlight.pipeline.comparing.wording import as_entry
from branchlight.pipeline.report import Goal, Report, Tally
from branchlight.source.structure import Branch, Method

VERSION = 1

Json = dict[str, Any]

_MOST_COVERING_TESTS = 20
"""Thousands of tests can take one branch, and every branch on the way to it."""


def document_of(results: Results) -> Json:
    saved = results.diff is None

    def entries(kind: type) -> list[Json]:
        return [
            _entry(results.name_of(file.path), file, goal, saved)
            for file in results.files
            for goal in file.goals
            if isinstance(goal, kind)
        ]

    gained = {file: file.branches_gained if saved else 0 for file in results.files}
    totals: Json = {"branches": _counts(results.tally, sum(gained.values()))}
    document: Json = {
        "version": VERSION,
        "totals": totals,
        "files": [{"file": results.name_of(f.path)} | _counts(f.tally, gained[f]) for f in results.files],
        "branches": entries(Branch),
        "methods": entries(Method),
        "findings": [
            {
                "kind": found.kind,
                "file": results.name_of(file.path),
                "line": found.line,
                "message": found.message,
                **dict(found.details),
            }
            for file in results.files
            for found in file.findings()
        ],
        "problems": [{"level": level, "message": str(problem)} for level, problem in results.problems],
        "failingTests": [
            {"package": each.package, "test": each.test, "message": each.detail} for each in results.failures
        ],
        "written": [
            {
                "file": results.name_of(each.path),
                "created": each.before is None,
                "tests": [f"{each.path.stem}#{name}" for name in each.added],
            }
            for each in results.written
        ],
    }
    for file in results.files:
        for extra in file.extras:
            for name, more in extra.json.items():
                document.setdefault(name, []).extend({"file": results.name_of(file.path)} | m for m in more)
    for extra in results.extras:
        document |= extra.json
    if results.mutants is not None:
        totals["mutants"] = results.mutants
    if results.comparisons is not None:
        rows = [row for each in results.comparisons for row in each.rows]
        document["changes"] = [_change(results.name_of(row.path), row) for row in rows]
        totals["changes"] = _tally(VERDICTS, (row.verdict for row in rows))
    if results.tests is not None:
        document["tests"] = [_checked(results.name_of(test.path), test) for test in results.tests]
        totals["tests"] = _tally(get_args(Result), (test.judgement.result for test in results.tests))
    if results.diff is not None:
        document["diff"] = results.diff
    return document


def _counts(tally: Tally, gained: int) -> Json:
    return asdict(tally) | {"coveredAfter": tally.covered + gained}


def _tally(names: Iterable[str], found: Iterable[str]) -> Json:
    counts = Counter(found)
    return {name: counts[name] for name in names}


def _entry(name: str, file: FileResult, goal: Goal, saved: bool) -> Json:
    report = file.report
    source = report.source
    line, column = source.text.position(span_of(goal).start, "utf-32")
    answer, method, state = report.answers.get(goal), source.method_of(goal), report.states[goal]
    entry: Json = {
        "file": name,
        "line": line + 1,
        "column": column + 1,
        "class": f"{source.package}.{method.owner}".lstrip("."),
        "method": method.name,
        "signature": _signature(method),
    }
    if isinstance(goal, Branch):
        covering = list(report.tests.get(goal, ())[:_MOST_COVERING_TESTS])
        entry |= {"condition": goal.decision.condition, "outcome": goal.outcome, "coveredBy": covering}
    code, reason = _reason(report, goal)
    return entry | {
        "state": state,
        "stateAfter": "covered" if saved and state == "missed" and file.gains_test(goal) else state,
        "verdict": answer.verdict if answer else None,
        "reason": reason,
        "reasonCode": code if reason else None,
        "test": file.test_for(goal),
        "inputs": answer.inputs if answer else None,
        "values": dict(answer.values) if answer and answer.values is not None else None,
    }


def _signature(method: Method) -> str:
    if method.kind in ("initializer", "field"):
        return method.name
    return f"{method.name}({', '.join(parameter.type for parameter in method.parameters)})"


def _reason(report: Report, goal: Goal) -> tuple[str, str | None]:
    """With its code first."""
    if report.states[goal] == "missed" and goal in report.failing:
        return "failing-test", wording.gap(report, goal)
    answer = report.answers.get(goal)
    return (answer.reason_code, answer.reason) if answer else ("unmeasured", report.causes.get(goal))


def _change(name: str, row: Row) -> Json:
    code = "not-comparable" if not row.comparable else "no-difference-found" if row.agreed else "not-run"
    code = code if row.verdict == "unknown" else "note"
    return as_entry(row, name) | {"reasonCode": code if row.reason else None}


def _checked(name: str, test: CheckedTest) -> Json:
    return {
        "file": name,
        "line": test.line,
        "name": test.name,
        "result": test.judgement.result,
        "reason": test.judgement.reason,
        "reasonCode": test.judgement.code,
        "branchesOnlyItTakes": test.branches_only_it_takes,
        "mutantsKilled": test.mutants_killed,
        "mutantsUndecided": test.mutants_undecided,
    }
