"""Puts together, for one subject, the parts that make and change candidates."""

import re
from random import Random

from branchlight.candidate.nodes import Call, Candidate, Constant, Injected, Prepared, Step
from branchlight.candidate.tree import places, put
from branchlight.candidate.types import JType, Member
from branchlight.jvm.javac.callees import Callee, callees_of
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.results import Goal
from branchlight.solve.search.entries import Entries
from branchlight.solve.search.examples import examples, own_tests
from branchlight.solve.search.feedback import Feedback
from branchlight.solve.search.mutation import Focus, Mutator
from branchlight.solve.search.precedents import Precedents
from branchlight.solve.search.static_mocks import StaticMocks
from branchlight.solve.subject import Subject
from branchlight.solve.usage import Usage
from branchlight.solve.values import formats, seeds
from branchlight.solve.values.beans import Beans
from branchlight.solve.values.driving import driven
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.literals import Literals
from branchlight.solve.values.producers import Producers
from branchlight.solve.values.properties import setter_names
from branchlight.solve.values.random_values import Values
from branchlight.solve.values.recipes import HOLDERS, is_jdk
from branchlight.solve.values.round_trip import RoundTrip
from branchlight.source.structure import Branch, Method

_MOST_NEIGHBOURS = 60
_ASSIGNMENT = re.compile(r"(\w+)\s*=(?!=)([^;]{1,200});")
_TESTS_TYPE = re.compile(r"instanceof|\.class\b|\.TYPE\b")
_CONSTANT = re.compile(r"\b[A-Z][A-Z0-9_]+\b")
_PROPERTY = re.compile(r"\.([A-Za-z]\w*)")


class CandidateFactory:
    def __init__(self, subject: Subject, outline: CallGraph, rng: Random) -> None:
        self._file = subject.file
        self.catalog = subject.catalog
        self._outline = outline
        self._rng = rng
        self._method_seeds: dict[Method, seeds.Seeds] = {}
        catalog, package, java = subject.catalog, subject.file.package, subject.file.text.content
        skims = [skim for info in outline.classes if (skim := catalog.index.skim(info.name))]
        mentions = list(dict.fromkeys(name for skim in skims for name in skim.mentions))
        self._known_types = [*mentions, *(info.name for info in outline.classes)]
        tested = seeds.tested_types(java, self._known_types)
        catalog.prefetch(type_.name for type_ in tested)

        own = seeds.scan(java, rng)
        own.add_strings((text for skim in skims for text in skim.strings), rng)  # constants from elsewhere
        themes = formats.samples_for(f"{package.rpartition('.')[2]} {subject.file.path.stem}")
        self.seeds = seeds.SeedBank(own, _neighbours(subject, outline, mentions, rng), themes)
        self.generics = Generics(catalog, package, tested, rng)
        self.mockito = subject.snapshot.module.has_mockito
        self.producers = producers = Producers(catalog, package, outline.owns, mockito=self.mockito)
        literals = Literals(self.seeds, rng)
        round_trip = RoundTrip(catalog, subject.file.path.stem, package, rng)
        self.usage = Usage(subject.file, outline, catalog, _callees(subject, outline) if self.mockito else ())
        self.values = Values(
            catalog,
            package,
            producers,
            self.generics,
            literals,
            tested,
            self._known_types,
            outline.called_names,
            self.usage,
            round_trip,
            rng,
        )
        self.entries = Entries(subject, outline, producers, self.generics, self.values, rng)
        self.mutator = Mutator(self.values, literals, self.generics, rng)
        self.feedback = Feedback(self.values, self.usage, rng, mockito=self.mockito)
        self._holders: list[tuple[Member, Member]] = []
        self.holder_users: dict[Member, list[str]] = {}
        """By a holder's setter: the simple names through which the file may read or change it."""
        for holder in HOLDERS:
            users = _users(holder.set.parts[0], mentions, subject)
            setter, clear = (
                producers.resolve(each) if users else None for each in (holder.set, holder.clear)
            )
            if setter and clear:
                self._holders.append((setter, clear))
                self.holder_users[setter] = users
        served = [name for users in self.holder_users.values() for name in users]
        self.static_mocks = StaticMocks(subject, outline, self.values, served)
        self.examples: list[Call] = []
        """The calls into the file that its tests already make."""
        own_types = [name for name in mentions if not is_jdk(name)]
        self.precedents = Precedents(examples(subject, producers, self.generics, own_types), subject)
        for call in self.precedents.examples.calls:
            if outline.owns(call.member.owner):
                self.examples.append(driven(call, self.values, self.generics))
                for place in places(Candidate(call)):
                    if isinstance(place.value, Call | Injected | Prepared):
                        self.values.remember(place.slot, place.value)
            if call.member.kind == "constructor" or call.member.static:
                self.values.remember(call.type, call)

    def setup(self) -> tuple[Step, ...]:
        """What a new candidate does first: it resets the file's static state, and sets the ambient state."""
        steps = [Step(self._outline.resetter, ())] if self._outline.resetter else []
        for setter, clear in self._holders:
            if value := self.values.build(setter.parameters[0].type, "", 1):
                steps.append(Step(setter, (value,), undo=clear))
        return tuple(steps)

    def with_fresh_singleton(self, candidate: Candidate) -> Candidate:
        """If the receiver is a shared object that can reset itself, it does so first."""
        reset, receiver = self._outline.singleton_resetter, candidate.act.receiver
        if not reset or not receiver or reset == candidate.act.member:
            return candidate
        root, steps = (receiver.value, receiver.steps) if isinstance(receiver, Prepared) else (receiver, ())
        shared = isinstance(root, Constant) or (isinstance(root, Call) and root.member.static)
        if not shared or root.type.name != reset.owner or (steps and steps[0].member == reset):
            return candidate
        return put(candidate, (0, 0), Prepared(root, (Step(reset, ()), *steps)))

    def focus(self, goal: Goal) -> Focus:
        method = self._file.method_of(goal)
        text = self._outline.text(method)
        if method not in self._method_seeds:
            self._method_seeds[method] = seeds.scan(f"{method.javadoc or ''}\n{text}", self._rng)
        condition = _with_definitions(goal.decision.condition, text) if isinstance(goal, Branch) else ""
        constants = _CONSTANT.findall(f"{condition} {goal.outcome}") if isinstance(goal, Branch) else []
        changers = self._outline.changers(condition) or self._outline.changers(text)
        own_names = (
            caller.name
            for changer in changers
            for caller, depth in self._outline.leading_to(changer).items()
            if depth <= 2
        )
        about_null = re.findall(r"\w+", condition) if "null" in condition.lower() else []
        return Focus(
            self._method_seeds[method],
            leading=frozenset(caller.name for caller in self._outline.leading_to(method)),
            changing=frozenset([*own_names, *constants]) | _setters(condition or text),
            types=tuple(
                seeds.tested_types(condition, self._known_types) if _TESTS_TYPE.search(condition) else ()
            ),
            hidden=method.local or "->" in text or ("." in method.owner and method not in self.entries.own),
            reads=self.usage.read_by(goal) if self.mockito and isinstance(goal, Branch) else None,
            tested_for_null=frozenset(each.name for each in method.parameters if each.name in about_null),
        )


