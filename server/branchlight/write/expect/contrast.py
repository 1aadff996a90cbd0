"""Adds the checks that would fail if the call went the way of another test."""

from collections.abc import Sequence
from dataclasses import replace

from branchlight.jvm.outcome import FIRST_ANSWERED, FIRST_SINK, Observation, SeenItems, SeenObject
from branchlight.solve.usage import Code
from branchlight.write.expect.expectation import RESULT, Called, Check, Expectation
from branchlight.write.expect.interactions import is_query
from branchlight.write.expect.mutant_checks import is_dump, position

_MOST_ADDED = 2


def shows_parts(seen: Observation) -> bool:
    """Whether there is more than a plain result, which is always asserted."""
    return bool(seen.state) or isinstance(seen.result, SeenObject | SeenItems)


def with_contrast(
    expectation: Expectation, ours: Sequence[Check | Called], theirs: Sequence[Check | Called], code: Code
) -> Expectation:
    """`ours` and `theirs` are all that could be asserted of this call and of the other."""
    rivals = {_key(each): each for each in theirs if isinstance(each, Check)}
    chosen = [each for each in expectation.checks if isinstance(each, Check)]
    body = code.text.lower()
    has_result = any(each.place.root == RESULT for each in chosen)

    def differs(check: Check) -> bool:
        rival = rivals.get(_key(check))
        if not rival or (rival.claim, rival.value) == (check.claim, check.value):
            return False
        # What neither call changed differs only because the tests were given other values.
        return check.place.root == RESULT or check.changed or rival.changed

    def is_usable(check: Check) -> bool:
        place = check.place
        shared = not FIRST_SINK < place.root <= FIRST_ANSWERED  # these are numbered by each test for itself
        vague = check.claim in ("not null", "same") or place.internal or is_dump(check)
        vague |= len(place.route) > 1 and bool(place.type.dimensions)
        vague |= has_result and place.root != RESULT and ".toString()" in place.route
        has_variable = place.root > FIRST_SINK or check.changed
        return shared and has_variable and not vague and all(_key(each) != _key(check) for each in chosen)

    def is_named(check: Check) -> bool:
        return bool(check.place.about) and check.place.about.split()[0] in body

    options = [each for each in ours if isinstance(each, Check) and is_usable(each) and differs(each)]
    if any(map(differs, chosen)):
        options = [each for each in options if is_named(each) and len(each.place.route) <= 2]
        options = [each for each in options if ".toString()" not in each.place.route]
    options.sort(key=lambda each: (not is_named(each), len(each.place.route)))
    room = _MOST_ADDED - min(_MOST_ADDED - 1, sum(map(differs, chosen)))
    if not (added := options[:room]):
        return expectation
    roots = {each.place.root for each in added}
    kept = [
        each
        for each in expectation.checks
        if not (isinstance(each, Check) and each.claim == "not null" and each.place.root in roots)
    ]
    return replace(expectation, checks=tuple(sorted([*kept, *added], key=position)))


def with_omission(expectation: Expectation, omission: Called, *, needed: bool) -> Expectation:
    """A command that is not given takes the place of the others. A question is added only if `needed`."""
    kept = [each for each in expectation.checks if not isinstance(each, Called) or each.times]
    if is_query(omission.method):
        said = any(isinstance(each, Called) and each.stub == omission.stub for each in expectation.checks)
        return (
            replace(expectation, checks=(*expectation.checks, omission))
            if needed and not said
            else expectation
        )
    if omission in expectation.checks or not (needed or len(kept) < len(expectation.checks)):
        return expectation
    return replace(expectation, checks=(*kept, omission))


def with_difference_first(
    expectation: Expectation, rival: Observation, family: Sequence[Observation]
) -> Expectation:
    """The first effect names the test, so it is a command that sets the call apart from the others."""

    def givers(command: Called, among: Sequence[Observation]) -> int:
        return sum(
            any(method.name == command.method.name for _, method, _ in each.stub_calls) for each in among
        )

    results = [each for each in expectation.checks if isinstance(each, Check) and each.place.root == RESULT]
    effects = [each for each in expectation.checks if each not in results]
    if not effects or (isinstance(effects[0], Check) and effects[0].changed):
        return expectation
    commands = [each for each in effects if isinstance(each, Called) and not is_query(each.method)]
    given = sorted((each for each in commands if each.times), key=lambda each: givers(each, family))
    spared = [each for each in commands if not each.times and givers(each, [rival])]
    telling = [*(each for each in given if not givers(each, [rival])), *given, *spared][:1]
    return replace(
        expectation, checks=(*results, *telling, *(each for each in effects if each not in telling))
    )


def _key(check: Check) -> tuple[int, tuple[object, ...]]:
    """A collection is one thing, whether its contents are compared or its size."""
    route = tuple(move for move in check.place.route if isinstance(move, str))
    return check.place.root, route[:-1] if route[-1:] in ((".size()",), (".length",)) and route[1:] else route
