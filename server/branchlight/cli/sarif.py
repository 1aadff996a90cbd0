"""`--format sarif`: the marks and the findings, for code scanning. SARIF 2.1.0."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from branchlight.api.display.marks import span_of
from branchlight.api.results import FileResult, Results
from branchlight.pipeline import wording
from branchlight.source.text import Span, Text

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"
_FINGERPRINT = "branchlight/v1"
_MOST_RESULTS = 5000
"""GitHub's code scanning shows no more of one run, and refuses a file with five times as many."""
_RULES = {
    "missed-branch": "No test takes this branch.",
    "missed-method": "No test calls this method.",
    "dead-code": "No input can take this branch.",
    "unmeasured": "It is not known whether a test takes this code.",
    "crash": "An input makes the code fail in a way that is not documented.",
    "effect": "An input makes the code write a file, use the network, start a process or exit.",
    "hang": "An input makes the code run on without end.",
    "contradiction": "The code does not do what its documentation says.",
    "mutant": "No test notices this change to the code.",
    "behaviour-changed": "An input makes the code behave differently from the revision before.",
}


def as_sarif(results: Results) -> str:
    found = [each for file in results.files for each in _results(results.name_from_top(file.path), file)]
    return log_of(found, results)


def log_of(found: list[dict[str, Any]], results: Results) -> str:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    problems = [{"level": level, "message": _message(str(problem))} for level, problem in results.problems]
    _number_twins(found)
    if len(found) > _MOST_RESULTS:
        cut = f"Only {_MOST_RESULTS:,} of {len(found):,} results are listed, warnings first."
        problems.append({"level": "warning", "message": _message(cut)})
        found = sorted(found, key=lambda each: each["level"] != "warning")[:_MOST_RESULTS]
    run = {
        "tool": {"driver": {"name": "Branchlight", "version": version("branchlight"), "rules": rules}},
        "invocations": [{"executionSuccessful": not results.failed, "toolExecutionNotifications": problems}],
        "originalUriBaseIds": {_ROOT: {"uri": results.top.as_uri().rstrip("/") + "/"}},
        "columnKind": "utf16CodeUnits",
        "results": found,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1)


def _number_twins(found: list[dict[str, Any]]) -> None:
    seen: Counter[str] = Counter()
    for each in found:
        prints = each["partialFingerprints"]
        seen[prints[_FINGERPRINT]] += 1
        prints[_FINGERPRINT] += f":{seen[prints[_FINGERPRINT]]}"


def result(
    rule: str, level: str, message: str, name: str, text: Text, span: Span, key: str
) -> dict[str, Any]:
    """`key` names it within its file, by nothing that moves with the lines or varies with the inputs."""
    fingerprint = hashlib.sha256(ascii((rule, name, key)).encode()).hexdigest()[:32]
    (line, column), (end_line, end_column) = text.position(span.start), text.position(span.end)
    region = {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column}
    place = {
        "artifactLocation": {"uri": quote(name, errors="surrogateescape"), "uriBaseId": _ROOT},
        "region": {key: value + 1 for key, value in region.items()},
    }
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(message),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {_FINGERPRINT: fingerprint},
    }


def _results(name: str, file: FileResult) -> Iterator[dict[str, Any]]:
    report, text = file.report, file.report.source.text

    def found(rule: str, level: str, message: str, span: Span, detail: object = "") -> dict[str, Any]:
        method = report.source.method_at(span.end)
        key = f"{method and method.key} {''.join(text.slice(span).split())} {detail}"
        return result(rule, level, message, name, text, span, key)

    for goal in file.marks():
        answer = report.answers.get(goal)
        inputs = f". Inputs that get there: {answer.inputs}" if answer and answer.inputs else ""
        message = wording.mark(report, goal) + inputs
        yield found(wording.code_of(report, goal), "note", message, span_of(goal), wording.hint(goal))
    for cause, goals in report.unmeasured(file.goals).items():
        yield found("unmeasured", "warning", cause, span_of(goals[0]))
    for finding in file.findings():
        change = dict(finding.details).get("change", "")
        yield found(finding.kind, "warning", finding.message, text.line_span(finding.line), change)


def _message(text: str) -> dict[str, str]:
    """Square brackets would make a link of the user's code, and braces a placeholder."""
    return {"text": re.sub(r"[\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