def _callees(subject: Subject, outline: CallGraph) -> list[Callee]:
    """Less those of collaborators, whose code never runs."""
    found = callees_of((info.name for info in outline.classes), subject.compiler, subject.snapshot)
    subject.catalog.prefetch(callee.owner for callee in found)
    beans = Beans(subject.catalog, subject.file.package, mockito=True)
    return [callee for callee in found if not beans.is_collaborator(JType(callee.owner))]


def _with_definitions(condition: str, method: str) -> str:
    """The condition, and what the method assigns to the variables in it."""
    names = set(re.findall(r"\w+", condition))
    return " ".join([condition, *(value for name, value in _ASSIGNMENT.findall(method) if name in names)])


def _setters(java: str) -> frozenset[str]:
    return frozenset(name for getter in _PROPERTY.findall(java) for name in (getter, *setter_names(getter)))


def _users(holder: str, mentions: list[str], subject: Subject) -> list[str]:
    """Of the classes that the file mentions: the holder, and those of the project's that use it."""
    index = subject.catalog.index
    own = set(index.own())
    skims = {name: index.skim(name) for name in mentions if name in own}
    users = [name for name, skim in skims.items() if skim and holder in skim.mentions]
    return [re.split(r"[.$]", name)[-1] for name in (*users, *{holder}.intersection(mentions))]


def _neighbours(subject: Subject, outline: CallGraph, mentions: list[str], rng: Random) -> seeds.Seeds:
    """The literals of the class's own tests, and the strings of the classes that it uses or is used by."""
    found = seeds.Seeds()
    for test in own_tests(subject):
        seeds.scan(test.read_bytes().decode(errors="replace"), rng, found)
    index = subject.catalog.index
    callers = [caller for info in outline.classes for caller in index.callers(info.name)]
    names = [name for name in dict.fromkeys([*mentions, *callers]) if not name.startswith("java")]
    for name in names[:_MOST_NEIGHBOURS]:
        if (skim := index.skim(name)) and skim.own:
            found.add_strings((text for text in skim.strings if text.count(" ") < 2), rng)
    return found
