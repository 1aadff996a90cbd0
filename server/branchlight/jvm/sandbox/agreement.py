"""Keeps, of several samples of one candidate, only what they agree on."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from branchlight.candidate.nodes import Literal
from branchlight.jvm.outcome import (
    Default,
    Observation,
    Seen,
    SeenItems,
    SeenLines,
    SeenObject,
    SeenText,
    SeenUnstable,
    Snapshot,
)

_LAST_WORD = re.compile(r"(?:[^\W_]|[-+.,:/\ud800-\udbff](?!\s))*\Z")
"""Two dates, numbers or hashes may start alike by chance, so a shared start ends before such a word."""
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OTHER_LINE_END = "\r\n" if os.linesep == "\n" else "\n"


def with_rerun(first: Observation, other: Observation, cause: str) -> Observation:
    """For another run on this machine, which a test must pass, and take its branches, in too."""
    agreed = with_elsewhere(first, other, cause)
    if agreed.unstable or not first.hits & ~other.hits:
        return agreed
    return replace(
        agreed,
        hits=first.hits & other.hits,
        trace=tuple(probe for probe in first.trace if other.hits >> probe & 1),
        unsteady=first.unsteady or f"whether it is taken depends on {cause}",
    )


def with_elsewhere(first: Observation, other: Observation, cause: str) -> Observation:
    """For a run on another machine, where a test must pass, but may take other branches."""
    if first.unstable:
        return first
    if _ending(first) != _ending(other):
        return replace(first, unstable=f"how it ends depends on {cause}")
    reason = f"it depends on {cause}"
    thrown = first.thrown
    if thrown and other.thrown and thrown.message != other.thrown.message:
        thrown = replace(thrown, message=None)
    others = {snapshot.index: snapshot for snapshot in other.state}
    state = tuple(
        _agree_state(mine, theirs, reason) for mine in first.state if (theirs := others.get(mine.index))
    )
    same_calls = [call[:2] for call in first.stub_calls] == [call[:2] for call in other.stub_calls]
    calls = tuple(
        (stub, method, tuple(_agree(a, b, reason) for a, b in zip(mine, theirs[2], strict=True)))
        for (stub, method, mine), theirs in zip(
            first.stub_calls if same_calls else (), other.stub_calls, strict=False
        )
    )
    result = first.result and other.result and _agree(first.result, other.result, reason)
    yielded = first.yielded and other.yielded and _agree(first.yielded, other.yielded, reason)
    exception = first.exception and other.exception and _agree(first.exception, other.exception, reason)
    first = replace(first, exception=exception)
    first = first if same_calls else replace(first, calls_made="unknown")
    return replace(first, result=result, thrown=thrown, state=state, stub_calls=calls, yielded=yielded)


def with_default(
    first: Observation, default: Default, others: Sequence[Observation], may_pin: bool, hits: int
) -> Observation:
    """For runs with other values of a default, of which `hits` is what the run with the usual one took.

    A test sets it only if it would otherwise lose its path or a value. A message is not worth the lines.
    """
    agreed = first
    for other in others:
        agreed = with_elsewhere(agreed, other, "the time zone" if default == "ZONE" else "the locale")
    same_path = not any(first.hits & hits & ~other.hits for other in others)
    if first.unstable or not may_pin or (same_path and _values(agreed) == _values(first)):
        return agreed
    return replace(first, pinned=(*first.pinned, default))


def _values(seen: Observation) -> object:
    calls = [tuple(map(_without_text, arguments)) for _, _, arguments in seen.stub_calls]
    after = [_without_text(each.after) for each in seen.state]
    return seen.unstable, _without_text(seen.result), _without_text(seen.yielded), after, calls


def _without_text(seen: Seen | None) -> object:
    """An object's `toString` is asserted only for want of getters. A java.time value is nothing else."""
    if isinstance(seen, SeenObject) and not seen.type.name.startswith(
        ("java.time.", "java.lang.", "java.io.")
    ):
        getters = [(getter, value) for getter, value in seen.readings if getter.name != "toString"]
        return [(getter, _without_text(value)) for getter, value in getters or seen.readings]
    if isinstance(seen, SeenItems) and seen.items:
        return seen.size, list(map(_without_text, seen.items))
    return seen


