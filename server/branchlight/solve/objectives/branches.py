"""Seeks inputs that take a file's branches and enter its methods, all at once.

Each open goal keeps a small population of its nearest misses, and is chosen less often the longer it has
gone without progress.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from branchlight.candidate.nodes import Call, Candidate, Items, Literal, Prepared, Stub
from branchlight.candidate.tree import prepare, walk, without_aliases
from branchlight.jvm.outcome import Run
from branchlight.solve.archive import Archive
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.search import guided
from branchlight.solve.search.entries import Entry
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.search.feedback import without_idle_answers
from branchlight.solve.search.frontier import Frontier, GoalPopulation, Near, Parent
from branchlight.solve.search.loop import Objective, Trial
from branchlight.solve.search.mutation import Focus
from branchlight.solve.values.recipes import is_jdk
from branchlight.source.structure import Method, SourceFile

_DEAREST_PARENT = 220
_VISITORS = 12
_CORPUS = 400
_SUBSTITUTIONS = 8
_MOST_WAITING = 160
_LIKE_A_TWIN = 0.12
_DIRECT_ONLY = 400
"""Evaluations spent on the file's own methods before other classes are tried."""


@dataclass(slots=True)
class _Route:
    """The file's own entries that lead to a method."""

    entries: list[Entry] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    callers: list[Method] = field(default_factory=list)


