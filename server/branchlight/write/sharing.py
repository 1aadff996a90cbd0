"""Decides what the new tests of a class share, or which of the class's own fields they can use."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from branchlight.candidate.nodes import Call, Injected, Prepared, Same, Stub, TempPath, Value
from branchlight.candidate.tree import bare, is_mock, walk
from branchlight.candidate.types import has_variable
from branchlight.jvm.outcome import SINKS
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.source.identifiers import camel
from branchlight.write.comment import squeeze
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.words import name_after, name_for
from branchlight.write.merge.set_up import MockField, SetUp
from branchlight.write.merge.testfile import TestFileOutline
from branchlight.write.render.arrange import Arranger
from branchlight.write.render.layout import flat
from branchlight.write.render.set_up import construction
from branchlight.write.row import plain_block

_WORTH_A_FACTORY = 3
"""Arguments that it hides."""
_MOST = 0.5
_MOCKITO_RUNS = re.compile(
    r"\bMockito(Extension|JUnitRunner|Settings|JUnit\.rule)\b|\b(open|init)Mocks\(this\)"
)


def set_up_for(subject: Subject, witnesses: Sequence[Witness], outline: TestFileOutline) -> SetUp | None:
    """A class that has tests gets no new set-up, which would run before those too."""
    receivers = [(made, each) for each in witnesses if (made := bare(each.candidate.act.receiver))]
    injected = [(made, each) for made, each in receivers if isinstance(made, Injected)]
    if injected:
        exists = _MOCKITO_RUNS.search(outline.shared)
        usable = (exists or not outline.body) and not any(each.observation.pinned for _, each in injected)
        return SetUp(injected[0][0].made, "injected", "", exists=bool(exists)) if usable else None
    wired = [(made, each) for made, each in receivers if isinstance(made, Call) and _is_wired(subject, made)]
    if not wired:
        return None
    commonest = Counter(made.member for made, _ in wired).most_common(1)[0][0]
    calls, users = zip(*((made, each) for made, each in wired if made.member == commonest), strict=True)
    wanted = _wanted(subject, calls, users)
    if outline.body:
        return _existing(subject, wanted, outline)
    return wanted if wanted.mocks and (len(calls) > 1 or len(wanted.mocks) > 1) else None


def _is_wired(subject: Subject, made: Call) -> bool:
    types, member = plain_block(subject).types, made.member
    plain = member.kind == "constructor" and not (
        made.receiver or member.varargs or types.is_generic(member.owner)
    )
    nameable = all(types.can_name(each.type) and not has_variable(each.type) for each in member.parameters)
    return plain and nameable and types.can_name(made.type) and any(map(is_mock, made.arguments))


def _wanted(subject: Subject, calls: Sequence[Call], users: Sequence[Witness]) -> SetUp:
    block = plain_block(subject)
    settings = [tuple(None if is_mock(value) else value for value in each.arguments) for each in calls]
    usual, times = Counter(settings).most_common(1)[0]
    made = calls[settings.index(usual)]
    name = block.reserve(name_after(made.type))
    mocks, varying = {}, []
    for at, values in enumerate(zip(*(each.arguments for each in calls), strict=True)):
        types = Counter(each.type for each in values if is_mock(each))
        type_, mocked = types.most_common(1)[0] if types else (values[0].type, 0)
        if mocked > _MOST * len(values) and not block.types.is_raw(type_):
            wanted = name_for(made.member, at, type_)
            field = block.reserve(wanted if len(wanted) > 2 else name_after(type_))
            mocks[at] = MockField(field, block.types.creatable(block.types.nameable(type_)))
        elif len(set(values)) > 1 or not _is_inert(values[0]):
            varying.append(at)
    # The few tests that need other settings make the object again.
    mostly = times > _MOST * len(calls) and all(_is_inert(made.arguments[at]) for at in varying)
    if (not varying or mostly) and _can_be_made_first(users):
        return SetUp(made, "field", name, mocks)
    varying = [] if mostly else varying
    hides = len(made.arguments) - len(varying) >= _WORTH_A_FACTORY
    factory = camel(["new", name])
    return SetUp(made, "factory" if hides else "local", factory, mocks, tuple(varying))


def _is_inert(value: Value) -> bool:
    """It holds nothing that a test would arrange or look at."""
    return not any(
        isinstance(part, Stub | TempPath | Same) or (isinstance(part, Call) and part.type.name in SINKS)
        for part in walk(value)
    )


def _can_be_made_first(users: Sequence[Witness]) -> bool:
    """Not if its constructor asks the mocks, which have no answers yet, or reads what a test pins."""
    fresh = [each for each in users if not isinstance(each.candidate.act.receiver, Prepared)] or users
    return not any(each.observation.earlier_calls for each in fresh) and not any(
        each.observation.pinned for each in users
    )


def _existing(subject: Subject, wanted: SetUp, outline: TestFileOutline) -> SetUp | None:
    names = {at: _mock_field(mock, outline) for at, mock in wanted.mocks.items()}
    if not names or None in names.values() or len(set(names.values())) < len(names):
        return None
    mocks = {at: replace(wanted.mocks[at], name=name) for at, name in names.items() if name}
    found = replace(wanted, mocks=mocks, exists=True)
    block, shared = plain_block(subject), squeeze(outline.shared)
    made = squeeze(flat(construction(Arranger(block), found)))
    for name in _fields_of(simple_name(found.made.type), outline) if found.kept == "field" else ():
        filled = re.search(rf"@InjectMocks[^;=]*\b{re.escape(name)}\s*;", outline.shared)
        same = (filled and len(mocks) == len(found.made.arguments)) or f"{name}={made};" in shared
        if same and not block.lines and not re.search(rf"\b{re.escape(name)}\s*[.,)]", outline.shared):
            return replace(found, name=name)
    return replace(found, kept="local")


def _fields_of(type_: str, outline: TestFileOutline) -> list[str]:
    return [name for name, written in outline.fields.items() if written.partition("<")[0] == type_]


def _mock_field(mock: MockField, outline: TestFileOutline) -> str | None:
    """One that the set-up gives no answers, as those would change the path."""
    names = _fields_of(simple_name(mock.type), outline)
    name = mock.name if mock.name in names else names[0] if len(names) == 1 else None
    if not name:
        return None
    field = re.escape(name)
    is_mock = re.search(rf"@Mock\b[^;=]*\b{field}\s*;|\b{field}\s*=\s*(Mockito\.)?mock\(", outline.shared)
    answers = re.search(rf"\b(when|given)\(\s*(this\.)?{field}\b", outline.shared)
    return name if is_mock and not answers else None
