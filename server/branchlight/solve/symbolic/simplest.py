"""Finds values that meet some conditions, and that a person would have chosen: 12, not 1610612736."""

import contextlib
import math
from collections.abc import Iterator, Sequence

from branchlight.candidate.arithmetic import FLOATS, WIDTHS, Number, from_bits, narrowing, to_bits
from branchlight.solve.symbolic.queries import Changes, Failure, Query, SmtSolver
from branchlight.solve.symbolic.smt import Inexpressible, RelaxedScript, Script
from branchlight.solve.symbolic.terms import Term, Variable, evaluator, ordered

_LARGEST_SMALL = 16
_SMALL = [0, *(sign * size for size in range(1, _LARGEST_SMALL + 1) for sign in (1, -1))]
_LETTERS = [ord(letter) for letter in "abzAZ019 _-.,:/\n\t"]
_PRINTABLE = (ord(" "), ord("~"))
_EVALUATION_BUDGET = 40_000
"""In terms evaluated, for each pass that tries values without Z3."""
_MOST_BISECTIONS = 40
_MOST_COUNTED = 1024


def satisfy(smt: SmtSolver, conditions: Sequence[Term], work: int) -> Changes | Failure:
    """All conditions but the last hold for the variables' present values, from which little should change."""
    return _Problem(smt, conditions, work).solve()


def satisfy_long(smt: SmtSolver, conditions: Sequence[Term], work: int, *, exact: bool) -> Changes | Failure:
    """For the hundreds of comparisons of a long path, which are far easier over the integers.

    Unless `exact`, a failure there is final, although an overflow might have helped.
    """
    return _Problem(smt, conditions, work).solve_long(exact)


