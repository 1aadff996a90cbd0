"""Adds the checks that would fail if the call went the other way, and finds the one that says the most."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from branchlight.jvm.outcome import FIRST_ANSWERED, FIRST_SINK
from branchlight.solve.usage import Code
from branchlight.write.expect.commands import changes_something, is_query
from branchlight.write.expect.expectation import RESULT, Called, Check, Expectation, is_blank
from branchlight.write.expect.mutant_checks import is_dump, position

_MOST_ADDED = 2

Checks = Sequence[Check | Called]
Differs = Callable[[Check | Called], bool]
"""Whether a check would fail on the other way."""


def under_flip(control: Checks, rival: Checks) -> Differs:
    """From all that holds of one call as it is, and with a condition flipped."""
    ours, theirs = ({_plain(each) for each in some} for some in (control, rival))
    changed = {_key(each) for each in ours - theirs}
    made = {_key(each) for each in theirs}

    def differs(check: Check | Called) -> bool:
        if isinstance(check, Called) and not check.times:
            return any(key[0] == check.stub and (check.untouched or key == _key(check)) for key in made)
        return _key(check) in changed

    return differs


def beside_sibling(sibling: Checks) -> Differs:
    """From all that holds of another test, which has other values and numbers its own objects."""
    theirs = {_key(each): each for each in sibling if isinstance(each, Check)}
    commands = {each.method.name for each in sibling if isinstance(each, Called)}

    def differs(check: Check | Called) -> bool:
        if isinstance(check, Called):
            return (check.method.name in commands) != bool(check.times)
        other = theirs.get(_key(check))
        if not other or (other.claim, other.value) == (check.claim, check.value):
            return False
        if check.claim == "same" or FIRST_SINK < check.place.root <= FIRST_ANSWERED:
            return False
        # What neither call changed differs only because the tests were given other values.
        return check.place.root == RESULT or check.changed or other.changed

    return differs


def with_contrast(expectation: Expectation, ours: Checks, differs: Differs, code: Code) -> Expectation:
    """`ours` is all that could be asserted of this call."""
    chosen = [each for each in expectation.checks if isinstance(each, Check)]
    body = code.text.lower()
    has_result = any(each.place.root == RESULT for each in chosen)

    def is_usable(check: Check) -> bool:
        place = check.place
        vague = check.claim in ("not null", "instance") or place.internal or is_dump(check)
        vague |= len(place.route) > 1 and bool(place.type.dimensions)
        vague |= has_result and place.root != RESULT and ".toString()" in place.route
        has_variable = place.root > FIRST_SINK or check.changed
        return has_variable and not vague and all(_key(each) != _key(check) for each in chosen)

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
    if omission in expectation.checks or (is_query(omission.method) and not needed):
        return expectation
    if not (needed or len(kept) < len(expectation.checks)):
        return expectation
    return replace(expectation, checks=(*kept, omission))


def with_focus(expectation: Expectation, differs: Differs) -> Expectation:
    """The result itself if that differs; or else a command, a part of the result, or another effect."""

    def rank(check: Check | Called) -> tuple[int, bool, int]:
        if isinstance(check, Called):
            return (1 if check.times else 4), is_query(check.method), not changes_something(check.method)
        route, blank = check.place.route, is_blank(check)
        if check.place.root != RESULT:
            return (3 if check.changed else 5), blank, len(route)
        return (2 if check.place.about.strip() or blank else 0), blank, len(route)

    focus = min(filter(differs, expectation.checks), key=rank, default=None)
    return replace(expectation, focus=focus)


def _plain(check: Check | Called) -> Check | Called:
    return replace(check, changed=False) if isinstance(check, Check) else check


def _key(check: Check | Called) -> tuple[int | None, object]:
    """A collection is one thing, whether its contents are compared or its size."""
    if isinstance(check, Called):
        return check.stub, check.method.name
    route = tuple(move for move in check.place.route if isinstance(move, str))
    counts = route[-1:] in ((".size()",), (".length",)) and route[1:]
    return None, (check.place.root, route[:-1] if counts else route)
