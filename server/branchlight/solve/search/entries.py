"""The calls by which a test can get into the file: its own members, and other classes that use it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from random import Random

from branchlight.candidate.nodes import Call
from branchlight.candidate.types import OBJECT, ClassInfo, JType, Member
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.subject import Subject
from branchlight.solve.values.driving import driven
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.producers import Producer, Producers, generic_type, is_simple, pick
from branchlight.solve.values.random_values import Values
from branchlight.source.structure import Method

_MOST_CALLERS = 36
_CALLER_DEPTH = 3
_DRAWS_BETWEEN_WEIGHINGS = 100
_IN_FULL = 0.6


@dataclass(slots=True)
class Entry:
    producer: Producer
    """Its record is of how often the call reached something new, or at least the file."""
    factories: list[Producer] | None = None
    """For a method of a supertype: the factories that give one of the file's objects under that type."""


class Entries:
    def __init__(
        self,
        subject: Subject,
        outline: CallGraph,
        producers: Producers,
        generics: Generics,
        values: Values,
        rng: Random,
    ) -> None:
        self._catalog = subject.catalog
        self._package = subject.file.package
        self._outline = outline
        self._producers = producers
        self._generics = generics
        self._values = values
        self._rng = rng
        self._weights: list[float] = []
        self._draws = 0
        self.own: dict[Method, Entry] = {}
        for method, member in outline.members.items():
            if self._callable(member):
                self.own[method] = Entry(producers.for_member(member, 1))

    def call(self, entry: Entry) -> Call | None:
        assert entry.producer.member
        self._values.enter(entry.producer.member)
        with self._values.in_full(self._producers.mockito and self._rng.random() < _IN_FULL):
            act = self._undriven(entry)
        return act and driven(act, self._values, self._generics)

    def _undriven(self, entry: Entry) -> Call | None:
        if entry.factories is None:
            made = self._values.produce(entry.producer, None, depth=-1)
            return made if isinstance(made, Call) else None
        factory = pick(entry.factories, 0, self._rng)
        if not (receiver := self._values.produce(factory, None)):
            return None
        self._values.used.append(factory)
        wanted = entry.producer.member
        methods = [method for method in self._values.members.methods(receiver.type) if method == wanted]
        member = self._generics.fit(methods[0]) if methods else None
        return Call(member.type, member, receiver, self._values.arguments(member)) if member else None

    def roundabout(self) -> Entry | None:
        """An entry outside the file, the more often the better it has done."""
        entries = self._outside
        if not entries:
            return None
        if self._draws % _DRAWS_BETWEEN_WEIGHINGS == 0:
            self._weights = list(accumulate(entry.producer.promise(0) for entry in entries))
        self._draws += 1
        return self._rng.choices(entries, cum_weights=self._weights)[0]

    @cached_property
    def _outside(self) -> list[Entry]:
        entries = [entry for info in self._outline.classes for entry in self._inherited(info)]
        callers = self._callers()
        for info, depth in callers:
            for member in filter(self._callable, info.members):
                if member.static and member.type.name == "void":
                    continue  # it sets something global, or is a main method
                plain = all(is_simple(parameter.type) for parameter in member.parameters)
                weight = (4 if plain and member.parameters else 1) * (3 if member.static else 1) / depth
                entries.append(Entry(self._producers.for_member(member, weight)))
        for info in self._outline.classes:
            entries += self._under_supertypes(info, [caller for caller, depth in callers if depth == 1])
        return entries

    def _inherited(self, info: ClassInfo) -> list[Entry]:
        """An inherited method may call one that the file overrides."""
        owner = generic_type(info)
        return [
            Entry(Producer("member", 6, member, owner))
            for member in self._values.members.methods(owner)
            if member.kind == "method" and not self._outline.owns(member.owner)
            if not member.owner.startswith("java.util.function.")  # `andThen` would test only the JDK
        ]

    def _under_supertypes(self, info: ClassInfo, callers: list[ClassInfo]) -> list[Entry]:
        supertypes = set(self._catalog.ancestry(JType(info.name))) - {info.name, OBJECT.name}
        factories: dict[JType, list[Producer]] = {}
        for member in (member for caller in callers for member in caller.members):
            made = JType(member.type.name)
            if member.kind == "method" and member.type.erased_name in supertypes and self._callable(member):
                factories.setdefault(made, []).append(self._producers.for_member(member, 1))
        return [
            Entry(Producer("member", 4, method), group)
            for made, group in factories.items()
            for method in self._values.members.methods(made)
            if method.kind == "method"
        ]

    def _callers(self) -> list[tuple[ClassInfo, int]]:
        index = self._catalog.index
        depths = {info.name: 0 for info in self._outline.classes}
        queue = list(depths)
        for name in queue:
            if depths[name] == _CALLER_DEPTH:
                break
            # A class is also called through the class that it extends, and a nested one through its outer.
            info = self._catalog.describe(name) if depths[name] < 2 else None
            superclass = [supertype.name for supertype in info.supertypes[:1]] if info else []
            for caller in (caller for callee in (name, *superclass) for caller in index.callers(callee)):
                outer = caller.partition("$")[0]
                skim = index.skim(outer)
                if outer not in depths and skim and skim.own and len(depths) < _MOST_CALLERS:
                    depths[outer] = depths[name] + 1
                    queue.append(outer)
        self._catalog.prefetch(queue)
        return [
            (info, depths[name]) for name in queue if depths[name] and (info := self._catalog.describe(name))
        ]

    def _callable(self, member: Member) -> bool:
        owner = self._catalog.describe(member.owner)
        if not owner or member.kind == "field" or not self._catalog.accessible(owner, self._package):
            return False
        if member.kind == "constructor" and (owner.abstract or owner.kind == "enum"):
            return False
        return self._catalog.accessible(member, self._package)
