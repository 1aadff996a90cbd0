"""Mutation testing of one file: which mutants its tests kill, and witnesses for the rest."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial, reduce
from operator import or_
from pathlib import Path

from branchlight import janitor
from branchlight.candidate.nodes import Candidate
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.junit import Selector
from branchlight.jvm.mutants import Mutant, mutate
from branchlight.jvm.sandbox.mutant_run import MutantOptions
from branchlight.pipeline.file_context import FileContext
from branchlight.pipeline.mutation.states import State
from branchlight.pipeline.report import Goal
from branchlight.solve.budget import Deadline
from branchlight.solve.goals import bits
from branchlight.solve.mutants.proofs import Prover
from branchlight.solve.mutants.runner import ALL_STEPS, MutantRunner
from branchlight.solve.mutants.scoring import KillHints, MutantScore, score_tests
from branchlight.solve.mutants.suite import Suite
from branchlight.solve.portfolio import Budget, solve
from branchlight.solve.results import Reachable, Witness
from branchlight.solve.subject import Subject
from branchlight.source.structure import Method
from branchlight.write.english.describe import describe_inputs
from branchlight.write.expect.interactions import watched
from branchlight.write.expect.mutant_checks import told_apart
from branchlight.write.render.arrange import arrange
from branchlight.write.row import plain_block
from branchlight.write.writer import Written

_TRIES = 6
_QUICK_TRIES = 2


class Mutation:
    """Compiles the mutants, unless the cache has them. What it learns goes into the cache."""

    def __init__(self, context: FileContext, seed: int, job: Job) -> None:
        self._context = context
        self._seed = seed
        self._known = known = context.cache.mutants
        subject = context.subject
        if known.mutated is None:
            job.report(f"Mutating {subject.file.path.stem}")
            known.mutated = mutate(subject.file, subject.snapshot, subject.compiler, job)
        self._mutants = known.mutated.mutants
        self._runner = MutantRunner(subject, known.mutated, context.solvers.sandbox, job)
        self._expected: dict[Candidate, int] = {}

    def survey(self, methods: Iterable[Method], deadline: Deadline) -> list[Mutant]:
        """Runs the project's own tests against these methods' mutants, and returns those not killed."""
        context, known, methods = self._context, self._known, set(methods)
        if context.settings.jacoco_report:
            raise UserError(
                "Mutants need the tests to be run, and the setting jacocoReport turns that off.",
                "Remove that setting, or use another criterion.",
            )
        wanted = self._within(methods)
        entering = context.session.tests_of(context.subject.file.path)
        tests = {test: KillHints() for method in entering if method in methods for test in entering[method]}
        score = MutantScore()
        if tests and wanted:
            helpers = context.subject.snapshot.compile_tests(self._runner.job)
            score = score_tests(self._runner, [each.folder for each in helpers], tests, wanted, deadline)
        # A test that was left out, or one of another module, may well kill what the others do not.
        covered = {method for method in methods if context.measured.states.get(method) == "covered"}
        doubtful = {m for m in covered if not entering.get(m) or score.unused.intersection(entering[m])}
        score.undecided |= self._within(doubtful)
        for mutant in self._each(wanted):
            known.states[mutant] = "equivalent" if mutant in known.reasons else _state(score, mutant)
        known.outdated &= not known.methods <= methods
        known.methods |= methods
        return [
            mutant for mutant in self._each(wanted) if known.states[mutant] not in ("killed", "equivalent")
        ]

    def prove(self, mutants: Iterable[Mutant], deadline: Deadline) -> None:
        """Sets apart the survivors that Z3 proves equivalent."""
        survivors = [mutant for mutant in mutants if self._known.states[mutant] == "survived"]
        with closing(
            Prover(self._context.subject, survivors, self._context.solvers.symbolic, self._seed)
        ) as prover:
            prover.finish(deadline, self._runner.job)
            prover.inputs()
        self._set_apart(prover.equivalent)

    def sharpen(self, witnesses: Sequence[Witness], deadline: Deadline) -> list[Witness]:
        """As many witnesses, for the same goals, with better inputs and assertions."""
        file = self._context.subject.file
        suite = self._suite(witnesses, self._within({file.method_of(g) for w in witnesses for g in w.goals}))
        suite.choose_assertions(_QUICK_TRIES, deadline.share(0.6))
        suite.move_to_boundaries(deadline)
        return self._finish(suite)

    def kill(
        self, mutants: Sequence[Mutant], witnesses: Sequence[Witness], deadline: Deadline, most: int | None
    ) -> list[Witness]:
        """The witnesses, improved, and more of them. The search tries `most` candidates."""
        context = self._context
        seeds = self._seeds({mutant.method for mutant in mutants}, deadline.share(0.4), most)
        suite = self._suite(witnesses, sum(1 << mutant.id for mutant in mutants))
        suite.choose_assertions(_TRIES, deadline.share(0.4))
        suite.move_to_boundaries(deadline.share(0.25))
        with closing(
            Prover(context.subject, self._each(suite.alive), context.solvers.symbolic, self._seed)
        ) as prover:
            suite.add_killers(seeds, prover, deadline, most)
        self._set_apart(prover.equivalent)
        for kept in suite.kept:
            inputs = describe_inputs(context.subject, kept.witness.candidate)
            self._known.inputs.update(dict.fromkeys(self._each(kept.kills), inputs))
        return self._finish(suite)

    def credit(self, mutants: Sequence[Mutant], written: Written, deadline: Deadline) -> None:
        """Runs the new tests against the mutants: only a test that has failed counts as having killed one."""
        subject, job, states = self._context.subject, self._runner.job, self._known.states
        snapshot = subject.snapshot
        name = f"{subject.file.package}.{written.class_name}".lstrip(".")
        wanted = sum(1 << mutant.id for mutant in mutants if states[mutant] != "equivalent")
        if not (wanted and (written.tests or written.existing)):
            return
        tests = {Selector(name, test.name): KillHints() for test in written.existing}
        # A survivor would meet every test that infects it, and a candidate costs a fraction of a JUnit run.
        stubborn = wanted & ~reduce(or_, self._expected.values(), 0) & ~self._runner.stuck
        trials = [(test.witness.candidate, stubborn) for test in written.tests]
        for test, tried in zip(
            written.tests, self._runner.run(trials, MutantOptions(ALL_STEPS)), strict=True
        ):
            likely = self._expected.get(test.witness.candidate, 0) | tried.killed
            tests[Selector(name, test.name)] = KillHints(likely, stubborn & tried.infected & ~likely)
        helpers = () if written.created else snapshot.compile_tests(job)
        with janitor.scratch() as folder:
            classes: list[Path] = [folder, *(compiled.folder for compiled in helpers)]
            classpath = [*classes[1:], *snapshot.classes, *snapshot.libraries]
            sources = {written.path: written.new_text.content}
            subject.compiler.compile(sources, classpath, folder, snapshot.javac_arguments, job)
            score = score_tests(self._runner, classes, tests, wanted, deadline)
        for mutant in self._each(wanted):
            state = _state(score, mutant)
            if state in ("killed", "unknown") or states[mutant] == "uncovered":
                states[mutant] = state

    def _seeds(self, methods: set[Method], deadline: Deadline, most: int | None) -> list[Candidate]:
        """Inputs for the branches that tests cover already, which nothing else has a reason to solve."""
        context, cache = self._context, self._context.cache
        report = context.measured
        goals: list[Goal] = [
            goal
            for goal, state in report.states.items()
            if state == "covered" and report.source.method_of(goal) in methods
        ]
        if wanted := cache.untried(goals):
            budget = Budget(deadline.left if deadline.timed else None, most, self._seed)
            cache.add(wanted, solve(context.subject, wanted, context.solvers, budget, self._runner.job))
        verdicts = (cache.verdict(goal) for goal in report.states if report.source.method_of(goal) in methods)
        return list(dict.fromkeys(each.witness.candidate for each in verdicts if isinstance(each, Reachable)))

    def _suite(self, witnesses: Sequence[Witness], alive: int) -> Suite:
        judge = partial(_judge, self._context.subject)
        return Suite(
            self._runner, witnesses, alive, judge, self._context.cache.oracles.expectations, self._seed
        )

    def _finish(self, suite: Suite) -> list[Witness]:
        """The cache takes the inputs that have changed, so that it tells of the tests as they are."""
        cache = self._context.cache
        for kept in suite.kept:
            witness = kept.witness
            self._expected[witness.candidate] = kept.kills
            was = None if witness.note else cache.verdict(witness.goals[0])
            if isinstance(was, Reachable) and was.witness.candidate != witness.candidate:
                cache.adopt(witness)
        return [kept.witness for kept in suite.kept]

    def _set_apart(self, reasons: Mapping[Mutant, str]) -> None:
        self._known.reasons.update(reasons)
        self._known.states.update(dict.fromkeys(reasons, "equivalent"))

    def _within(self, methods: Iterable[Method]) -> int:
        """What the user has excluded from coverage is not mutated either."""
        report = self._context.measured
        line_of = report.source.text.line_of
        excluded = {g.line for g, state in report.states.items() if state == "excluded"}
        measured = (method for method in methods if report.states.get(method) in ("covered", "missed"))
        return sum(
            1 << mutant.id
            for mutant in self._each(self._runner.mutated.within(measured))
            if line_of(mutant.span.start) not in excluded
        )

    def _each(self, mutants: int) -> list[Mutant]:
        return [self._mutants[number] for number in bits(mutants)]


def _state(score: MutantScore, mutant: Mutant) -> State:
    if score.killed >> mutant.id & 1:
        return "killed"
    if score.undecided >> mutant.id & 1:
        return "unknown"
    return "survived" if score.reached >> mutant.id & 1 else "uncovered"


def _judge(subject: Subject, witness: Witness) -> tuple[set[int], set[int]]:
    variables = arrange(plain_block(subject), witness.candidate, watched(subject, witness)).variables
    return told_apart(subject, witness, {at: variable.type for at, variable in variables.items()})
