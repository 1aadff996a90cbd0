"""The order in which solvers, oracles, mutants and the writer work on a file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from branchlight.job import Job
from branchlight.pipeline import contradictions, writing
from branchlight.pipeline.early_writing import EarlyWriter
from branchlight.pipeline.file_context import FileContext
from branchlight.pipeline.generated import Generated, generated_from
from branchlight.pipeline.mutation.criterion import Adequacy, survey
from branchlight.pipeline.report import Goal, Report
from branchlight.pipeline.schedule import Schedule
from branchlight.solve import portfolio
from branchlight.solve.finishing import Listener
from branchlight.source.text import Text
from branchlight.write.order import in_reading_order


def solve(context: FileContext, goals: Sequence[Goal] | None, schedule: Schedule, job: Job) -> Report:
    """Without `goals` it is the editor's turn at a whole file, which also keeps the mutants' marks fresh."""
    cache, settings, limits = context.cache, context.settings, schedule.limits
    missed = context.measured.missed(goals)
    _run_solvers(context, goals, schedule, job, Listener())
    if limits.model:
        limits.model.solve(context, missed, limits, job)
    if goals is None and (due := cache.mutants.due(settings)):
        survey(context, due, settings.budget_seconds, limits.seed, job)
    return context.report


def generate(
    context: FileContext,
    goals: Sequence[Goal],
    schedule: Schedule,
    open_texts: Mapping[Path, Text],
    job: Job,
    on_preview: Callable[[Generated], None] | None = None,
) -> Generated | None:
    """`on_preview` gets the tests that are verified before the end, from another thread."""
    limits = schedule.limits
    cache, model, missed = context.cache, limits.model, context.measured.missed(goals)
    with closing(EarlyWriter(context, open_texts, on_preview, schedule.previewing(), job)) as early:
        _run_solvers(context, goals, schedule, job, early)
    adequacy = Adequacy(context, goals, schedule, job)
    witnesses = adequacy.suite(cache.witnesses(missed))
    if model and not job.finishing:  # last, as its minutes are no part of the others' time
        left = cache.unsettled(missed)
        model.solve(context, missed, limits, job)
        witnesses = model.advise(context, [*witnesses, *cache.witnesses(left)], open_texts, job)
    generated = None
    if witnesses:
        witnesses = in_reading_order(context.subject, witnesses)
        for_mutants = {witness.candidate for witness in witnesses if witness.note}
        written = writing.write(
            context, witnesses, open_texts, job, parameterized=limits.parameterized, offered=limits.offered
        )
        for rejected in written.rejected:
            if rejected.witness.candidate not in for_mutants:
                cache.reject(rejected.witness.goals, rejected.reason)
        adequacy.credit(written)
        generated = generated_from(written, context.subject.snapshot.module.encoding)
    return (
        model.add_free_form(context, generated, open_texts, limits, job)
        if model and not job.finishing
        else generated
    )


def _run_solvers(
    context: FileContext,
    goals: Sequence[Goal] | None,
    schedule: Schedule,
    job: Job,
    listener: Listener,
) -> None:
    cache, proofs_only = context.cache, schedule.limits.proofs_only
    documenting = 0 if proofs_only else schedule.documenting_seconds(*contradictions.workload(context, goals))
    if wanted := cache.unsettled(context.measured.missed(goals)):
        budget = schedule.solving(documenting, cache.turns)
        cache.add(
            wanted, portfolio.solve(context.subject, wanted, context.solvers, budget, job, (), listener)
        )
    if not proofs_only:
        contradictions.check(context, goals, schedule.documenting(documenting), job)
