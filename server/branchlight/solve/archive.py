"""The best candidate so far for each goal, whichever solver found it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from branchlight.candidate.nodes import Call, Candidate, Null, Prepared, Step, Throw
from branchlight.candidate.tree import Node, has_mocks, is_static_mock, walk
from branchlight.candidate.types import VOID, Member
from branchlight.jvm.outcome import SINKS, Run
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.findings import FindingClassifier, FindingKey, is_from_stub
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.minimize.simplicity import price
from branchlight.source.structure import Branch

_THROWS = 3.0
_OTHER_METHOD = 3.5
_SUBCLASS = 4.0
_OTHER_CLASS = 12.0
_INTERNAL = 25.0
_OUTPUT_UNSEEN = 30.0
_CONTRIVED = 40.0
_BROAD = frozenset({"Exception", "RuntimeException", "Throwable"})
_BUFFERS = SINKS | {"java.lang.StringBuffer"}
_OUTPUTS = ("Writer", "OutputStream", "PrintStream", "Appendable", "StringBuffer", "StringBuilder")
_SLOW_STEPS = 200_000
_SPARES = 3


class Grade(IntEnum):
    CLEAN = 0
    """It returns, or throws on purpose."""
    CRASH = 1
    UNUSABLE = 2
    """It has an effect, hangs or exhausts the JVM, or it fails only because of how its stand-ins behave."""


def grade(run: Run) -> Grade:
    if run.ending == "returned" or (run.ending == "threw" and run.thrown and run.thrown.deliberate):
        return Grade.CLEAN
    return Grade.CRASH if run.ending == "threw" else Grade.UNUSABLE


@dataclass(eq=False)
class Attempt:
    candidate: Candidate
    run: Run
    grade: Grade
    price: float
    hits: int
    """The goals that it is credited with."""
    contrived: bool = False
    """It mocks a static method, sets a hidden field, or its fixture causes a crash that is swallowed."""

    @cached_property
    def has_null(self) -> bool:
        return any(isinstance(node, Null) for node in walk(self.candidate))

    @cached_property
    def is_mute(self) -> bool:
        """It gives no result, and has no buffer from which a test could read what it wrote."""
        act = self.candidate.act
        if self.run.ending != "returned" or act.type != VOID:
            return False
        parts: list[Node] = [*act.arguments]
        if isinstance(act.receiver, Prepared):  # what an earlier call wrote to is not kept, as a rule
            parts += [act.receiver.value, *(s for s in act.receiver.steps if s.member.name.startswith("set"))]
        elif act.receiver:
            parts.append(act.receiver)
        return not any(isinstance(n, Call) and n.type.name in _BUFFERS for part in parts for n in walk(part))


def _sets_hidden_field(part: Node) -> bool:
    steps: tuple[Step, ...] = part.steps if isinstance(part, Prepared) else ()
    return any(step.member.kind == "field" and step.member.visibility != "public" for step in steps)


def _writes(member: Member | None) -> bool:
    return bool(member and any(each.type.name.endswith(_OUTPUTS) for each in member.parameters))


class Archive:
    def __init__(self, table: GoalTable, outline: CallGraph, classifier: FindingClassifier) -> None:
        self._table = table
        self._outline = outline
        self._classifier = classifier
        self._own_member = {probe: outline.members.get(method) for probe, method in table.method_of.items()}
        self._writing = sum(1 << probe for probe, member in self._own_member.items() if _writes(member))
        """The goals in methods that are handed something to write to."""
        catches = [g for g in table.probe_of if isinstance(g, Branch) and g.decision.kind == "catch"]
        self._broad_catches = table.mask(goal for goal in catches if goal.decision.condition in _BROAD)
        methods = (table.method_of[table.probe_of[goal]] for goal in catches)
        self._catching = table.mask(method for method in methods if method.visibility == "public")
        """The methods that have a catch. Each deserves a test in which nothing goes wrong."""
        self._wrappers = {member for method, member in outline.members.items() if not method.branches}
        """The methods that decide nothing themselves."""
        self._branches = table.mask(goal for goal in table.probe_of if isinstance(goal, Branch))
        self._ranks: dict[int, tuple[Grade, bool, float]] = {}
        self._spares: dict[int, list[Attempt]] = {}
        self.best: dict[int, Attempt] = {}
        self.findings: dict[FindingKey, Attempt] = {}
        self.clean = 0
        """The goals that have a clean candidate."""
        self.usable = 0
        """Those that have one which a test could be made of."""
        self.improvable = 0
        """Those whose best candidate passes a null, hides its output or is contrived, perhaps needlessly."""
        self.cut_short = 0
        """Those whose best candidate throws on purpose or catches, though a call could do without."""
        self.taken = 0
        """Those that have any."""

    def offer(self, candidate: Candidate, run: Run, compete: int = 0) -> int:
        """Keeps the candidate for each goal that it is the first to take as well, and returns those goals.

        For the goals in `compete` it is also kept if it is simpler. That costs too much to do on every run.
        """
        quality = self.grade(candidate, run)
        attempt = None
        if quality and (key := self._classifier.classify(candidate, run)):
            known = self.findings.get(key)
            if known is None or compete:
                attempt = self._attempt(candidate, run, quality)
                if known is None or attempt.price < known.price:
                    self.findings[key] = attempt
        settled = (self.clean, self.usable, self.taken)[quality]
        if run.ending == "returned":
            settled &= ~(
                self.cut_short & ~self._catching if run.hits & self._table.catches else self.cut_short
            )
        contested = run.hits & self._table.everything & (~settled | compete)
        if not contested:
            return 0
        attempt = attempt or self._attempt(candidate, run, quality)
        for probe in bits(contested):
            self._contest(probe, attempt)
        return contested & ~settled if quality != Grade.UNUSABLE else 0

    def withdraw(self, attempt: Attempt, goals: int) -> None:
        """The attempt did not hold up for these goals. Each falls back on an earlier one, or opens again."""
        attempt.hits &= ~goals
        for probe in bits(goals):
            if self.best.get(probe) is attempt:
                del self.best[probe], self._ranks[probe]
                self.clean &= ~(1 << probe)
                self.usable &= ~(1 << probe)
                self.taken &= ~(1 << probe)
                self.cut_short &= ~(1 << probe)
                for spare in self._spares.pop(probe, ()):
                    if spare.hits >> probe & 1:
                        self._contest(probe, spare)

    def cover(self, wanted: int) -> list[tuple[Attempt, int]]:
        """Few attempts that take every wanted goal which has one, each with the goals that need it."""
        hardest_first = sorted(bits(wanted & self.usable), key=self._ranks.__getitem__, reverse=True)
        chosen: dict[Attempt, int] = {}
        covered = 0
        for probe in hardest_first:
            if not covered >> probe & 1:
                attempt = self.best[probe]
                chosen[attempt] = self._credit(attempt) & wanted | chosen.get(attempt, 0) | 1 << probe
                covered |= chosen[attempt]
        attempts = list(chosen)
        # From the simplest up: an attempt goes if the harder ones and those kept so far do its work.
        harder = [0]
        for attempt in attempts:
            harder.append(harder[-1] | chosen[attempt])
        kept, result = 0, []
        for position in reversed(range(len(attempts))):
            attempt = attempts[position]
            if chosen[attempt] & ~harder[position] & ~kept:
                result.append((attempt, chosen[attempt] & ~kept))
                kept |= chosen[attempt]
        return result

    def grade(self, candidate: Candidate, run: Run) -> Grade:
        if run.ending != "threw" or not run.thrown:
            return grade(run)
        if is_from_stub(candidate, run.thrown):
            return Grade.CLEAN if run.hits & self._table.catches else Grade.UNUSABLE
        return Grade.UNUSABLE if self._classifier.blames_fixture(candidate, run.thrown) else grade(run)

    def _credit(self, attempt: Attempt) -> int:
        """An exception, or a detour through another class, stands in for no goal that has better."""
        hits = attempt.hits
        if attempt.run.ending == "threw":
            hits &= ~(self._table.returning & self.clean & ~self.cut_short)
        if hits & self._table.catches:
            hits &= ~(self._catching & self.clean & ~self.cut_short)
        if self._is_wrapper(attempt.candidate):
            hits &= ~sum(1 << probe for probe in bits(hits & self._branches) if self._has_direct_call(probe))
        direct = self._outline.owns(attempt.candidate.act.member.owner)
        if attempt.grade == Grade.CLEAN and direct and not attempt.contrived:
            return hits & ~(self._writing * attempt.is_mute)
        equal = (p for p in bits(hits & self.usable) if self._is_no_better(self.best[p], attempt))
        return sum(1 << probe for probe in equal)

    def only_enters(self, candidate: Candidate, goals: int) -> bool:
        """Whether it is kept for a method that decides nothing, and for no branch of what that calls."""
        return self._is_wrapper(candidate) and not goals & self._branches

    def _is_wrapper(self, candidate: Candidate) -> bool:
        return candidate.act.member in self._wrappers and not has_mocks(candidate)

    def _has_direct_call(self, probe: int) -> bool:
        best = self.best.get(probe)
        return bool(best and not best.grade and best.candidate.act.member == self._own_member[probe])

    def _is_no_better(self, best: Attempt, attempt: Attempt) -> bool:
        direct = self._outline.owns(best.candidate.act.member.owner)
        also_direct = self._outline.owns(attempt.candidate.act.member.owner)
        return (best.grade, best.contrived, not direct) >= (attempt.grade, attempt.contrived, not also_direct)

    def _attempt(self, candidate: Candidate, run: Run, quality: Grade) -> Attempt:
        total = price(candidate) + _THROWS * (run.ending == "threw") + run.steps / _SLOW_STEPS
        if not self._outline.owns(candidate.act.member.owner):
            total += _OTHER_CLASS
        elif (receiver := candidate.act.receiver) and not self._outline.owns(receiver.type.name):
            total += _SUBCLASS
        total += _INTERNAL * (self._outline.is_internal(candidate.act.member) and has_mocks(candidate))
        parts = list(walk(candidate))
        receiver = candidate.act.receiver
        unwired = receiver is not None and any(isinstance(part, Null) for part in walk(receiver))
        swallows = bool(run.hits & self._broad_catches) and (unwired or has_mocks(candidate))
        swallows = swallows and not any(isinstance(part, Throw) for part in parts)
        contrived = swallows or any(map(_sets_hidden_field, parts)) or any(map(is_static_mock, parts))
        total += _CONTRIVED * contrived
        return Attempt(candidate, run, quality, total, run.hits & self._table.everything, contrived)

    def _contest(self, probe: int, attempt: Attempt) -> None:
        detour = attempt.candidate.act.member != self._own_member[probe]
        unseen = self._writing >> probe & 1 and attempt.is_mute
        cut = attempt.run.ending == "threw" and self._table.returning >> probe & 1 == 1
        cut |= self._catching >> probe & 1 == 1 and bool(attempt.run.hits & self._table.catches)
        cut &= attempt.grade == Grade.CLEAN
        rank = attempt.grade, cut, attempt.price + _OTHER_METHOD * detour + _OUTPUT_UNSEEN * unseen
        if probe in self._ranks and rank >= self._ranks[probe]:
            return
        if (earlier := self.best.get(probe)) and earlier.grade != Grade.UNUSABLE:
            spares = self._spares.setdefault(probe, [])
            spares[min(len(spares), _SPARES - 1) :] = [earlier]
        self.best[probe], self._ranks[probe] = attempt, rank
        self.taken |= 1 << probe
        flawed = attempt.has_null or bool(unseen) or attempt.contrived
        self.improvable = self.improvable & ~(1 << probe) | flawed << probe
        self.cut_short = self.cut_short & ~(1 << probe) | cut << probe
        if attempt.grade == Grade.CLEAN:
            self.clean |= 1 << probe
        if attempt.grade != Grade.UNUSABLE:
            self.usable |= 1 << probe
