"""What has been solved of one file, kept for as long as its snapshot is current."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from branchlight.candidate.nodes import Candidate
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.snapshot import Snapshot
from branchlight.pipeline.input_values import values_of
from branchlight.pipeline.mutation.states import Mutants
from branchlight.pipeline.oracles import Oracles
from branchlight.pipeline.report import Answer, Finding, Goal, Report
from branchlight.solve.results import Infeasible, Reachable, Solution, Unknown, Verdict, Withheld, Witness
from branchlight.solve.subject import Subject
from branchlight.write.english.describe import describe_inputs
from branchlight.write.english.path_text import branches_taken
from branchlight.write.row import Row, row_for


class SolveCache:
    def __init__(self, path: Path, snapshot: Snapshot, compiler: Compiler) -> None:
        self.subject = Subject(snapshot.files[path], snapshot, Catalog(compiler, snapshot), compiler)
        self.turns = 0
        self.progressing = True
        """The last turn settled a goal, so another may too."""
        self.oracles = Oracles()
        self.mutants = Mutants(self.subject.file)
        self.nearest: dict[Goal, Candidate] = {}
        self._extras: dict[object, Witness] = {}
        self._remarks: dict[Goal, Answer] = {}
        self._verdicts: dict[Goal, Verdict] = {}
        self._answers: dict[Goal, Answer] = {}
        self._rows: dict[int, tuple[Witness, Row]] = {}
        self._findings: dict[tuple[str, int], Finding] = {}

    def unsettled(self, goals: Iterable[Goal]) -> list[Goal]:
        return [goal for goal in goals if isinstance(self._verdicts.get(goal), Unknown | None)]

    def untried(self, goals: Iterable[Goal]) -> list[Goal]:
        return [goal for goal in goals if goal not in self._verdicts]

    def add(self, goals: Sequence[Goal], solution: Solution) -> None:
        reached: dict[int, Answer] = {}  # many goals share a witness
        for goal in goals:
            verdict = self._verdicts[goal] = solution.verdicts[goal]
            if not isinstance(verdict, Reachable):
                self._answers[goal] = self._answer(verdict)
                continue
            if id(verdict.witness) not in reached:
                reached[id(verdict.witness)] = self._answer(verdict)
            self._answers[goal] = reached[id(verdict.witness)]
        for found in solution.findings:
            inputs = describe_inputs(self.subject, found.candidate)
            message = found.message[:1].upper() + found.message[1:]
            message += "" if inputs == "none" else f". Inputs: {inputs}"
            self.find(Finding(found.kind, found.line, message))
        for extra in solution.extras:
            self._extras.setdefault((extra.goals, extra.wording or extra.candidate), extra)
        self.nearest.update(solution.nearest)
        self.turns += 1
        self.progressing = len(self.unsettled(goals)) < len(goals)

    def find(self, finding: Finding) -> None:
        """The first of its kind on its line stands."""
        self._findings.setdefault((finding.kind, finding.line), finding)

    def verdict(self, goal: Goal) -> Verdict | None:
        return self._verdicts.get(goal)

    def remark(self, goal: Goal, answer: Answer) -> None:
        """What a model says of a goal without a witness. It is shown while the goal is unsettled."""
        self._remarks[goal] = answer

    def adopt(self, witness: Witness) -> None:
        """It becomes the witness of its goals."""
        verdict = Reachable(witness)
        answer = self._answer(verdict)
        for goal in witness.goals:
            self._verdicts[goal], self._answers[goal] = verdict, answer

    def reject(self, goals: Iterable[Goal], reason: str) -> None:
        """Their witness gave no sound test. Another turn may find a better one."""
        for goal in goals:
            self._verdicts[goal] = Unknown(reason)
            self._answers[goal] = replace(self._answers[goal], reason=reason, code="test-rejected")

    def witnesses(self, goals: Iterable[Goal]) -> list[Witness]:
        """Each is kept for goals among these only, so that its test is named after what was asked for."""
        groups: dict[int, tuple[Witness, list[Goal]]] = {}
        for goal in goals:
            if isinstance(verdict := self._verdicts.get(goal), Reachable):
                groups.setdefault(id(verdict.witness), (verdict.witness, []))[1].append(goal)
        needed = [
            witness
            if set(wanted) == set(witness.goals)
            else replace(witness, goals=tuple(sorted(wanted, key=lambda goal: _rank(witness, goal))))
            for witness, wanted in groups.values()
        ]
        reached = {goal for witness in needed for goal in witness.goals}
        return [*(extra for extra in self._extras.values() if extra.goals[0] in reached), *needed]

    def row(self, witness: Witness) -> Row:
        """It is kept, as its answer and its test both need it."""
        if id(witness) not in self._rows:
            self._rows[id(witness)] = witness, row_for(self.subject, witness)
        return self._rows[id(witness)][1]

    def over(self, report: Report) -> Report:
        """A test that takes a branch outweighs whatever was solved of it."""
        answers = {goal: self._answers[goal] for goal in report.missed() if goal in self._answers}
        answers = {
            g: a for g, a in answers.items() if not (g in report.failing and a.verdict == "infeasible")
        }
        answers |= {g: self._remarks[g] for g in self.unsettled(report.missed()) if g in self._remarks}
        contradictions = (found for _, found in self.oracles.reported.values())
        return replace(
            report,
            answers=answers,
            findings=(*self._findings.values(), *contradictions, *self.mutants.findings()),
        )

    def _answer(self, verdict: Verdict) -> Answer:
        match verdict:
            case Reachable(witness):
                told = self.row(witness).comment
                taken = tuple(branches_taken(witness))
                values = values_of(self.subject, witness.candidate)
                return Answer(
                    "reachable", None, told.path, told.inputs, told.expected, taken=taken, values=values
                )
            case Withheld(candidate, reason):
                inputs, values = describe_inputs(self.subject, candidate), values_of(self.subject, candidate)
                return Answer("reachable", reason, inputs=inputs, values=values)
            case Infeasible(reason, conflicts):
                return Answer("infeasible", reason, conflicts=conflicts)
            case Unknown(reason):
                return Answer("unknown", reason)


def _rank(witness: Witness, goal: Goal) -> int:
    return witness.goals.index(goal) if goal in witness.goals else len(witness.goals)