class _Problem:
    def __init__(self, smt: SmtSolver, conditions: Sequence[Term], work: int) -> None:
        self._smt = smt
        self._conditions = conditions
        self._work = work
        self._terms = ordered(conditions)
        self._variables = _variables(self._terms)
        self._evaluate = evaluator(conditions)
        self._allowance = 0
        self._kept: dict[str, Variable] = {}

    def solve(self) -> Changes | Failure:
        if guessed := self._guess():
            return guessed
        if sum(map(_weight, self._terms)) > self._work:
            return Failure.LIMIT  # merely reading such a formula would take Z3 longer
        reals = any(term.sort in FLOATS for term in self._terms)
        if reals or any(_is_hard(term) or (term.op == "add" and term.depth > 8) for term in self._terms):
            with contextlib.suppress(Inexpressible):
                found = self._ask(RelaxedScript(self._conditions), self._work // 2)
                if not isinstance(found, Failure):
                    return found
        if reals and (guessed := self._guess_extremes()):
            return guessed
        return self._ask(Script(self._conditions), self._work)

    def solve_long(self, exact: bool) -> Changes | Failure:
        if guessed := self._guess() or self._count_up():
            return guessed
        if sum(map(_weight, self._terms)) > self._work:
            return Failure.LIMIT
        with contextlib.suppress(Inexpressible):
            found = self._ask(RelaxedScript(self._conditions), self._work // 2)
            if not (exact and isinstance(found, Failure)):
                return found
        return self._guess_extremes() or self._ask(Script(self._conditions), self._work)

    def _holds(self, changes: Changes) -> bool:
        self._allowance -= len(self._terms)
        return all(self._evaluate(changes))

    def _first(self, changes: Changes, variable: Variable, values: Iterator[Number]) -> Changes | None:
        for value in values:
            if self._allowance < 0:
                break
            allowed = not variable.bounds or variable.bounds[0] <= value <= variable.bounds[1]
            if allowed and self._holds(changed := {**changes, variable.name: value}):
                return changed
        return None

    def _guess(self) -> Changes | None:
        """Most flips need only one variable to take an obvious value."""
        self._allowance = _EVALUATION_BUDGET // 4
        terms = ordered(self._conditions[-1:])
        numbers = [term.value for term in terms if term.fixed and term.sort != "boolean"]
        for variable in _variables(terms)[:4]:
            if found := self._first({}, variable, _obvious(variable, numbers)):
                return found
        return None

    def _count_up(self) -> Changes | None:
        """Z3 takes longer over a chain of divisions of one number than it takes to try the small ones."""
        if len(self._variables) != 1 or not any(map(_is_hard, self._terms)):
            return None
        (variable,) = self._variables
        self._allowance = 10 * _EVALUATION_BUDGET
        return self._first({}, variable, iter(range(_MOST_COUNTED))) if variable.sort in WIDTHS else None

    def _guess_extremes(self) -> Changes | None:
        self._allowance = _EVALUATION_BUDGET
        reals = [variable for variable in self._variables if variable.sort in FLOATS]
        for variable in reals:
            if found := self._first({}, variable, iter(_extremes(variable.sort))):
                return found
        for variable in reals:
            neighbours = (
                near for term in self._terms if term.fixed for near in _neighbours(variable.sort, term.value)
            )
            if found := self._first({}, variable, neighbours):
                return found
        return None

    def _ask(self, script: Script, work: int) -> Changes | Failure:
        query = self._smt.query(script, self._conditions, work)
        found = query.solve()
        if isinstance(found, Failure):
            return found
        if isinstance(script, RelaxedScript):
            mended = self._round_back(found)
            if not mended:
                return Failure.LIMIT
            found = mended
        elif not self._holds(found):  # Z3 saw something opaque as a constant; the run will tell
            return found
        query.work = work // 4
        if isinstance(script, RelaxedScript) or not any(term.sort in FLOATS for term in self._terms):
            found = self._bisect(query, self._restore(query, self._tidy(self._box(query, found))))
        return self._tidy(found)

    def _round_back(self, found: Changes) -> Changes | None:
        """Rounding may have carried a real across a boundary."""
        self._allowance = _EVALUATION_BUDGET
        if self._holds(found):
            return found
        for variable in self._variables:
            if variable.sort in FLOATS:
                value = _value(variable, found)
                near = (
                    *_roundings(variable.sort, value),
                    *_neighbours(variable.sort, value),
                    value * 2,
                    value / 2,
                )
                if mended := self._first(found, variable, iter(near)):
                    return mended
        return None

    def _box(self, query: Query, found: Changes) -> Changes:
        """Asks for all numbers to be small and all characters printable at once."""
        numbers = [
            variable for variable in self._variables if variable.sort in WIDTHS and variable.sort != "char"
        ]
        letters = [(variable, *_PRINTABLE) for variable in self._variables if variable.sort == "char"]
        boxes = [
            [(variable, -size, size) for variable in numbers] + letters for size in (_LARGEST_SMALL, 1024)
        ]
        for box in [*boxes, letters, boxes[0][: len(numbers)]]:
            if all(low <= _value(variable, found) <= high for variable, low, high in box):
                if box:
                    return found
            elif not isinstance(smaller := query.solve(box), Failure) and self._holds(smaller):
                return smaller
        return found

    def _restore(self, query: Query, found: Changes) -> Changes:
        """Where some number must be large, lets one of them be, and gives the others their old values."""
        numbers = [v for v in self._variables if v.sort in WIDTHS and _small_enough(v) == _LARGEST_SMALL]
        if len(numbers) > 1 and any(abs(_value(variable, found)) > _LARGEST_SMALL for variable in numbers):
            for variable in [variable for variable in numbers if _is_plain(variable)][:4]:
                kept = [(v, v.value, v.value) for v in [*self._kept.values(), variable]]
                nearer = found if _value(variable, found) == variable.value else query.solve(kept)
                if not isinstance(nearer, Failure) and self._holds(nearer):
                    found, self._kept[variable.name] = nearer, variable
        return found

    def _bisect(self, query: Query, found: Changes) -> Changes:
        """Brings each number that is still large as near to zero as it can go, without another growing."""
        whole = [variable for variable in self._variables if variable.sort in WIDTHS]
        left = _MOST_BISECTIONS

        def size(variable: Variable) -> int:
            return int(abs(_value(variable, found)))

        def kept(variable: Variable) -> tuple[Variable, int, int]:
            if variable.name in self._kept:
                return variable, variable.value, variable.value
            if variable.sort == "char":
                return (
                    variable,
                    *(_PRINTABLE if _PRINTABLE[0] <= size(variable) <= _PRINTABLE[1] else (0, 0xFFFF)),
                )
            most = max(size(variable), _small_enough(variable))
            return variable, -most, most

        for variable in sorted((v for v in whole if v.name not in self._kept), key=_small_enough):
            low, first = 0, True
            while left and size(variable) > max(low, _small_enough(variable)):
                bound = size(variable) - 1 if first else (low + size(variable)) // 2
                left, first = left - 1, False
                smaller = query.solve(
                    [*(kept(v) for v in whole if v is not variable), (variable, -bound, bound)]
                )
                if smaller is Failure.LIMIT:
                    return found
                if isinstance(smaller, Failure) or not self._holds(smaller):
                    low = bound + 1
                else:
                    found = smaller
        return found

    def _tidy(self, found: Changes) -> Changes:
        """Gives each variable in turn the simplest value with which the conditions still hold."""
        self._allowance = _EVALUATION_BUDGET
        if self._holds(shorter := {name: v for name, v in found.items() if not _is_past_end(name, found)}):
            found = shorter
        changed = [v for v in self._variables if str(found.get(v.name, v.value)) != str(v.value)]
        for variable in changed:
            if _is_plain(variable):
                found = self._first(found, variable, iter([variable.value])) or found
        for variable in changed:
            if str(found[variable.name]) != str(variable.value):
                found = self._first(found, variable, _simpler(variable, found[variable.name])) or found
        return found


def _variables(terms: list[Term]) -> list[Variable]:
    return list({term.name: term for term in terms if isinstance(term, Variable)}.values())


def _value(variable: Variable, changes: Changes) -> Number:
    return changes.get(variable.name, variable.value)


def _weight(term: Term) -> int:
    costly = _is_hard(term) or (term.sort in FLOATS and term.op in ("add", "sub", "sqrt"))
    return 2000 if costly and (term.sort in FLOATS or not any(arg.fixed for arg in term.args)) else 10


def _is_hard(term: Term) -> bool:
    """For bit vectors."""
    return term.op in ("mul", "div", "rem")


def _small_enough(variable: Variable) -> int:
    """A length counts most, since each item is more to read."""
    return (
        0
        if variable.name.endswith(".length")
        else _PRINTABLE[1]
        if variable.sort == "char"
        else _LARGEST_SMALL
    )


def _is_past_end(name: str, changes: Changes) -> bool:
    """Whether it names a character, as in `text[7]`, that its string is now too short to have."""
    string, _, index = name.removesuffix("]").rpartition("[")
    return index.isdigit() and bool(int(index) >= changes.get(f"{string}.length", math.inf))


def _is_plain(variable: Variable) -> bool:
    return bool(variable.sort == "char" or abs(variable.value) <= 1000)


def _obvious(variable: Variable, numbers: list[Number]) -> Iterator[Number]:
    """Simplest first. A larger whole number is left to Z3, which finds the least."""
    sort = variable.sort
    if sort == "boolean":
        yield not variable.value
    elif sort == "char":
        yield from _LETTERS[:1]
        yield from (n for n in numbers if isinstance(n, int) and _PRINTABLE[0] <= n <= _PRINTABLE[1])
        yield from _LETTERS[1:]
    elif sort in FLOATS:
        near = [number + step for number in numbers if abs(number) < 1e15 for step in (0, 1, -1)]
        near += [math.floor(number) for number in near]
        yield from map(narrowing(sort), [0, 1, -1, *sorted(near, key=lambda n: (n % 1 != 0, abs(n))), 2, 0.5])
    else:
        yield from _SMALL


def _simpler(variable: Variable, value: Number) -> Iterator[Number]:
    if variable.sort == "char":
        yield from _LETTERS[: _LETTERS.index(value)] if value in _LETTERS else _LETTERS
    elif variable.sort in FLOATS:
        yield from map(float, _SMALL[:7])
        yield from _roundings(variable.sort, value)
        if value and not 1e-9 < abs(value) < 1e18:
            yield from _extremes(variable.sort)
    elif variable.sort in WIDTHS:
        yield from _SMALL[: _SMALL.index(value)] if value in _SMALL else [*_SMALL, abs(value)]


def _roundings(sort: str, value: float) -> Iterator[float]:
    """With ever more digits."""
    if math.isfinite(value) and abs(value) < 1e15:
        yield from map(narrowing(sort), sorted({math.floor(value), math.ceil(value)}, key=abs))
    if math.isfinite(value) and value:
        for digits in range(8):
            rounded = f"{value:.{digits}e}"
            step = float(f"1e{int(rounded.partition('e')[2]) - digits}")
            for near in (0, step, -step):
                yield narrowing(sort)(float(f"{float(rounded) + near:.{digits}e}"))


def _neighbours(sort: str, value: Number) -> list[float]:
    bits = to_bits(sort, narrowing(sort)(value))
    return [from_bits(sort, bits + step) for step in (0, 1, -1, 2, -2)]


def _extremes(sort: str) -> list[float]:
    largest = from_bits(sort, to_bits(sort, math.inf) - 1)
    return [math.nan, math.inf, -math.inf, -0.0, largest, -largest, from_bits(sort, 1), -from_bits(sort, 1)]
