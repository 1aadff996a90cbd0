"""Compiles and runs tests before they are offered, and mends or rejects those that fail."""

import logging
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from pathlib import Path

from branchlight.candidate.nodes import Injected
from branchlight.candidate.tree import walk
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.javac.compiler import CompileError
from branchlight.jvm.junit import Selector, TestResult
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.jvm.shared_state import Footprint, Readers, changes_in
from branchlight.project.conventions import Conventions
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.source.structure import Method
from branchlight.source.text import Edit, Text
from branchlight.write.english.words import shorten
from branchlight.write.merge.formatting import Formatter
from branchlight.write.merge.insertion import Merged, Placed, merge
from branchlight.write.merge.testfile import TestFileOutline
from branchlight.write.render.block import Explicitness
from branchlight.write.render.method import Draft
from branchlight.write.row import row_for
from branchlight.write.verify.gates import OBJECTION, Gatekeeper
from branchlight.write.verify.interference import Interference
from branchlight.write.verify.other_tests import OtherTests
from branchlight.write.verify.requests import with_requests

log = logging.getLogger(__name__)

_MENDING_RUNS = 4
_MOST_RUN_ALONE = 25
_SUPPRESSIBLE = re.compile(
    r"(?:javac with -Werror|Error Prone): "
    r"\[(cast|deprecation|rawtypes|removal|try|unchecked|CheckReturnValue|\w*ReturnValueIgnored)\]"
)
"""Warnings that show no fault in a test. A set-up call is made for its effect, and not for its result."""


@dataclass(frozen=True, slots=True)
class Rejected:
    witness: Witness
    reason: str


