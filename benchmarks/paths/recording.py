"""Records paths from runs on random inputs. The solvers have no part in this, and never see the inputs."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from branchlight.candidate.arithmetic import FLOATS, narrowing
from branchlight.candidate.nodes import Call, Candidate, Items, Literal, Value
from branchlight.candidate.types import STRING, JType
from branchlight.job import Job
from branchlight.jvm.sandbox.evaluator import Evaluation
from branchlight.pipeline.file_context import FileContext
from branchlight.solve.goals import GoalTable
from branchlight.source.structure import Branch, Method

Path = tuple[Branch, ...]

LONG, LONGEST = 50, 300
_RUNS = 200
_LARGEST_SIZE = 30
_QUOTED = re.compile(r"""'([^'\\\n])'|"([^"\\\n]{1,8})\"""")
_ALPHABETS = (
    string.ascii_lowercase,
    string.ascii_letters + "  ",
    string.digits,
    string.digits * 2 + ".-",
    "ab",
)


def traces(
    bench: FileContext, method: Method, candidates: Sequence[Candidate]
) -> list[tuple[Path, Evaluation]]:
    table = GoalTable(bench.subject)
    probes = [table.probe_of[branch] for branch in method.branches if branch in table.probe_of]
    runs = bench.solvers.symbolic.evaluator.traces(bench.subject.snapshot, candidates, probes, Job())
    return [(table.path(run.trace), run) for run in runs]


def record(bench: FileContext, method: Method, call: Call, each: tuple[int, int], seed: int) -> list[Path]:
    """`each` says how many of the distinct short paths that the runs took, and how many long ones."""
    rng = Random(f"{seed} {method.key}")
    text = bench.subject.file.text.slice(method.span)
    words = ["".join(found) for found in _QUOTED.findall(text) if "".join(found).isascii()]
    candidates = []
    for run in range(_RUNS):
        draw = _Draw(rng, 1 + run * _LARGEST_SIZE // _RUNS, words)
        arguments = tuple(draw.value(parameter.type) for parameter in call.member.parameters)
        candidates.append(Candidate(replace(call, arguments=arguments)))
    first, second = traces(bench, method, candidates), traces(bench, method, candidates)
    steady = {
        path: None
        for (path, run), (again, _) in zip(first, second, strict=True)
        if run.completed and path == again
    }
    short = [path for path in steady if 2 <= len(path) <= LONG]
    long = [path for path in steady if LONG < len(path) <= LONGEST]
    return [*rng.sample(short, min(each[0], len(short))), *rng.sample(long, min(each[1], len(long)))]


class _Draw:
    """The arguments of one call, which share a size, an alphabet and often a length."""

    def __init__(self, rng: Random, size: int, words: list[str]) -> None:
        self._rng, self._size = rng, size
        self._pieces = [*rng.choice(_ALPHABETS)]
        if words and rng.random() < 0.6:
            self._pieces = rng.sample(self._pieces, 2) + rng.choices(words, k=6)
        self._lengths = [rng.randint(0, size)] if rng.random() < 0.5 else range(size + 1)

    def value(self, type_: JType) -> Value:
        rng = self._rng
        if type_.dimensions:
            return Items(type_, tuple(self.value(type_.element) for _ in range(rng.choice(self._lengths))))
        sort = type_.primitive
        if not sort:
            return Literal(STRING, "".join(rng.choices(self._pieces, k=rng.choice(self._lengths))))
        if sort == "boolean":
            return Literal(type_, rng.random() < 0.5)
        if sort == "char":
            return Literal(type_, ord(rng.choice(self._pieces)[0]))
        scale = rng.choices([self._size, 100, 100_000], [16, 3, 1])[0]
        number = rng.uniform(-scale / 4, scale)
        return Literal(type_, narrowing(sort)(round(number, 2) if sort in FLOATS else round(number)))
