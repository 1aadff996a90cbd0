"""Tries one method against its contract, in two batches of cheap runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from branchlight.candidate.nodes import Candidate
from branchlight.jvm.outcome import Observation
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.spec.contract import Accepts, Clause, Contract, Forbids, Outcome, Throws
from branchlight.solve.spec.inputs import Inputs, Ladder
from branchlight.solve.spec.judge import Ancestry, Ruling

_FIRST_BASES = 6
_BASES = 3


@dataclass(frozen=True, slots=True)
class Breach:
    clause: Clause
    ruling: Ruling
    outcome: Outcome
    """What should have happened. At the edge of a rule for throwing, this is not the clause's own."""


class Trial:
    def __init__(
        self, contract: Contract, inputs: Inputs, starts: Sequence[Candidate], entry: int, ancestry: Ancestry
    ) -> None:
        """`starts` are calls of the method, and `entry` the probes that show it to be the one that ran."""
        self._contract = contract
        self._inputs = inputs
        self._starts = starts
        self._entry = entry
        self._ancestry = ancestry
        self._changed: dict[Candidate, set[int]] = {}
        self._ladders: list[Ladder] = []
        self.rulings: dict[Candidate, Ruling] = {}

    def first_batch(self) -> list[Candidate]:
        """Calls that ought to return, to vary in the second."""
        return self._new(
            [*self._inputs.ordinary(self._starts[0], _FIRST_BASES), *self._starts[:_FIRST_BASES]]
        )

    def second_batch(self, quota: int) -> list[Candidate]:
        """Every example, and then at most `quota` more."""
        inputs = self._inputs
        returning = [each for each in self.rulings.values() if each.seen.ending == "returned"]
        sound = [
            each
            for each in returning
            if not any(isinstance(c.outcome, Throws | Forbids) and a for c, a in each.applies.items())
        ]
        by_path: dict[int, Candidate] = {}
        for ruling in sound:
            if None not in (ruling.bindings.get(at, 0) for at in range(len(ruling.candidate.act.arguments))):
                by_path.setdefault(ruling.seen.hits, ruling.candidate)
        bases = list(by_path.values())[:_BASES]
        main = bases[0] if bases else self._starts[0]

        def varied(base: Candidate) -> Iterator[Candidate]:
            ladders = list(inputs.ladders(base))
            self._ladders += ladders
            rungs = ((ladder.at, rung) for ladder in ladders for rung in ladder.rungs)
            for at, candidate in chain(inputs.nulls(base), rungs, inputs.singles(base)):
                if base in bases:
                    self._changed.setdefault(candidate, {at})
                yield candidate

        examples = list(inputs.examples(main))
        if all(clause.strength == "example" for clause in self._contract):
            return self._new(examples)
        others = chain(varied(main), inputs.mixtures(main, quota // 3), *map(varied, bases[1:]))
        return self._new([*examples, *islice(others, quota)])

    def learn(self, candidate: Candidate, seen: Observation) -> Ruling | None:
        if seen.hits & self._entry != self._entry:
            return None
        self.rulings[candidate] = ruling = Ruling(self._contract, candidate, seen, self._ancestry)
        return ruling

    def breaches(self) -> list[Breach]:
        """The simplest input first."""
        borne_out = {clause for ruling in self.rulings.values() for clause in ruling.kept()}
        # Each row of a table is a sentence. If the code follows one row, the others are believed too.
        tabled = any(clause.strength == "implied" and clause.when.op in ("==", "and") for clause in borne_out)
        found = [
            Breach(clause, ruling, clause.outcome)
            for candidate, ruling in self.rulings.items()
            for clause in ruling.broken(self._changed.get(candidate))
            if clause.strength != "implied"
            or clause in borne_out
            or (tabled and clause.when.op in ("==", "and"))
        ]
        for ladder in self._ladders:
            rungs = [self.rulings[rung] for rung in ladder.rungs if rung in self.rulings]
            for side in (rungs, rungs[::-1]) if len(rungs) == len(ladder.rungs) else ():
                for at in range(len(side) - 2):
                    found += self._off_by_one(*side[at : at + 3])
        return sorted(found, key=lambda breach: price(breach.ruling.candidate))

    def confirm(self, breach: Breach, seen: Observation) -> Breach | None:
        """The breach as a run from a clean start shows it, or None if that run keeps the contract."""
        before = breach.ruling
        ruling = Ruling(self._contract, before.candidate, seen, self._ancestry)
        if breach.outcome is breach.clause.outcome:
            holds = breach.clause in ruling.broken(self._changed.get(before.candidate))
        else:
            holds = seen.ending == before.seen.ending
        return replace(breach, ruling=ruling) if holds else None

    def _off_by_one(self, outer: Ruling, edge: Ruling, inner: Ruling) -> Iterator[Breach]:
        """The code does enforce a limit, and one step away from where the documentation puts it.

        Neither half would do alone: code may throw for reasons that it does not list, and need not check what
        it asks of its callers.
        """
        refusal = outer.seen.thrown
        if not refusal or not refusal.deliberate or inner.seen.ending != "returned":
            return
        rules = [clause for clause in self._contract if isinstance(clause.outcome, Throws | Forbids)]
        thrown = edge.seen.thrown
        for rule in rules:
            if not outer.applies.get(rule) or inner.applies.get(rule) is not False:
                continue
            if edge.seen.ending == "returned" and edge.applies[rule] and isinstance(rule.outcome, Forbids):
                if not any(isinstance(other.outcome, Throws) and edge.applies[other] for other in rules):
                    yield Breach(rule, edge, Throws(refusal.type))
            elif (
                thrown and (thrown.type, thrown.site) == (refusal.type, refusal.site) and not edge.may_throw()
            ):
                yield Breach(rule, edge, Accepts())
            return

    def _new(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        return [candidate for candidate in dict.fromkeys(candidates) if candidate not in self.rulings]
