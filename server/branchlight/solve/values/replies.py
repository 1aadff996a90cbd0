"""What stubs answer: a value, their own argument, a call of their callback, or an exception."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from branchlight.candidate.nodes import Answer, Callback, Echo, Literal, Reply, Step, Stub, Throw
from branchlight.candidate.types import OBJECT, JType, Member, upper_bound
from branchlight.jvm.javac.catalog import Catalog, specialise
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.maker import Maker

_UNCHECKED = JType("java.lang.RuntimeException")
_STORES = re.compile(r"(save|store|persist|insert|create|update|merge|add|put|register|archive)(?![a-z])")
_ITERATES = re.compile(r"next|hasNext|hasMore\w*")
_MOST_AT_FIRST, _MOST_IN_FULL = 4, 10
_LONGEST_SEQUENCE = 3


def with_replies(stub: Stub, replies: Sequence[Reply]) -> Stub:
    """They take the place of those that the stub had for the same methods."""
    replaced = {reply.method.signature for reply in replies}
    kept = (old for old in stub.answers if old.method.signature not in replaced)
    return replace(stub, answers=(*kept, *replies))


def echo(method: Member) -> Echo | None:
    """For a method that stores what it is given and returns it."""
    same = [at for at, each in enumerate(method.parameters) if each.type == method.type]
    plain = method.type.primitive or method.type.name.startswith("java.lang.")
    return Echo(method, same[-1]) if same and not plain and _STORES.match(method.name) else None


class Replies:
    def __init__(
        self, maker: Maker, catalog: Catalog, generics: Generics, known: Mapping[str, JType], rng: Random
    ) -> None:
        """`known` are the classes that the file mentions, by their simple names."""
        self._maker = maker
        self._catalog = catalog
        self._generics = generics
        self._by_simple_name = known
        self._rng = rng
        self._casts: list[JType] = []
        self._bound: dict[tuple[Member, JType, JType], Member] = {}

    def learn_cast(self, kind: JType) -> None:
        """The code has cast something to this class, perhaps what a generic method gave."""
        if kind not in self._casts:
            self._casts.append(kind)

    def stub(self, type_: JType, depth: int, *, mock: bool) -> Stub:
        rng, members = self._rng, self._maker.members
        stub = Stub(type_, (), mock)
        if mock:
            called = [m for m in members.answerable(type_, mock=True) if m.name in self._maker.code.read]
            most, chance = (_MOST_IN_FULL, 1) if self._maker.full else (_MOST_AT_FIRST, 0.6)
            chosen = [m for m in rng.sample(called, min(len(called), most)) if rng.random() < chance]
        else:
            chosen = [method for _ in range(rng.randint(1, 3)) if (method := self._any_method(stub))]
            chosen += (m for m in members.stubbable(type_, mock=False) if self._runs_task(m))
        for method in dict.fromkeys(chosen):
            stub = with_replies(stub, self.to(method, depth, mock=mock))
        return stub

    def varied(self, stub: Stub) -> Stub | None:
        rng, members = self._rng, self._maker.members
        roll = rng.random()
        if stub.answers and roll < 0.2:
            return self.extended(stub, rng.choice(stub.answers).method)
        if stub.answers and roll < 0.27:
            gone = rng.randrange(len(stub.answers))
            return replace(stub, answers=stub.answers[:gone] + stub.answers[gone + 1 :])
        if self._maker.code.caught and roll < 0.45:
            methods = members.stubbable(stub.type, mock=stub.mock)
            called = [method for method in methods if self._maker.code.mentions(method.name)]
            if called and (throw := self.throw(rng.choice(called))):
                return with_replies(stub, [throw])
        method = self._any_method(stub)
        return with_replies(stub, self.to(method, 1, mock=stub.mock)) if method else None

    def extended(self, stub: Stub, method: Member) -> Stub | None:
        """With one more answer in the method's sequence."""
        sequence = [reply for reply in stub.answers if reply.method.signature == method.signature]
        throw = self.throw(method) if self._rng.random() < 0.3 else None
        more = [throw] if throw else self.to(method, 1, mock=stub.mock)[:1]
        at = self._rng.randint(0, len(sequence))
        fits = more and len(sequence) < _LONGEST_SEQUENCE and all(isinstance(r, Answer | Throw) for r in more)
        return with_replies(stub, [*sequence[:at], *more, *sequence[at:]]) if fits else None

    def to(self, declared: Member, depth: int, *, mock: bool) -> list[Reply]:
        """A way for the method to succeed, as a sequence. Empty if there is nothing to arrange."""
        rng = self._rng
        if not (method := self._generics.fit(self._as_called(declared) if mock else declared)):
            return []
        calls_back = rng.random() < 0.85 if mock else self._runs_task(method)
        if calls_back and (callback := self.callback(declared, depth)):
            return [callback]
        if method.type.name == "void":
            return []
        if mock and (same := echo(method)) and rng.random() < 0.9:
            return [same]
        if method.type.name == "boolean" and _ITERATES.fullmatch(method.name):  # or the loop would never end
            turns = [True] * rng.choice((1, 1, 2)) + [False]
            return [Answer(method, Literal(method.type, more)) for more in turns]
        lookups = [each for each in self._maker.code.lookups if each.method == method.name]
        if (
            mock
            and len(method.parameters) == 1
            and 0 < len(lookups) <= _LONGEST_SEQUENCE
            and rng.random() < 0.8
        ):
            return [Answer(method, self._maker.looked_up(each, method.type, depth)) for each in lookups]
        return [Answer(method, self._maker.make(method.type, method.name, depth + 1))]

    def _as_called(self, declared: Member) -> Member:
        """`<T> T getForObject(String, Class<T>)`, with the T that the code is likely to want."""
        variables = declared.type_parameters
        if len(variables) != 1 or variables[0].bounds != (OBJECT,):
            return declared
        named = re.findall(rf"\.{re.escape(declared.name)}\([^;]*?(\w+)\.class\b", self._maker.code.text)
        kinds = [self._by_simple_name[name] for name in named if name in self._by_simple_name] or self._casts
        if not kinds or self._rng.random() < 0.15:
            return declared
        kind = self._generics.concrete(self._rng.choice(kinds))
        # One object for each, since Generics knows a member by its identity.
        return self._bound.setdefault(
            (declared, declared.type, kind), specialise(declared, {variables[0].name: kind})
        )

    def throw(self, declared: Member) -> Throw | None:
        """Of an exception that the code catches, and that the method may throw."""
        is_subtype = self._catalog.is_subtype
        allowed = [_UNCHECKED, *(each for each in declared.throws if not each.variable)]
        code = self._maker.code
        caught = [self._by_simple_name.get(name, _UNCHECKED) for name in code.caught]
        tested = dict.fromkeys(name for callee in code.callees for name in callee.tested)
        caught += [JType(name) for name in tested if any(is_subtype(name, each.name) for each in caught)]
        kinds = [
            kind if is_subtype(kind.name, limit.name) else limit
            for kind in caught
            for limit in allowed
            if is_subtype(kind.name, limit.name) or is_subtype(limit.name, kind.name)
        ]
        method = self._generics.fit(declared) if kinds else None
        exception = self._maker.build(self._rng.choice(kinds), "message", 2) if method else None
        return Throw(method, exception) if method and exception else None

    def may_throw(self, method: Member, exception: JType) -> bool:
        return any(
            self._catalog.is_subtype(exception.name, each.name) for each in (_UNCHECKED, *method.throws)
        )

    def _any_method(self, stub: Stub) -> Member | None:
        giving = self._maker.members.answerable(stub.type, mock=stub.mock)
        if stub.mock:
            giving = [member for member in giving if member.name in self._maker.code.read] or giving
        if self._rng.random() < 0.7:
            giving = [member for member in giving if member.name in self._maker.preferred] or giving
        return self._rng.choice(giving) if giving else None

    @staticmethod
    def _runs_task(method: Member) -> bool:
        """An executor's stand-in runs each task at once, on the test's own thread."""
        takes_task = [each.type.name for each in method.parameters] == ["java.lang.Runnable"]
        return takes_task and method.type.name == "void"

    def callback(self, declared: Member, depth: int) -> Callback | None:
        """If the method takes a function whose result it could return."""
        method = self._generics.fit(declared)
        for at, parameter in enumerate(declared.parameters):
            function = self._maker.members.function(parameter.type)
            if method and function and function.type.name in ("void", upper_bound(declared.type).name):
                function = self._maker.members.function(self._generics.concrete(method.parameters[at].type))
                if function and (function := self._generics.fit(function)):
                    return Callback(method, at, Step(function, self._maker.arguments(function, depth + 1)))
        return None
