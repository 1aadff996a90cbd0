"""The criterion: which tests are enough."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.mutants import Mutant
from branchlight.jvm.worker.process import WorkerFault
from branchlight.pipeline import writing
from branchlight.pipeline.file_context import FileContext
from branchlight.pipeline.generated import Generated, generated_from
from branchlight.pipeline.mutation.statements import for_statements
from branchlight.pipeline.mutation.testing import Mutation
from branchlight.pipeline.report import Goal
from branchlight.pipeline.schedule import Schedule
from branchlight.solve.budget import Deadline
from branchlight.solve.results import Witness
from branchlight.source.structure import Method
from branchlight.source.text import Text
from branchlight.write.writer import Written

log = logging.getLogger(__name__)

_PROVING = 0.3


class Adequacy:
    """Accompanies one generation."""

    def __init__(self, context: FileContext, goals: Sequence[Goal], schedule: Schedule, job: Job) -> None:
        self._context, self._schedule = context, schedule
        self._seed, self._job = schedule.limits.seed, job
        self._methods = {goal for goal in goals if isinstance(goal, Method)}
        self._one_branch = len(goals) == 1 and not self._methods
        """Someone is waiting for it, and compiling mutants would take longer than all the rest."""
        self._hunted: tuple[Mutation, list[Mutant]] | None = None

    def suite(self, witnesses: Sequence[Witness]) -> list[Witness]:
        """From the witnesses of the missed goals, which may be none, to those that become tests."""
        context, schedule = self._context, self._schedule
        if self._job.finishing:
            return list(witnesses)
        if schedule.hunts:
            mutation, deadline = Mutation(context, self._seed, self._job), schedule.hunting(len(witnesses))
            mutants = mutation.survey(self._methods, deadline.share(0.4))
            self._hunted = mutation, mutants
            return mutation.kill(mutants, witnesses, deadline, schedule.limits.evaluations)
        if context.settings.criterion == "statement":
            witnesses = for_statements(context.subject, context.measured, witnesses)
        spare = schedule.sharpening(len(witnesses))
        if not (witnesses and spare) or self._one_branch:
            return list(witnesses)
        try:
            return Mutation(context, self._seed, self._job).sharpen(witnesses, spare)
        except WorkerFault as fault:  # the tests are sound without it
            log.warning("Mutants could not be used to sharpen the tests: %s", fault)
            return list(witnesses)

    def credit(self, written: Written) -> None:
        """Once the tests are written."""
        if self._hunted:
            mutation, mutants = self._hunted
            mutation.credit(mutants, written, self._schedule.crediting())


def survey(
    context: FileContext, methods: Iterable[Method], seconds: float | None, seed: int, job: Job
) -> None:
    """Finds which of these methods' mutants survive the project's tests."""
    deadline = Deadline(seconds)
    mutation = Mutation(context, seed, job)
    survivors = mutation.survey(methods, deadline)
    mutation.prove(survivors, deadline.share(_PROVING))


def explain(
    context: FileContext,
    methods: Iterable[Method],
    seconds: float | None,
    most: int | None,
    seed: int,
    job: Job,
) -> None:
    """As `survey`, and also finds inputs that kill the survivors."""
    deadline = Deadline(seconds)
    mutation = Mutation(context, seed, job)
    left = mutation.survey(methods, deadline.share(0.5))
    mutation.kill(
        [each for each in left if context.cache.mutants.states[each] == "survived"], (), deadline, most
    )


def kill(context: FileContext, key: str, open_texts: Mapping[Path, Text], job: Job) -> Generated | str:
    """A test that kills the mutant of a finding, or else why there is none."""
    settings, known = context.settings, context.cache.mutants
    if not (mutant := known.find(key)):
        raise UserError(f"{known.file.path.name} has changed since.", "Look for surviving mutants again.")
    mutation = Mutation(context, settings.seed, job)
    seconds = settings.branch_budget_seconds
    witnesses = mutation.kill([mutant], (), Deadline(max(seconds, settings.budget_seconds / 2)), None)
    if mutant in known.reasons:
        return f"No test can kill this mutant, as {known.reasons[mutant]}."
    if not witnesses:
        return f"No input was found that shows a difference if {mutant.change}. There may be none."
    written = writing.write(context, witnesses, open_texts, job)
    if written.rejected:
        return f"An input was found, but {written.rejected[0].reason}."
    if not written.tests:
        return f"{written.class_name}#{written.existing[0].name} was written for this already. Save it."
    survivors = [each for each, state in known.of([mutant.method]).items() if state == "survived"]
    mutation.credit([*survivors, *{mutant}.difference(survivors)], written, Deadline(seconds))
    if known.states[mutant] != "killed":
        return f"The test that was found does not fail if {mutant.change}, so it was dropped."
    return generated_from(written, context.subject.snapshot.module.encoding)
