"""Asks the symbolic solver about mutants, by writing each question into a copy of the source as a branch.

One branch is taken when the mutant changes a value: an input for it is worth running, and if it is
infeasible the mutant is equivalent. Another, for a method that is a plain formula, is taken when the method
and its mutated twin give different results. The copy is only analysed, and never run.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from branchlight.jvm.candidate import Candidate
from branchlight.jvm.mutants import Function, Mutant
from branchlight.solve.results import Goal, Infeasible
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic.solver import SymbolicSolver
from branchlight.source.parser import parse
from branchlight.source.text import Edit, Span, Text, apply_edits

_Question = tuple[Mutant, str]
"""With what it means if the branch is infeasible."""


class Prover:
    """Works beside its caller, until it is closed."""

    def __init__(
        self, subject: Subject, mutants: Sequence[Mutant], solver: SymbolicSolver, seed: int
    ) -> None:
        self._solver = solver
        self.equivalent: dict[Mutant, str] = {}
        """Each with the reason."""
        self._inputs: list[tuple[Candidate, int]] = []
        self._questions: dict[Goal, _Question] = {}
        text, places = _questioned(subject.file.text, mutants)
        if places:
            file = parse(subject.file.path, text)
            self._questions = {d.branches[0]: places[d.span] for d in file.decisions if d.span in places}
            solver.start(replace(subject, file=file), self._questions, seed)

    @property
    def idle(self) -> bool:
        return not self._questions or self._solver.idle

    def poll(self) -> list[tuple[Candidate, int]]:
        """New inputs, each with the mutant that it should infect. Read `idle` first."""
        self._listen()
        inputs, self._inputs = self._inputs, []
        return inputs

    def settle(self, mutants: int) -> None:
        self._solver.settle(goal for goal, (mutant, _) in self._questions.items() if mutants >> mutant.id & 1)

    def wait(self) -> None:
        self._listen()  # or what is waiting to be polled would end the wait at once
        self._solver.wait(0.05)

    def close(self) -> None:
        self._solver.stop()

    def _listen(self) -> None:
        for proposal in self._solver.poll() if self._questions else ():
            if proposal.goal not in self._questions:
                continue
            mutant, reason = self._questions[proposal.goal]
            if isinstance(proposal.result, Infeasible):
                self.equivalent.setdefault(mutant, reason)
            elif isinstance(proposal.result, Candidate):
                self._inputs.append((proposal.result, 1 << mutant.id))


def _questioned(text: Text, mutants: Sequence[Mutant]) -> tuple[Text, dict[Span, _Question]]:
    """The copy, and where in it each question's condition stands."""
    insertions = sorted(
        (each for mutant in mutants for each in _insertions(text, mutant)), key=lambda i: i[0]
    )
    places = {}
    shift = 0
    for offset, (before, condition, after), question in insertions:
        if question:
            start = offset + shift + len(before)
            places[Span(start, start + len(condition))] = question
        shift += len(before) + len(condition) + len(after)
    return apply_edits(text, (Edit(Span(at, at), "".join(parts)) for at, parts, _ in insertions)), places


def _insertions(text: Text, mutant: Mutant) -> Iterator[tuple[int, tuple[str, str, str], _Question | None]]:
    if mutant.infection:
        never = f"it differs only if the sides of `{mutant.code}` have values that they never have"
        yield mutant.span.start, ("((", mutant.infection, " ? true : true) && "), (mutant, never)
        yield mutant.span.end, (")", "", ""), None
    if function := mutant.function:
        same = f"`{mutant.method.name}` gives the same result with it, for all inputs"
        yield function.body.end, _twins(text, mutant, function), (mutant, same)


def _twins(text: Text, mutant: Mutant, function: Function) -> tuple[str, str, str]:
    body, changed = function.body, mutant.changed
    before, after = text.slice(Span(body.start, changed.start)), text.slice(Span(changed.end, body.end))
    parameters = ", ".join(map(" ".join, function.parameters))
    arguments = ", ".join(name for _, name in function.parameters)
    original, twin = f"$original{mutant.id}", f"$mutant{mutant.id}"
    return (
        f" private static {function.result} {original}({parameters}) {text.slice(body)}"
        f" private static {function.result} {twin}({parameters}) {before} {mutant.replacement} {after}"
        f" private static void $compare{mutant.id}({parameters}) {{ if (",
        f"{original}({arguments}) != {twin}({arguments})",
        ") { return; } }",
    )
