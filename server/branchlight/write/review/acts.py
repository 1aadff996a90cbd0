"""Runs private copies of existing tests without their assertions, to learn which way each call now goes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from branchlight.jvm.junit import TestResult
from branchlight.solve.goals import GoalTable
from branchlight.solve.subject import Subject
from branchlight.source.structure import Branch
from branchlight.source.text import Edit, Text, apply_edits
from branchlight.write.review.readback import ParsedTest
from branchlight.write.verify.verifier import Verifier

_SITE = re.compile(r"<<<(.*):(\d+)>>>")
_CALL = """try {{ {0}; }} catch (Throwable $t) {{
    StackTraceElement[] $s = $t.getStackTrace();
    if ($s.length == 0) return;
    throw new AssertionError("<<<" + $s[0].getFileName() + ":" + $s[0].getLineNumber() + ">>>");
}}"""


@dataclass(frozen=True, slots=True)
class Act:
    """One run of a test, or of a row of its table, to the end of its call."""

    taken: frozenset[Branch]
    """In the file under test."""
    arranged: frozenset[Branch]
    """Those that Arrange, or initialising the class, takes without the call."""
    thrown_at: int | None
    """The line of the file under test that made the exception, if one did."""


def trace_acts(
    subject: Subject, text: Text, tests: Mapping[str, ParsedTest], verifier: Verifier
) -> dict[str, list[Act]]:
    """No run at all for a test that does not compile without its assertions."""
    file, table = subject.file, GoalTable(subject)
    name = f"{file.package}.{file.path.stem}".lstrip(".")

    def run(steps: Callable[[ParsedTest], str]) -> dict[str, list[TestResult]] | None:
        copy = apply_edits(text, [Edit(each.steps, f"{steps(each)}\n") for each in tests.values()])
        return None if verifier.compile(copy) else verifier.invocations(list(tests), probed=True)

    def branches(result: TestResult) -> frozenset[Branch]:
        return frozenset(goal for goal in table.goals(result.hits) if isinstance(goal, Branch))

    def line(result: TestResult) -> int | None:
        site = _SITE.search(result.message)
        return int(site[2]) if site and site[1] == file.path.name else None

    before = run(lambda _: f'try {{ Class.forName("{name}"); }} catch (Throwable $t) {{}}')
    after = before and run(lambda parsed: _CALL.format(parsed.invocation))
    if before and after:
        return {
            test: [
                Act(branches(whole), branches(start), line(whole))
                for start, whole in zip(before[test], after[test], strict=False)
            ]
            for test in tests
        }
    if len(tests) == 1:
        return {test: [] for test in tests}
    return {test: trace_acts(subject, text, {test: each}, verifier)[test] for test, each in tests.items()}