class Verifier:
    def __init__(
        self,
        subject: Subject,
        conventions: Conventions,
        outline: TestFileOutline,
        sandbox: Sandbox,
        folder: Path,
        job: Job,
        *,
        others: OtherTests | None = None,
        failing: bool = False,
    ) -> None:
        """With `failing`, a test is sound if it fails in both JVMs."""
        self._failing = failing
        self._others = others or OtherTests()
        self._subject = subject
        self._conventions = conventions
        self._outline = outline
        self._sandbox = sandbox
        self._folder = folder
        self._job = job
        self._class = f"{subject.file.package}.{conventions.path.stem}".lstrip(".")
        # Even a new class needs the tests' resources, since they may hide the code's own.
        self._helpers = subject.snapshot.compile_tests(job)
        self._classes: list[Path] = []
        self._touched: set[str] = set()
        self._changes: dict[str | None, set[str]] = {}
        self._gatekeeper = Gatekeeper(subject, conventions.path, folder, job)
        self.formatter = Formatter(subject.snapshot.module, conventions, job)
        self.rejected: list[Rejected] = []

    @property
    def warnings(self) -> tuple[UserError, ...]:
        """Why the build may refuse the file all the same."""
        return (*filter(None, [self.formatter.warning]), *self._gatekeeper.warnings)

    def goals_of(self, witness: Witness) -> int:
        """Those that its test must be seen to take. An injected bean is made before its test begins."""
        probes, path = self._subject.snapshot.probes, self._subject.file.path
        receiver, goals = witness.candidate.act.receiver, witness.goals
        if receiver and any(isinstance(part, Injected) for part in walk(receiver)):
            goals = tuple(g for g in goals if not (isinstance(g, Method) and g.kind == "constructor"))
        return sum({1 << probe for goal in goals if (probe := probes.id_of(path, goal)) is not None})

    def run_existing(self, names: Sequence[str]) -> dict[str, TestResult]:
        """On probed classes."""
        self.require_sound_file()
        return self.run(names, probed=True)

    def verify(self, drafts: Sequence[Draft]) -> Merged:
        """Every test in the result has compiled, taken its goals, and passed alone and among others."""
        if not self._failing:
            drafts = with_requests(self._subject, self._conventions, drafts, self._run_trials)
        while (merged := self._by_themselves(drafts)).tests and not self._failing:
            reasons = self.interference([test.name for test in merged.tests])
            if not reasons:
                break
            drafts = [test.draft for test in merged.tests if test.name not in reasons]
            self.rejected += (
                Rejected(row.witness, reasons[test.name])
                for test in merged.tests
                if test.name in reasons
                for row in test.draft.table or (test.draft.row,)
            )
        return merged

    def _run_trials(self, trials: Sequence[Draft]) -> list[tuple[Draft, TestResult, TestResult]]:
        """They are never offered, so what they leave behind is forgotten."""
        while (
            merged := merge(self._subject, self._conventions, self._outline, trials, self.formatter)
        ).tests:
            if not (errors := self.compile(merged.text)):
                probed, plain = self._run_in_both([test.name for test in merged.tests])
                self._changes.clear()
                return [(test.draft, probed[test.name], plain[test.name]) for test in merged.tests]
            log.info("A request does not compile: %s", errors[0])
            trials = [test.draft for test in merged.tests if not any(test.holds_line(e.line) for e in errors)]
            if len(trials) == len(merged.tests):
                break
        return []

    def interference(self, names: Sequence[str]) -> dict[str, str]:
        """Why some of these tests, once run, do not hold among the others. If all do, they join them."""
        changers = [(name, sorted(self._changes[name])) for name in names if self._changes.get(name)]
        # An initialiser's change is laid on whichever test came first, and that one may have gone.
        changes = sorted(set().union(*self._changes.values()))
        tests = [(self._class, name) for name in names]
        new = Footprint(self._class, tests, sorted(self._touched), changes, changers=changers)
        own, *helpers = self._classes
        with self._others.turn():
            classes = [own, *self._others.classes(), *helpers]
            readers = Readers([*classes, *self._subject.snapshot.classes])
            reasons = Interference(new, self._others, self._sandbox, classes, readers, self._job).find()
            if not reasons:
                self._others.offer(new, own)
        return reasons

    def _by_themselves(self, drafts: Sequence[Draft]) -> Merged:
        runs = 0
        passed = False
        sound: dict[int, Draft] = {}
        while (
            merged := merge(self._subject, self._conventions, self._outline, drafts, self.formatter)
        ).tests:
            if errors := self.compile(merged.text) or self.objections(merged.text, merged.edits):
                drafts, passed = self._mend_compile_errors(merged, errors), False
            elif passed:
                break
            else:
                runs += 1
                drafts = self._run_and_mend(merged, sound, may_mend=runs <= _MENDING_RUNS)
                passed = all(id(draft) in sound for draft in drafts)
                if passed and len(drafts) == len(merged.tests):
                    break
        return merged

    def compile(self, text: Text) -> list[CompileError]:
        """The runs that follow are of this text."""
        snapshot = self._subject.snapshot
        output = Path(tempfile.mkdtemp(dir=self._folder))
        self._classes = [output, *(compiled.folder for compiled in self._helpers)]
        sources = {self._conventions.path: text.content}
        return self._subject.compiler.compile(
            sources, self._classpath(), output, snapshot.javac_arguments, self._job
        )

    def objections(self, text: Text, insertions: Sequence[Edit]) -> list[CompileError]:
        """What the build's gates hold against these insertions, in the text that was last compiled."""
        return self._gatekeeper.objections(text, insertions, self._classpath())

    def _classpath(self) -> list[Path]:
        snapshot = self._subject.snapshot
        return [*self._classes[1:], *snapshot.classes, *snapshot.libraries]

    def require_sound_file(self) -> None:
        text = self._conventions.text
        if text and (errors := self.compile(text)):
            raise UserError(f"The test class does not compile: {errors[0]}.", "Mend it, and ask again.")

    def _mend_compile_errors(self, merged: Merged, errors: list[CompileError]) -> list[Draft]:
        own = [error for error in errors if error.path == self._conventions.path]
        blamed = {
            id(test): error for error in reversed(own) for test in merged.tests if test.holds_line(error.line)
        }
        self.require_sound_file()  # javac lays a half-typed line's error on the test that follows it
        if not blamed:
            blamed = self._blame_imports(merged, own) or dict.fromkeys(map(id, merged.tests), errors[0])
        drafts: list[Draft | None] = []
        for test in merged.tests:
            if test.draft.table and id(test) in blamed:
                drafts += map(Draft, test.draft.table)
            elif (error := blamed.get(id(test))) and error.code == OBJECTION:
                drafts.append(self._mend_objection(test, error))
            elif error:
                reason = f"its test does not compile: {shorten(error.message.splitlines()[0], 200)}"
                drafts.append(self._more_explicit(test, reason, Explicitness.RAW))
            else:
                drafts.append(test.draft)
        return [draft for draft in drafts if draft]

    def _mend_objection(self, test: Placed, objection: CompileError) -> Draft | None:
        draft = test.draft
        if (warning := _SUPPRESSIBLE.match(objection.message)) and warning[1] not in draft.suppressed:
            return replace(draft, suppressed=draft.suppressed | {warning[1]})
        reason = f"its test would stop the build, at {shorten(objection.message.splitlines()[0], 200)}"
        return self._more_explicit(test, reason, Explicitness.NATURAL)

    @staticmethod
    def _blame_imports(merged: Merged, errors: list[CompileError]) -> dict[int, CompileError]:
        blamed = {}
        for error in errors:
            line = merged.text.slice(merged.text.line_span(max(error.line, 1)))
            name = line.rstrip(";").rpartition(".")[2]
            users = (test for test in merged.tests if any(name in line for line in test.rendered.lines))
            blamed.update(dict.fromkeys(map(id, users), error))
        return blamed

    def invocations(self, names: Sequence[str], probed: bool) -> dict[str, list[TestResult]]:
        """Plain classes run in the perturbed JVM. A failure around the tests counts against each."""
        selectors = [Selector(self._class, name) for name in names]
        touched = self._touched if probed else None
        results = self._sandbox.tests.run(
            self._classes, selectors, probed, self._job, perturbed=not probed, touched=touched
        )
        for result in results:
            self._changes.setdefault(result.method, set()).update(changes_in([result]))
        around = next((result for result in results if not result.method and result.failed), None)
        by_name: dict[str | None, list[TestResult]] = {}
        for result in results:
            if result.failed or not result.setup:
                by_name.setdefault(result.method, []).append(result)
        missing = TestResult(self._class, None, "skipped", "the test runner did not run it")
        return {name: by_name.get(name) or [around or missing] for name in names}

    def run(self, names: Sequence[str], probed: bool) -> dict[str, TestResult]:
        """A parameterized test has the hits of all its rows, and the first of their failures."""
        return {
            name: replace(
                next((result for result in results if result.status != "passed"), results[0]),
                hits=reduce(or_, (result.hits for result in results)),
            )
            for name, results in self.invocations(names, probed).items()
        }

    def _run_in_both(self, names: Sequence[str]) -> tuple[dict[str, TestResult], dict[str, TestResult]]:
        """On probed classes and, at the same time in the other JVM, on plain ones in reverse order."""
        with ThreadPoolExecutor(1) as beside:
            plain = beside.submit(self.run, names[::-1], probed=False)
            return self.run(names, probed=True), plain.result()

    def _run_and_mend(self, merged: Merged, sound: dict[int, Draft], may_mend: bool) -> list[Draft]:
        """Runs those that are not yet known to be `sound`, and brings that up to date."""
        names = [test.name for test in merged.tests if id(test.draft) not in sound]
        probed, plain = self._run_in_both(names) if names else ({}, {})
        alone = iter(range(_MOST_RUN_ALONE))
        drafts: list[Draft | None] = []
        retried = False
        for test in merged.tests:
            if id(test.draft) in sound:
                drafts.append(test.draft)
                continue
            first, second = probed[test.name], plain[test.name]
            goals = self.goals_of(test.draft.row.witness)
            # What a class sets up once is run by whichever test comes first.
            if goals & ~first.hits and first.status == "passed" and next(alone, None) is not None:
                first = self.run([test.name], probed=True)[test.name]
            wanted = "failed" if self._failing else "passed"
            failure = next((result for result in (first, second) if result.status != wanted), None)
            if not failure and not goals & ~first.hits:
                sound[id(test.draft)] = test.draft
                drafts.append(test.draft)
            elif test.draft.table:
                drafts += map(Draft, test.draft.table)
            elif failure and self._failing:
                drafts.append(
                    self._more_explicit(test, "its test does not always fail", Explicitness.NATURAL)
                )
            elif failure:
                drafts.append(self._mend_failure(test, failure, failure is second, may_mend))
            else:
                last = Explicitness.EXPLICIT if may_mend else Explicitness.NATURAL
                drafts.append(self._more_explicit(test, "its test does not take the branch", last))
            retried |= bool(failure and drafts[-1])
        if retried:  # what made it fail may be another test, so it must meet them all again
            sound.clear()
        return [draft for draft in drafts if draft]

    def _mend_failure(
        self, test: Placed, failure: TestResult, perturbed: bool, may_mend: bool
    ) -> Draft | None:
        where = " in another order, or on another machine" if perturbed else ""
        reason = f"its test fails{where}: {shorten(' '.join(failure.message.split()), 200) or failure.status}"
        row = test.draft.row
        check = test.rendered.checks.get((failure.line or 0) - test.first_line)
        if not may_mend or failure.status != "failed":
            return self._more_explicit(test, reason, Explicitness.NATURAL)
        if not check or test.draft.exchange:
            return self._more_explicit(
                test, reason, Explicitness.NATURAL if perturbed else Explicitness.EXPLICIT
            )
        log.info("%s loses an assertion, because %s", test.name, reason)
        rest = tuple(other for other in row.expectation.checks if other != check)
        # What is left is no longer what the documentation or a model said.
        weaker = replace(row.expectation, checks=rest, origin="observed")
        return replace(test.draft, row=row_for(self._subject, row.witness, weaker))

    def _more_explicit(self, test: Placed, reason: str, last: Explicitness) -> Draft | None:
        """Rejects the test when it is already as explicit as `last`."""
        draft = test.draft
        log.info("%s, written as %s: %s", test.name, draft.explicitness.name.lower(), reason)
        log.debug("%s", "\n".join(test.rendered.lines))
        if draft.exchange:
            return Draft(draft.row)
        if draft.explicitness < last:
            return replace(draft, explicitness=Explicitness(draft.explicitness + 1))
        self.rejected.append(Rejected(draft.row.witness, reason))
        return None
