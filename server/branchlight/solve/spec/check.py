"""Holds a file's methods to their documentation, on the JVM."""

import logging
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from branchlight.candidate.nodes import Call, Candidate, Null, Stub
from branchlight.candidate.tree import walk
from branchlight.candidate.types import Member, has_variable
from branchlight.job import Job
from branchlight.jvm.outcome import Observation
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.solve.budget import Budget, Deadline
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.confirm import flaw_of
from branchlight.solve.goals import GoalTable
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.portfolio import Solvers
from branchlight.solve.results import Witness
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.spec import asking
from branchlight.solve.spec.contract import Returns, Throws
from branchlight.solve.spec.inputs import Inputs
from branchlight.solve.spec.judge import Ruling
from branchlight.solve.spec.library import library_of
from branchlight.solve.spec.plain import fits
from branchlight.solve.spec.terms import UNKNOWN
from branchlight.solve.spec.trial import Breach, Trial
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic.questions import Insertion, Questions
from branchlight.solve.values import seeds
from branchlight.source.structure import Branch, Method

log = logging.getLogger(__name__)

_METHODS_AT_ONCE = 6
_RUNS, _FEWEST_RUNS, _MOST_RUNS = 4000, 24, 300
"""For the file, and then for one method."""
_STEPS = 20_000
_TRIES_AT_A_CALL = 10
_MOST_EXTRAS = 3
_SOLVING = 0.5
"""Z3's share of the time."""


@dataclass
class Checked:
    methods: list[Method] = field(default_factory=list)
    """Those that there was time for."""
    breaches: list[tuple[Breach, Witness]] = field(default_factory=list)
    """For each sentence the simplest comes first. The others are among the witnesses that were given."""
    better: list[Witness] = field(default_factory=list)
    """Each takes the goals of a witness that was given, with an input whose outcome is documented."""
    extras: list[Witness] = field(default_factory=list)
    """Each shows a documented case that no witness does, in a method that has no test."""


def with_contracts(subject: Subject, methods: Sequence[Method]) -> list[Method]:
    """Those that a test can call, and of whose documentation something is understood."""
    if not methods:
        return []
    outline, catalog, library = CallGraph(subject.file, subject.catalog), subject.catalog, library_of(subject)

    def has_contract(member: Member) -> bool:
        info = catalog.describe(member.owner)
        if not info or not all(catalog.accessible(each, subject.file.package) for each in (info, member)):
            return False
        return (
            any(clause.when != UNKNOWN for clause in library.contract(member))
            and member not in outline.static_setters
        )

    return [each for each in methods if each in outline.members and has_contract(outline.members[each])]


def asks_z3(subject: Subject, methods: Sequence[Method]) -> bool:
    return bool(_questions(subject, methods))


def _questions(subject: Subject, methods: Sequence[Method]) -> list[Insertion[Method]]:
    members, library = CallGraph(subject.file, subject.catalog).members, library_of(subject)
    return [
        each
        for method in methods
        for each in asking.insertions(
            subject.file.text, method, members[method], library.contract(members[method])
        )
    ]


