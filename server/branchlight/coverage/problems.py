"""The messages about what went wrong in measuring, or was left out."""

from collections.abc import Sequence
from pathlib import Path

from branchlight.coverage.broken_tests import BrokenTest, broken_tests
from branchlight.errors import UserError
from branchlight.jvm.build.state import Compiled
from branchlight.jvm.junit import TestResult
from branchlight.project.modules import Module
from branchlight.source.structure import Method

_NAMED = 3
_LONGEST_DETAIL = 160


def of_failures(failures: Sequence[TestResult], timeout: float) -> list[UserError]:
    """One message for each way of failing."""
    ways = {
        "failed": ("failed", "A test that fails covers nothing. Mend the test or the code."),
        "exited": ("called System.exit", "Let only `main` exit, and test what it calls."),
        "timeout": (
            f"did not end within {timeout:g} s",
            "Look for an endless loop or wait, or raise the setting testTimeoutSeconds.",
        ),
        "memory": (
            "ran out of memory",
            "Look for something that grows without end, or raise -Xmx in the build's arguments for tests.",
        ),
        "crashed": (
            "brought the JVM down",
            "Look for Runtime.halt, or a crash in native code.",
        ),
    }
    problems = []
    for status, (verb, remedy) in ways.items():
        named = {failure.name: failure for failure in reversed(failures) if failure.status == status}
        if named:
            listed = [_described(named[name]) for name in sorted(named)[:_NAMED]]
            more = f"; and {len(named) - _NAMED} more" if len(named) > _NAMED else ""
            count = "One test" if len(named) == 1 else f"{len(named)} tests"
            problems.append(UserError(f"{count} {verb}: {'; '.join(listed)}{more}.", remedy))
    return problems


def detail_of(failure: TestResult) -> str:
    detail = " ".join(filter(None, map(str.strip, failure.message.splitlines()))).removesuffix(".")
    return detail if len(detail) <= _LONGEST_DETAIL else detail[:_LONGEST_DETAIL] + "..."


def _described(failure: TestResult) -> str:
    detail = detail_of(failure)
    name = failure.name if failure.method else f"the set-up of {failure.name}"
    return f"{name} ({detail})" if detail else name


def of_broken_tests(compiled: Sequence[Compiled], main: Sequence[Compiled]) -> list[UserError]:
    broken = broken_tests(compiled, main)
    problems: list[UserError] = []
    if users := [test for test in broken if test.in_main]:
        files = "One test file" if len(users) == 1 else f"{len(users)} test files"
        problems.append(users[0].problem(f"{files} did not run, as the code under test does not compile"))
    if own := [test for test in broken if not test.in_main]:
        files = "One test file does" if len(own) == 1 else f"{len(own)} test files do"
        problems.append(own[0].problem(f"{files} not compile, and did not run"))
    return problems


def unknown_without(test: BrokenTest) -> UserError:
    what = f"{test.path.name} uses code that" if test.in_main else test.path.name
    return test.problem(f"{what} does not compile, so what it covers is unknown")


def unprobed(method: Method, whole: bool) -> str:
    """`whole`: the method has no probe left, and not just one part of it."""
    if method.broken:
        return f"Branchlight cannot parse `{method.name}`. Write it another way, or exclude it."
    if whole:
        return (
            f"javac rejects `{method.name}` once it has probes, as it does when they make a method too large "
            "for the JVM's limit of 64 KB. Split it, or exclude it."
        )
    return f"javac rejects a probe in `{method.name}`. Write that part another way, or exclude it."


def left_out(test_classes: Sequence[str]) -> UserError:
    names = [name.rpartition(".")[2] for name in test_classes]
    return UserError(
        f"The setting excludeTests leaves out {_listed(names)}.",
        "What only those tests take counts as missed; set it to [] to run them.",
    )


def of_report(
    report: Path, absent: Sequence[Path], unfitting: Sequence[Path], newer: Sequence[Path]
) -> list[UserError]:
    again = "Run the tests with JaCoCo again."
    troubles = (
        (absent, "has no lines of {}, so nothing there is measured", "Check that it is of this module."),
        (unfitting, "is of another version of {}, so nothing there is measured", again),
        (newer, "is older than {}, so the marks there may be wrong", again),
    )
    return [
        UserError(f"{report} {trouble.format(_listed([path.name for path in paths]))}.", remedy)
        for paths, trouble, remedy in troubles
        if paths
    ]


def in_doubt(report: Path) -> UserError:
    return UserError(
        f"{report.name} does not say which of a line's branches were missed, so some are unmeasured.",
        "Remove the setting jacocoReport to have Branchlight run the tests and tell.",
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")


def no_framework(module: Module) -> UserError:
    return UserError(
        f"{module.root.name} has no JUnit, so every branch counts as missed.",
        "Add org.junit.jupiter:junit-jupiter to the build's test dependencies.",
    )


def no_tests(module: Module) -> UserError:
    where = f" in {module.test_sources[0]}" if module.test_sources else ""
    return UserError(
        f"No test was found{where}, so every branch counts as missed.",
        "Generate some; or, if there are tests, check that the build's includes match their names.",
    )
