"""The one place where Z3 is asked. Every query has a limit on its work, counted in Z3's own steps."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

import z3

from branchlight.candidate.arithmetic import FLOATS, WIDTHS, Number, from_bits, narrowing
from branchlight.solve.symbolic.smt import RelaxedScript, Script
from branchlight.solve.symbolic.terms import Term, Variable

_SAFETY_MILLISECONDS = 20_000
"""Some of Z3's procedures do not count their steps. This ends those, and only those."""
_LARGEST_MEGABYTES = 1024
_PREPARE = ("simplify", "propagate-values", "solve-eqs", "elim-uncnstr")
_STEPS_PER_TERM = 200
_STEPS_PER_CHECK = 4000

Changes = dict[str, Number]
"""Values for variables, by name."""


class Failure(Enum):
    IMPOSSIBLE = "no values meet the conditions"
    LIMIT = "Z3 gave up"


class SmtSolver:
    """Has its own Z3 context, so that no earlier subject can change its answers."""

    def __init__(self, seed: int) -> None:
        z3.set_param("memory_max_size", _LARGEST_MEGABYTES)
        self._context = z3.Context()
        self._seed = seed % (1 << 31)
        self.steps = 0
        """Roughly the work so far: unlike a clock, it reads the same on every run."""

    def query(self, script: Script, conditions: Sequence[Term], work: int) -> "Query":
        if isinstance(script, RelaxedScript):
            solver = z3.SimpleSolver(self._context)
        elif any(term.sort in FLOATS for term in script.names):
            solver = z3.Then(
                *_PREPARE, "fpa2bv", "simplify", "ackermannize_bv", "qfbv", ctx=self._context
            ).solver()
        elif any(term.op.startswith("call ") for term in script.names):
            solver = z3.Then(*_PREPARE, "smt", ctx=self._context).solver()
        else:
            solver = z3.SolverFor("QF_BV", ctx=self._context)
        solver.set(random_seed=self._seed, timeout=_SAFETY_MILLISECONDS)
        solver.from_string(
            "\n".join([script.text, *(f"(assert {script.names[term]})" for term in conditions)])
        )
        self.steps += _STEPS_PER_TERM * len(script.names)
        return Query(self, solver, script, work)

    def refutes(self, conditions: Sequence[Term], work: int) -> bool | None:
        """Whether no values at all meet the conditions, in Java's own arithmetic. None at the limit."""
        answer = self.query(Script(conditions, proof=True), conditions, work).check()
        return None if answer is Failure.LIMIT else answer is Failure.IMPOSSIBLE


class Query:
    def __init__(self, smt: SmtSolver, solver: Any, script: Script, work: int) -> None:
        self._smt = smt
        self.work = work
        self._solver = solver
        self._script = script
        self._names = {variable.name: name for name, variable in script.variables.items()}

    def check(self, *assumptions: Any) -> Failure | None:
        self._solver.set(rlimit=self.work)
        try:
            answer = self._solver.check(*assumptions)
        except z3.Z3Exception:  # out of memory
            return Failure.LIMIT
        finally:
            self._smt.steps += _STEPS_PER_CHECK
        self._smt.steps += self.work if answer == z3.unknown else 0
        return None if answer == z3.sat else Failure.IMPOSSIBLE if answer == z3.unsat else Failure.LIMIT

    def solve(self, ranges: Sequence[tuple[Variable, int, int]] = ()) -> Changes | Failure:
        """Values that meet the conditions, with some variables kept within ranges."""
        # Assumptions, because `push` would do work that no limit covers.
        return self.check(*(self._within(*range_) for range_ in ranges)) or self._model()

    def _within(self, variable: Variable, low: int, high: int) -> Any:
        assert variable.bounds
        low, high = max(low, variable.bounds[0]), min(high, variable.bounds[1])
        name, context = self._names[variable.name], self._solver.ctx
        if isinstance(self._script, RelaxedScript):
            number = z3.Int(name, context)
        else:
            number = z3.BitVec(name, WIDTHS[variable.sort], context)
            if variable.sort == "char":
                return z3.And(z3.UGE(number, low), z3.ULE(number, high))
        return z3.And(number >= low, number <= high)

    def _model(self) -> Changes:
        """A variable that Z3 did not need keeps its value."""
        model, changes = self._solver.model(), {}
        for declaration in model.decls():
            if (variable := self._script.variables.get(declaration.name())) is not None:
                changes[variable.name] = _number(variable.sort, model[declaration])
        return changes


def _number(sort: str, value: Any) -> Number:
    if sort == "boolean":
        return bool(z3.is_true(value))
    if sort not in FLOATS:
        return narrowing(sort)(value.as_long())
    if z3.is_fp(value):
        return (
            float("nan")
            if value.isNaN()
            else from_bits(sort, z3.simplify(z3.fpToIEEEBV(value, value.ctx)).as_long())
        )
    fraction = (value.approx(20) if z3.is_algebraic_value(value) else value).as_fraction()
    return narrowing(sort)(float(max(-(10**308), min(10**308, fraction))))