def check(
    subject: Subject,
    methods: Sequence[Method],
    witnesses: Sequence[Witness],
    solvers: Solvers,
    budget: Budget,
    job: Job,
) -> Checked:
    """The methods are from `with_contracts`. Stops between two groups of methods when the time is up."""
    started, deadline = time.monotonic(), Deadline(budget.seconds)
    insertions = [] if budget.solvers == "search" else _questions(subject, methods)
    quota = max(_FEWEST_RUNS, min(_MOST_RUNS, _RUNS // max(len(methods), 1)))
    with closing(Questions(subject, insertions, solvers.symbolic, budget.seed)) as questions:
        questions.finish(deadline.share(_SOLVING), job)
        solved: dict[Method, list[Candidate]] = {}
        for method, answer in questions.poll():
            if isinstance(answer, Candidate):
                solved.setdefault(method, []).append(answer)
    checker = _Checker(subject, witnesses, solved, solvers.sandbox, budget.seed, job)
    for at in range(0, len(methods), _METHODS_AT_ONCE):
        job.check()
        checker.check(methods[at : at + _METHODS_AT_ONCE], quota)
        if deadline.passed:
            break
    done = len(checker.checked.methods)
    log.info(
        "Tried the documentation of %d of %d methods in %.1f s",
        done,
        len(methods),
        time.monotonic() - started,
    )
    return checker.checked


class _Checker:
    def __init__(
        self,
        subject: Subject,
        witnesses: Sequence[Witness],
        solved: Mapping[Method, Sequence[Candidate]],
        sandbox: Sandbox,
        seed: int,
        job: Job,
    ) -> None:
        """`solved` has the inputs on which Z3 expects a breach."""
        self._subject = subject
        self._solved = solved
        self._sandbox = sandbox
        self._job = job
        self._rng = Random(seed)
        self._outline = CallGraph(subject.file, subject.catalog)
        self._table = GoalTable(subject)
        self._witnesses: dict[Member, list[Witness]] = {}
        for witness in witnesses:
            self._witnesses.setdefault(witness.candidate.act.member, []).append(witness)
        self.checked = Checked()

    def check(self, methods: Sequence[Method], quota: int) -> None:
        trials = {method: trial for method in methods if (trial := self._trial(method))}
        self.checked.methods += methods
        if not trials:
            return
        self._sandbox.ensure_loaded(self._subject.snapshot)
        self._glance([(trial, candidate) for trial in trials.values() for candidate in trial.first_batch()])
        for method, trial in trials.items():
            for witness in self._own(method):
                trial.learn(witness.candidate, witness.observation)
        self._glance(
            [
                (trial, each)
                for method, trial in trials.items()
                for each in (*trial.second_batch(quota), *self._solved.get(method, ()))
            ]
        )
        plans = {
            method: _Plan(method, trial, self._own(method), self._table) for method, trial in trials.items()
        }
        seen = {each.candidate: each.observation for method in trials for each in self._own(method)}
        unseen = list(
            dict.fromkeys(each for plan in plans.values() for each in plan.candidates() if each not in seen)
        )
        if unseen:
            seen.update(
                zip(
                    unseen,
                    self._sandbox.observe(unseen, self._subject.catalog.getters, self._job),
                    strict=True,
                )
            )
        steady = {candidate: each for candidate, each in seen.items() if not flaw_of(each)}
        for method, plan in plans.items():
            self._conclude(method, trials[method], plan, steady)

    def _conclude(
        self, method: Method, trial: Trial, plan: "_Plan", seen: dict[Candidate, Observation]
    ) -> None:
        def witness(candidate: Candidate) -> Witness:
            return Witness(candidate, seen[candidate], self._table.path(seen[candidate].trace), (method,))

        def is_documented(candidate: Candidate) -> bool:
            ruling = trial.learn(candidate, seen[candidate]) if candidate in seen else None
            return bool(ruling and _decided_by(ruling))

        for breach in plan.breaches:
            candidate = breach.ruling.candidate
            if candidate in seen and (held := trial.confirm(breach, seen[candidate])):
                self.checked.breaches.append((held, witness(candidate)))
        for candidate, old in plan.swaps.items():
            if is_documented(candidate) and not self._table.mask(old.goals) & ~seen[candidate].hits:
                self.checked.better.append(replace(witness(candidate), goals=old.goals))
        self.checked.extras += [witness(candidate) for candidate in plan.extras if is_documented(candidate)]

    def _glance(self, work: Sequence[tuple[Trial, Candidate]]) -> None:
        runs = self._sandbox.glance([candidate for _, candidate in work], _STEPS, self._job) if work else []
        for (trial, candidate), run in zip(work, runs, strict=True):
            trial.learn(candidate, run)

    def _own(self, method: Method) -> list[Witness]:
        return self._witnesses.get(self._outline.members[method], [])

    def _trial(self, method: Method) -> Trial | None:
        subject, member = self._subject, self._outline.members[method]
        info = subject.catalog.describe(member.owner)
        if not info or not (starts := self._starts(method, member)):
            return None
        contract = library_of(subject).contract(member)
        text = self._outline.text(method)
        code = seeds.scan(text, self._rng)
        for constant in info.members:
            if constant.constant is not None and re.search(rf"\b{re.escape(constant.name)}\b", text):
                code.add(constant.constant)
        inputs = Inputs(contract, starts[0].act, code, subject.catalog, self._rng)
        return Trial(contract, inputs, starts, self._table.mask([method]), subject.catalog.ancestry)

    def _starts(self, method: Method, member: Member) -> list[Candidate]:
        """Calls of the method to vary, the most ordinary first."""
        known = [each.candidate for each in self._own(method) if each.observation.ending == "returned"]
        types = [parameter.type for parameter in member.parameters]
        plain = all(
            not has_variable(each) and (each.primitive or fits("", each) or fits((), each)) for each in types
        )
        if member.static and plain and not member.type_parameters:
            blank = Call(member.type, member, None, tuple(Null(each) for each in types))
            setup = next((each.setup for each in known), ())
            inputs = Inputs((), blank, seeds.Seeds(), self._subject.catalog, self._rng)
            known += inputs.ordinary(Candidate(blank, setup), 1)
        if not any(_oddness(each)[0] == 0 for each in known) and (
            entry := self._factory.entries.own.get(method)
        ):
            calls = (self._factory.entries.call(entry) for _ in range(_TRIES_AT_A_CALL))
            known += [Candidate(call) for call in calls if call]
        return sorted(dict.fromkeys(known), key=_oddness)

    @cached_property
    def _factory(self) -> CandidateFactory:
        return CandidateFactory(self._subject, self._outline, self._rng)


class _Plan:
    """Which of a trial's cheap runs are worth repeating from a clean start."""

    def __init__(self, method: Method, trial: Trial, witnesses: Sequence[Witness], table: GoalTable) -> None:
        given = {witness.candidate for witness in witnesses}
        self.breaches: list[Breach] = []
        faulty = set()
        for breach in trial.breaches():
            faulty.add(breach.ruling.candidate)
            first = all(each.clause.sentence != breach.clause.sentence for each in self.breaches)
            if first or breach.ruling.candidate in given:
                self.breaches.append(breach)
        decided = {
            c: by for c, ruling in trial.rulings.items() if c not in faulty and (by := _decided_by(ruling))
        }
        spare = sorted(decided.keys() - given, key=lambda c: (price(c), repr(c.act.arguments)))
        self.swaps: dict[Candidate, Witness] = {}
        for witness in witnesses:
            if (
                witness.candidate not in decided
                and witness.candidate not in faulty
                and not _is_on_a_boundary(witness)
            ):
                goals = table.mask(witness.goals)
                able = (c for c in spare if c not in self.swaps and not goals & ~trial.rulings[c].seen.hits)
                # A null would make a weak test of a method that has more to show.
                if chosen := next(
                    (c for c in able if _oddness(c)[0] <= _oddness(witness.candidate)[0]), None
                ):
                    self.swaps[chosen] = witness
        untested = any(method in witness.goals for witness in witnesses)
        shown = {decided[c] for c in (*given, *self.swaps) if c in decided}
        unshown = {
            decided[c]: c for c in reversed(spare) if decided[c] not in shown and _throws(trial.rulings[c])
        }
        self.extras = list(unshown.values())[:_MOST_EXTRAS] if untested else []

    def candidates(self) -> Iterator[Candidate]:
        yield from (breach.ruling.candidate for breach in self.breaches)
        yield from self.swaps
        yield from self.extras


def _decided_by(ruling: Ruling) -> str | None:
    """The sentence that gives this run's outcome."""
    deciding = (clause for clause in ruling.kept() if isinstance(clause.outcome, Returns | Throws))
    clause = next(deciding, None)
    return clause.sentence if clause and not ruling.broken() else None


def _throws(ruling: Ruling) -> bool:
    return ruling.seen.ending == "threw" and not any(
        isinstance(part, Stub) for part in walk(ruling.candidate)
    )


def _oddness(candidate: Candidate) -> tuple[int, float]:
    return sum(isinstance(part, Null | Stub) for part in walk(candidate)), price(candidate)


def _is_on_a_boundary(witness: Witness) -> bool:
    """Its input may have been moved to where a wrong comparison shows, and another would lose that."""
    goal = witness.goals[0]
    return (
        isinstance(goal, Branch)
        and goal.decision.kind in ("if", "ternary", "value")
        and bool(re.search(" [<>]=? ", goal.decision.condition))
    )