def with_later(first: Observation, later: Observation) -> Observation:
    """For a run after others that changed static state.

    A cache changes the path and nothing else, and a serial number one value and not the path: a test can
    live with either. It cannot when the ending or the whole result changes, or both path and values do.
    """
    if first.unstable:
        return first
    agreed = with_elsewhere(first, later, "static state that other tests can change")
    if agreed.unstable:
        return replace(first, shared_state=True)
    lost_result = agreed.result != first.result and isinstance(agreed.result, SeenUnstable | SeenText)
    shared = lost_result or (agreed != first and bool(first.hits & ~later.hits))
    return replace(agreed, shared_state=first.shared_state or shared)


def _ending(observation: Observation) -> tuple[str, str | None]:
    return observation.ending, observation.thrown.type if observation.thrown else None


def _agree_state(mine: Snapshot, theirs: Snapshot, reason: str) -> Snapshot:
    after = _agree(mine.after, theirs.after, reason)
    return Snapshot(mine.index, _alike(mine.before, mine.after, after), after)


def _alike(before: Seen, after: Seen, agreed: Seen) -> Seen:
    """What the call left alone must lose as much detail before it as after, or it would seem changed."""
    if before == after:
        return agreed
    if isinstance(before, SeenObject) and isinstance(after, SeenObject) and isinstance(agreed, SeenObject):
        later, kept = dict(after.readings), dict(agreed.readings)
        readings = (
            (getter, _alike(value, later[getter], kept[getter]) if getter in kept else value)
            for getter, value in before.readings
        )
        return SeenObject(before.type, tuple(readings))
    return before


def _agree(mine: Seen, theirs: Seen, reason: str) -> Seen:
    if mine == theirs or isinstance(mine, SeenUnstable):
        return mine
    if (a := _text(mine)) is not None and (b := _text(theirs)) is not None:
        if isinstance(mine, SeenText) and mine.length in (None, len(b)) and b.startswith(a):
            return mine
        if (random := _UUID.search(a)) and _UUID.sub("*", a) == _UUID.sub("*", b):
            whole = isinstance(mine, Literal) and isinstance(theirs, Literal)
            return SeenText(a[: random.start()], len(a) if whole else None)
        if lines := _as_lines(mine, theirs):
            return lines
        shared = next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(b))
        prefix = _LAST_WORD.sub("", a[:shared], count=1)
        return SeenText(prefix, None) if re.search(r"\w", prefix) else SeenUnstable(reason)
    if isinstance(mine, SeenObject) and isinstance(theirs, SeenObject) and mine.type == theirs.type:
        others = dict(theirs.readings)
        readings = tuple(
            (getter, _agree(value, others[getter], reason) if getter in others else SeenUnstable(reason))
            for getter, value in mine.readings
        )
        return SeenObject(mine.type, readings)
    if isinstance(mine, SeenItems) and isinstance(theirs, SeenItems):
        return _agree_items(mine, theirs, reason)
    return SeenUnstable(reason)


def _agree_items(mine: SeenItems, theirs: SeenItems, reason: str) -> Seen:
    if (mine.kind, mine.size) != (theirs.kind, theirs.size):
        return SeenUnstable(reason)
    if mine.items is None or theirs.items is None:
        return replace(mine, items=None)
    if mine.kind in ("set", "map"):
        width = 2 if mine.kind == "map" else 1
        ours, others = (
            [items[at : at + width] for at in range(0, len(items), width)]
            for items in (mine.items, theirs.items)
        )
        if Counter(ours) == Counter(others):
            return mine
        values = {entry[0]: entry[-1] for entry in others}
        if width == 2 and len(values) == len(ours) and all(key in values for key, _ in ours):
            agreed = (part for key, value in ours for part in (key, _agree(value, values[key], reason)))
            return replace(mine, items=tuple(agreed))
        if len(ours) > 1:
            return replace(mine, items=None)
    return replace(
        mine, items=tuple(_agree(a, b, reason) for a, b in zip(mine.items, theirs.items, strict=True))
    )


def _as_lines(mine: Seen, theirs: Seen) -> SeenLines | None:
    """Where two texts differ only in the line separator, which the perturbed JVM has changed."""
    if not isinstance(theirs, Literal) or isinstance(mine, SeenText):
        return None
    other = str(theirs.value)
    if isinstance(mine, SeenLines):
        return mine if mine.text in (other.replace(end, "\n") for end in ("\r\n", "\n")) else None
    text = (_text(mine) or "").replace(os.linesep, "\n")
    return SeenLines(text) if text == other.replace(_OTHER_LINE_END, "\n") else None


def _text(seen: Seen) -> str | None:
    if isinstance(seen, SeenText):
        return seen.prefix
    if isinstance(seen, SeenLines):
        return seen.text.replace("\n", os.linesep)
    return seen.value if isinstance(seen, Literal) and isinstance(seen.value, str) else None
