"""What a command does to one measured file. It is the same in this process and in a job's."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from branchlight.api.features.feature import features_of
from branchlight.api.requests import Request
from branchlight.api.results import FileResult
from branchlight.job import Job
from branchlight.pipeline.engine import Engine, Limits
from branchlight.pipeline.faults import as_message
from branchlight.pipeline.generated import Generated
from branchlight.project.settings import load_settings


@dataclass(frozen=True, slots=True)
class Plan:
    """For all of one project's files."""

    limits: Limits
    solving: bool
    features: bool
    """Some feature has work to do."""
    keeps: bool = False
    """What is solved stays with the engine, for the next request."""


class Work:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.features = features_of(request)

    def load(self, engine: Engine, job: Job) -> None:
        given = {name: value for feature in self.features for name, value in feature.settings().items()}
        engine.load(load_settings(engine.root, given), job)
        for feature in self.features:
            feature.loaded(engine)

    def plan(self, engine: Engine, spent: float, solving: bool) -> Plan:
        """`spent` is each class's share of the time that compiling and running the project's tests took."""
        request, settings = self.request, engine.settings
        # Work alone limits a run that is meant to be repeatable, unless a time is asked for too.
        seconds = request.budget or (None if request.evaluations else settings.budget_seconds)
        if seconds:
            seconds = max(seconds - spent, seconds / 2)  # or a slow suite would leave nothing to solve in
        seed = settings.seed if request.seed is None else request.seed
        limits = Limits(
            seconds,
            request.evaluations,
            seed,
            proofs_only=request.command == "coverage",
            parameterized=request.parameterized,
            without=request.without,
        )
        for feature in self.features:
            limits = feature.limits(limits)
        return Plan(
            limits,
            solving and not request.replaces_solving,
            not all(each.idle(settings) for each in self.features),
        )

    def needed(self, file: FileResult, plan: Plan) -> bool:
        return plan.features or _solves(file, plan)

    def do(
        self,
        engine: Engine,
        file: FileResult,
        plan: Plan,
        job: Job,
        on_preview: Callable[[Generated], None] | None = None,
    ) -> FileResult:
        """Writes nothing. A class that fails keeps what was found so far, and does not stop the others."""
        try:
            if _solves(file, plan):
                if self.request.command == "generate":
                    report, generated = engine.generate(
                        file.path, file.goals, plan.limits, {}, job, on_preview
                    )
                    file = replace(file, report=report, generated=generated)
                else:
                    file = replace(file, report=engine.solve(file.path, file.goals, plan.limits, job))
            for feature in self.features:
                file = feature.file(engine, file, plan.limits, job)
        except Exception as error:
            job.check()
            return file.failing(as_message(error))
        finally:
            if not plan.keeps:
                engine.release(file.path)
        return file


def _solves(file: FileResult, plan: Plan) -> bool:
    """Code that is all covered has no dead branch, but may still contradict its documentation."""
    return plan.solving and (not plan.limits.proofs_only or bool(file.report.missed(file.goals)))