class BranchObjective(Objective[Run]):
    def __init__(
        self,
        file: SourceFile,
        table: GoalTable,
        outline: CallGraph,
        factory: CandidateFactory,
        archive: Archive,
        wanted: int,
        rng: Random,
    ) -> None:
        super().__init__()
        self._table = table
        self._outline = outline
        self._archive = archive
        self._rng = rng
        self._factory = factory
        self._setup = factory.setup()
        self._entered = table.mask(file.methods)
        self.suggested += (Trial(Candidate(call, self._setup)) for call in factory.examples)
        self._signatures: set[int] = set()
        self._substituted: set[Candidate] = set()
        self._promoted = 0
        self._retouching = 0
        self._corpus: list[Parent] = []
        self._visitors: dict[Method, list[Parent]] = {}
        self._focus: dict[int, Focus] = {}
        self._routes: dict[Method, _Route] = {}
        self.frontier = Frontier(file, table, outline, wanted)
        self.unsettled = wanted
        """The goals to breed for, stepping stones included. The caller keeps it up to date."""
        self.exploring = True
        """Runs get follow-ups. The caller ends this with the search, since those have follow-ups too."""
        self.evaluations = 0
        self.last_progress = 0
        """The count of evaluations when a goal was last taken for the first time."""

    def suggest(self, candidate: Candidate) -> None:
        """Runs another solver's candidate next. If it misses, it may still be a good parent."""
        self.suggested.appendleft(Trial(Candidate(candidate.act, candidate.setup or self._setup)))

    def weights(self) -> Mapping[int, float]:
        weights = self.frontier.weights(self.unsettled, self._archive)
        self._retouching = sum(1 << probe for probe in weights)
        return weights

    def breed(self, goal: int) -> Trial | None:
        population = self.frontier.populations[goal]
        population.fruitless += 1
        population.retouches += self._archive.clean >> goal & 1
        self._factory.values.used = []
        if trial := self._try_for(population):
            trial.producers = self._factory.values.used
        return trial

    def learn(self, batch: Sequence[tuple[Trial, Run]]) -> None:
        for trial, run in batch:
            self._learn(trial, run)

    def _learn(self, trial: Trial, run: Run) -> None:
        self.evaluations += 1
        built = run.ending != "unbuilt" and (run.ending == "returned" or run.hits != 0)
        for producer in trial.producers:
            producer.tried += 1
            producer.worked += built
        signature = hash((run.hits, run.arranged))
        novel = bool(run.hits) and signature not in self._signatures
        if trial.entry:
            trial.entry.producer.tried += 1
            trial.entry.producer.worked += 1 if novel else 0.3 if run.hits else 0
        if self.exploring and (novel or len(self.suggested) < _MOST_WAITING):
            self.suggested += map(Trial, self._factory.feedback.follow_ups(trial.candidate, run))
            self.suggested += map(Trial, self._factory.static_mocks.follow_ups(trial.candidate, run))
        if novel and self._factory.mockito:
            trial.candidate = without_idle_answers(trial.candidate, run)
        before = self._archive.taken
        gained = self._archive.offer(
            trial.candidate,
            run,
            run.hits if novel else run.hits & self._archive.improvable & self._retouching,
        )
        if gained or self._archive.taken != before:
            self.last_progress = self.evaluations
        if early := run.arranged & self._table.everything & ~self._archive.usable & ~self._promoted:
            self._promoted |= early
            self.suggested += map(Trial, _earlier_calls(trial.candidate))
        if not run.hits:
            return
        parent = Parent(trial.candidate)
        if novel:
            self._signatures.add(signature)
            self._keep(parent, run, gained)
        self._measure(parent, run, lenient=novel or self._rng.random() < 0.04)

    def _keep(self, parent: Parent, run: Run, gained: int) -> None:
        if parent.price > _DEAREST_PARENT or run.ending not in ("returned", "threw"):
            return
        rng = self._rng
        _keep_some(self._corpus, parent, _CORPUS, rng)
        for probe in bits(run.hits & self._entered):
            _keep_some(self._visitors.setdefault(self._table.method_of[probe], []), parent, _VISITORS, rng)
        for probe in bits(run.hits & self._archive.usable & ~self._archive.clean):
            self.frontier.populations[probe].admit(Near(parent, 0, None), rng)
        if gained or (run.ending == "returned" and rng.random() < 0.3):
            for place in parent.places:
                if isinstance(place.value, Call | Prepared | Items | Stub):
                    self._factory.values.remember(place.slot, place.value)
                elif gained and isinstance(place.value, Literal) and isinstance(place.value.value, str):
                    self._factory.seeds.learned.learn(place.value.value[:80])
            act = parent.candidate.act
            if gained and run.ending == "returned" and self._outline.owns(act.type.name):
                self._factory.values.remember(
                    act.type, Call(act.type, act.member, act.receiver, without_aliases(act))
                )

    def _measure(self, parent: Parent, run: Run, *, lenient: bool) -> None:
        populations = self.frontier.populations
        for probe, distance in run.distances.items():
            population = populations[probe]
            if not (distance < population.least or (lenient and distance <= population.worst)):
                continue
            if parent.price > _DEAREST_PARENT or (
                run.ending not in ("returned", "threw") and population.members
            ):
                return
            sides = run.compared.get(probe)
            if sides and not population.members:
                for side in sides[isinstance(sides[0], int | float) :]:
                    self._factory.seeds.learned.learn(side)
            if population.admit(Near(parent, distance, sides), self._rng) and sides:
                is_arm = bool(self._table.arms >> probe & 1)
                changes = guided.substitutions(parent.places, sides, self._rng, exact=is_arm)
                for place, new in self._rng.sample(changes, min(len(changes), _SUBSTITUTIONS)):
                    child = self._factory.mutator.replace(parent.candidate, place, new, parent.places)
                    # Each nearer miss of a switch's arm asks for the same value again.
                    if child not in self._substituted:
                        self._substituted.add(child)
                        self.suggested.append(Trial(child))

    def _try_for(self, population: GoalPopulation) -> Trial | None:
        rng, method = self._rng, self._table.method_of[population.probe]
        if population.probe not in self._focus:
            self._focus[population.probe] = self._factory.focus(self._table.goal_of[population.probe])
        focus = self._focus[population.probe]
        self._factory.seeds.method, self._factory.values.preferred = focus.seeds, focus.changing
        route = self._route(method)
        roll = rng.random()
        child = None
        if self._archive.clean >> population.probe & 1:
            child = self._retouch(population.probe, focus)
        elif (
            twins := self.frontier.twins(population.probe) & self._archive.clean
        ) and rng.random() < _LIKE_A_TWIN:
            model = self._archive.best[rng.choice(list(bits(twins)))].candidate
            if fresh := self._fresh(route, population):
                child = self._factory.mutator.with_inputs_of(model, fresh.candidate)
        elif roll < 0.07 and self._corpus:
            child = self._factory.mutator.redirect(rng.choice(self._corpus).candidate, focus)
        elif roll < 0.78 and population.members:
            child = self._nearer(population.choose(rng), focus)
        elif roll < (0.86 if population.members else 0.6):
            relatives = self._visitors.get(method) or self._visitors.get(rng.choice(route.callers))
            if relatives or self._corpus:
                parent = rng.choice(relatives or self._corpus)
                child = (
                    self._factory.mutator.mutate(parent.candidate, parent.places, focus)
                    if relatives and not (focus.hidden and rng.random() < 0.5)
                    else self._factory.mutator.redirect(parent.candidate, focus)
                )
        return Trial(child) if child else self._fresh(route, population)

    def _retouch(self, probe: int, focus: Focus) -> Candidate | None:
        """A change to the goal's best candidate. None leaves it to a fresh one."""
        best, roll = Parent(self._archive.best[probe].candidate), self._rng.random()
        child = self._factory.mutator.without_nulls(best.candidate, best.places) if roll < 0.5 else None
        if child or not self._archive.cut_short >> probe & 1 or roll > 0.8:
            return child
        closed = self._factory.mutator.with_text_closed(best.candidate, best.places) if roll > 0.7 else None
        return closed or self._factory.mutator.mutate(best.candidate, best.places, focus)

    def _nearer(self, near: Near, focus: Focus) -> Candidate | None:
        rng, parent = self._rng, near.parent
        if near.sides and rng.random() < 0.4:
            changes = guided.substitutions(parent.places, near.sides, rng) if rng.random() < 0.3 else []
            if change := (rng.choice(changes) if changes else guided.guess(parent.places, near.sides, rng)):
                return self._factory.mutator.replace(parent.candidate, *change, parent.places)
        return self._factory.mutator.mutate(parent.candidate, parent.places, focus)

    def _fresh(self, route: _Route, population: GoalPopulation) -> Trial | None:
        rng, entries = self._rng, self._factory.entries
        stuck = self.evaluations > _DIRECT_ONLY and population.fruitless > 8
        outside = entries.roundabout() if not route.entries or (stuck and rng.random() < 0.4) else None
        entry = outside or (rng.choices(route.entries, route.weights)[0] if route.entries else None)
        act = entry and entries.call(entry)
        if outside and not act:
            outside.producer.tried += 1
        return Trial(Candidate(act, self._factory.setup()), entry=outside) if act else None

    def _route(self, method: Method) -> _Route:
        if method not in self._routes:
            route = self._routes[method] = _Route()
            for caller, depth in self._outline.leading_to(method).items():
                route.callers.append(caller)
                if entry := self._factory.entries.own.get(caller):
                    route.entries.append(entry)
                    route.weights.append(1 / max(depth, 1) ** 2)
            if method in self._factory.entries.own:  # it comes first, and outweighs all its callers
                route.weights[0] = 2 * sum(route.weights)
        return self._routes[method]


def _keep_some(kept: list[Parent], parent: Parent, most: int, rng: Random) -> None:
    """Once full, the dearer of two makes way, which holds back the growth of candidates."""
    if len(kept) < most:
        kept.append(parent)
    else:
        kept[max(rng.randrange(most), rng.randrange(most), key=lambda at: kept[at].price)] = parent


def _earlier_calls(candidate: Candidate) -> list[Candidate]:
    """Each call that built the candidate's inputs, as a final call: only that one's branches count."""
    calls = [
        Call(step.member.type, step.member, None, step.arguments)
        for step in candidate.setup
        if not (step.undo or step.stubbed)
    ]
    for node in walk(candidate):
        if isinstance(node, Call) and node is not candidate.act:
            calls.append(node)
        elif isinstance(node, Prepared):
            for at, step in enumerate(node.steps):
                if step.member.kind == "method":
                    receiver = prepare(node.value, node.steps[:at])
                    calls.append(Call(step.member.type, step.member, receiver, step.arguments))
    return [Candidate(call, candidate.setup) for call in calls if not is_jdk(call.member.owner)]
