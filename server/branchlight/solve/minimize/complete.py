"""Gives a shrunken witness back what its assertions need.

Shrinking keeps only what the branches depend on. What flows into the result is then a mock's default, a null
or a zero, and a test of that would pass whatever the method computed. A change stays only if the call ends as
before and takes the same branches.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from branchlight.candidate.nodes import (
    Answer,
    Call,
    Callback,
    Candidate,
    Injected,
    Items,
    Null,
    Prepared,
    Reply,
    Step,
    Stub,
    Throw,
    Value,
)
from branchlight.candidate.tree import (
    Place,
    has_mocks,
    is_inner,
    item_slots,
    node_at,
    places,
    prepare,
    put,
    walk,
)
from branchlight.candidate.types import JType, Member
from branchlight.jvm.outcome import Run
from branchlight.solve.budget import Clock
from branchlight.solve.goals import GoalTable
from branchlight.solve.minimize.polish import Draft
from branchlight.solve.minimize.realism import Options, Realism
from branchlight.solve.minimize.valid import Validator
from branchlight.solve.plain_values import PlainValues
from branchlight.solve.runner import Runner
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.search.feedback import StubCall, stub_calls, without_idle_answers
from branchlight.solve.usage import Executed
from branchlight.solve.values.driving import driven
from branchlight.solve.values.properties import setter_names, with_property
from branchlight.solve.values.recipes import RECIPES
from branchlight.solve.values.replies import echo, with_replies

_FEWEST_ROUNDS, _MOST_ROUNDS = 6, 24
_DEEPEST_FILLED = 9
_PLAIN = ("java.lang.String", "java.net.URI", "java.math.BigDecimal", "java.util.UUID")
_MOST_DESCRIBED = 10
_DESCRIBING = frozenset({"getId", "getName", "getType", "getTitle", "getUri", "getUrl"})
_MOST_BORROWED = 3


class Completer:
    def __init__(self, factory: CandidateFactory, table: GoalTable, runner: Runner) -> None:
        self._factory = factory
        self._table = table
        self._runner = runner
        self._plain = PlainValues(factory)
        self._realism = Realism(factory, self._plain, self._executed)
        self._validator = Validator(factory, self._plain)
        self._items: dict[JType, list[Value]] = {}
        """What the other witnesses have in their collections."""

    def complete(self, drafts: Sequence[Draft], clock: Clock) -> None:
        """Changes the drafts in place, all at once so that the JVM gets whole batches."""
        for draft, run in zip(drafts, self._runner.run([draft.candidate for draft in drafts]), strict=True):
            draft.run = run if draft.accepts(run) else replace(draft.run, asked=())
        for place in (place for draft in drafts for place in places(draft.candidate)):
            if isinstance(place.value, Items) and len(slots := item_slots(place.value.type)) == 1:
                self._items.setdefault(slots[0], []).extend(place.value.items[:1])
        work = [(draft, filter(None, self._changes(draft))) for draft in drafts]
        for done in range(_MOST_ROUNDS if drafts else 0):
            if done >= _FEWEST_ROUNDS and not clock.may_finish(len(drafts)):
                break
            tries = [(draft, next(changes, [])) for draft, changes in work]
            runs = iter(self._runner.run([candidate for _, options in tries for candidate in options]))
            for draft, options in tries:
                results = [(candidate, next(runs)) for candidate in options]
                if held := next(((each, run) for each, run in results if self._holds(draft, run)), None):
                    draft.candidate, draft.run = held

    def make_valid(self, drafts: Sequence[Draft]) -> None:
        """Last of all changes, since a value that is ordinary for its name may break a constraint."""
        tries = [
            (draft, valid)
            for draft in drafts
            if (valid := self._validator.valid(draft.candidate)) != draft.candidate
        ]
        for (draft, valid), run in zip(tries, self._runner.run([valid for _, valid in tries]), strict=True):
            if self._holds(draft, run):
                draft.candidate, draft.run = valid, run

    def _holds(self, draft: Draft, run: Run) -> bool:
        """A loop that now has an item to work on takes more branches, and loses none."""
        lost = draft.run.hits & self._table.everything & ~run.hits
        lost |= run.hits & ~draft.run.hits & self._table.catches  # an item that is too bare to work on
        return not lost and draft.accepts(replace(run, hits=draft.run.hits, steps=run.steps // 10))

    def _changes(self, draft: Draft) -> Iterator[Options]:
        """Each is worked out from the draft as the last has left it."""
        yield self._wired(draft.candidate)
        yield injected_once(draft.candidate)
        if (fresh := self._factory.with_fresh_singleton(draft.candidate)) != draft.candidate:
            yield [fresh]
        if not draft.candidate.act.then:
            act = driven(draft.candidate.act, self._factory.values, self._factory.generics)
            acts = dict.fromkeys([replace(act, then=tuple(map(self._plain.told, act.then))), act])
            yield [replace(draft.candidate, act=each) for each in acts if each.then]
        yield self._without_idle_parts(draft)
        if has_mocks(draft.candidate):
            yield self._throwing(draft)
            yield [without_idle_answers(draft.candidate, draft.run)]
            yield from self._each_once(draft, self._lacks)
            yield [without_idle_answers(draft.candidate, draft.run)]
        yield from self._each_once(draft, self._realism.changes)

    @staticmethod
    def _each_once(
        draft: Draft, find: Callable[[Draft], Iterator[tuple[object, Callable[[], Options]]]]
    ) -> Iterator[Options]:
        done: set[object] = set()
        while found := next((each for each in find(draft) if each[0] not in done), None):
            done.add(found[0])
            yield found[1]()

    def _executed(self, draft: Draft) -> Executed:
        return self._factory.usage.executed(set(self._table.goals(draft.run.hits)))

    def _wired(self, candidate: Candidate) -> Options:
        """A bean gets a mock for each collaborator, so that the test can say which were left alone."""
        bare = candidate.act.receiver
        if not isinstance(bare, Call) or bare.member.kind != "constructor":
            return []
        if bare.member.mocked:
            return self._rewired(candidate, bare)
        options = []
        for way in self._factory.producers.of(bare.type.name):
            if way.member == bare.member and way.member and (way.injected or way.member.mocked):
                mocked = way.member.mocked
                arguments = tuple(
                    self._mock(bare.member.parameters[at].type, given) if at in mocked else given
                    for at, given in enumerate(bare.arguments)
                )
                made = replace(bare, member=replace(bare.member, mocked=mocked), arguments=arguments)
                fields = tuple(self._unfilled(field, mock) for field, mock in way.injected)
                options.append(put(candidate, (0, 0), Injected(made, fields) if fields else made))
        return options

    def _rewired(self, candidate: Candidate, bean: Call) -> Options:
        """The search may have put a null or a real object where a mock belongs: for all, or else for one."""
        odd = [at for at in bean.member.mocked if not isinstance(bean.arguments[at], Stub)]
        options = []
        for some in dict.fromkeys([tuple(odd), *((at,) for at in odd)]) if odd else ():
            arguments = tuple(
                self._mock(bean.member.parameters[at].type, given) if at in some else given
                for at, given in enumerate(bean.arguments)
            )
            options.append(put(candidate, (0, 0), replace(bean, arguments=arguments)))
        return options

    def _mock(self, slot: JType, given: Value) -> Value:
        if isinstance(given, Stub):
            return replace(given, mock=True)
        return Stub(self._factory.generics.concrete(slot), (), mock=True)

    def _unfilled(self, field: Member, mock: bool) -> Step:
        slot = field.parameters[0].type if field.parameters else field.type
        return Step(field, (self._mock(slot, Null(slot)) if mock else self._plain.default(slot),))

    def _without_idle_parts(self, draft: Draft) -> Options:
        """Less the settings that the call does not read, and the ambient state that it does not name."""
        candidate, code = draft.candidate, self._executed(draft).everything
        for place in places(candidate):
            if isinstance(made := place.value, Injected) and place.route[:2] == (0, 0):
                kept = tuple(f for f in made.fields if _is_wiring(f) or code.mentions(f.member.name))
                candidate = put(candidate, place.route, replace(made, fields=kept) if kept else made.made)
                break
        setup = tuple(
            step
            for step in candidate.setup
            if not step.undo or any(map(code.mentions, self._factory.holder_users[step.member]))
        )
        options = dict.fromkeys([replace(candidate, setup=setup), candidate])
        return [each for each in options if each != draft.candidate]

    def _throwing(self, draft: Draft) -> Options:
        """A catch is best reached by the first call that can throw, and never by a null that a mock gave."""
        if not draft.run.hits & self._table.catches:
            return []
        candidate, values = draft.candidate, self._factory.values
        values.enter(candidate.act.member)
        throws = [part for part in walk(candidate) if isinstance(part, Throw)]
        calls = stub_calls(candidate, draft.run, values.members)
        if not throws:
            made = ((call, values.replies.throw(call.method)) for call in calls if not call.answered)
            return [
                _replying(candidate, call, self._plain.told(throw, "message"))
                for call, throw in made
                if throw
            ]
        exception = throws[0].exception
        return [
            _replying(candidate, call, Throw(method, exception))
            for call in takewhile(lambda call: throws[0] not in call.stub.answers, calls)
            if call.stub.mock and values.replies.may_throw(call.method, exception.type)
            if (method := self._factory.generics.fit(call.method))
        ]

    def _lacks(self, draft: Draft) -> Iterator[tuple[object, Callable[[], Options]]]:
        candidate, executed, values = draft.candidate, self._executed(draft), self._factory.values
        usage, thrown = self._factory.usage, draft.run.thrown
        shows_values = not thrown or (thrown.deliberate and "null" in (thrown.message or ""))
        for call in stub_calls(candidate, draft.run, values.members):
            method = call.method
            takes_callback = any(values.members.function(each.type) for each in method.parameters)
            if call.stub.mock and (takes_callback or method.name in executed.used.selected):
                yield (call.stub.type, method), partial(self._answers, candidate, call)
        for place in places(candidate):
            value = place.value
            if self._hides_commands(candidate, place, executed):
                yield (place.route, "mock"), partial(self._mocked, candidate, place)
            if isinstance(value, Null):
                yield (place.route, "null"), partial(self._realism.replacements, candidate, place)
            if is_inner(candidate, place):
                continue
            if shows_values and _is_empty(place):
                yield (place.route, "empty"), partial(self._with_item, candidate, place)
            if not isinstance(value, Call | Prepared) or len(place.route) > _DEEPEST_FILLED:
                continue
            getters = usage.read_from(value.type, executed.computed) | executed.everything.compared
            if isinstance(value, Call) and (fuller := values.filler.fuller_constructor(value, getters)):
                yield (place.route, fuller), partial(self._constructed, candidate, place, fuller)
            for setter in values.properties.unset(value, getters):
                if not _nests(setter, value.type):
                    yield (place.route, setter), partial(self._with_property, candidate, place, setter)
            if unread := self._unread(value, executed):
                yield (place.route, "described"), partial(self._described, candidate, place, unread)

    def _unread(self, value: Value, executed: Executed) -> list[Member]:
        """The setters of plain properties that only other classes could read: all, if they are few."""
        values, catalog = self._factory.values, self._factory.catalog
        skim = catalog.index.skim(value.type.name)
        if value.type.dimensions or not skim or value.type.name in RECIPES:
            return []

        def setters(getters: Collection[str]) -> list[Member]:
            found = values.properties.unset(value, set(getters) - executed.everything.selected)
            return [each for each in found if len(each.parameters) == 1 and is_plain(each.parameters[0].type)]

        def is_plain(type_: JType) -> bool:
            info = None if type_.dimensions or type_.primitive else catalog.describe(type_.name)
            named = type_.name in _PLAIN or bool(info and info.kind == "enum")
            return not type_.dimensions and (named or type_.primitive in ("int", "long"))

        every = setters([each.name for each in catalog.getters(value.type.name)])
        likely = _DESCRIBING | self._factory.usage.read_by_callees(executed.computed)
        return every if len(every) <= _MOST_DESCRIBED else setters(likely)

    def _hides_commands(self, candidate: Candidate, place: Place, executed: Executed) -> bool:
        """A mock answers with a library's own implementation, such as a cache, that the code acts on."""
        value, slot = place.value, place.slot
        if not isinstance(value, Call) or value.member.kind != "constructor" or value.type.name == slot.name:
            return False
        skim = self._factory.catalog.index.skim(value.type.name)
        if not skim or skim.own or not isinstance(node_at(candidate, place.route[:-1]), Answer):
            return False
        acted_on = any(
            each.name in executed.everything.selected for each in self._factory.values.members.actions(slot)
        )
        return acted_on and any(way.kind == "stub" for way in self._factory.producers.of(slot.name))

    def _mocked(self, candidate: Candidate, place: Place) -> Options:
        return [put(candidate, place.route, self._mock(place.slot, place.value))]

    def _answers(self, candidate: Candidate, call: StubCall) -> Options:
        """Its argument, a telling value or, where the path needs the default, that default spelt out."""
        if not (method := self._factory.generics.fit(call.method)):
            return []
        replies: list[Reply] = [*filter(None, [echo(method)])]
        if not any(isinstance(each, Callback) and each.method == method for each in call.stub.answers):
            replies += self._callbacks(call.method)
        if any(isinstance(each, Throw) and each.method == method for each in call.stub.answers):
            return []
        if call.answered or method.type.name == "void":
            return [_replying(candidate, call, reply) for reply in replies]
        replies += (Answer(method, value) for value in self._plain.of(method.type, method.name, method))
        if method.parameters and call.times == 1:  # a default for each of many keys is noise
            replies.append(Answer(method, self._plain.default(method.type)))
        return [_replying(candidate, call, reply) for reply in replies]

    def _callbacks(self, method: Member) -> list[Callback]:
        if not (callback := self._factory.values.replies.callback(method, 1)):
            return []
        function = callback.call.member
        columns = [self._plain.of(each.type, each.name, function) for each in function.parameters]
        rows = zip(*columns, strict=False) if columns else [()]
        return [replace(callback, call=Step(function, row)) for row in rows]

    def _with_item(self, candidate: Candidate, place: Place) -> Options:
        empty = place.value
        assert isinstance(empty, Items)
        slot = item_slots(empty.type)[0]
        items = [*self._plain.of(slot, place.name, place.member), *self._items.get(slot, ())[:_MOST_BORROWED]]
        return [put(candidate, place.route, replace(empty, items=(item,))) for item in items]

    def _constructed(self, candidate: Candidate, place: Place, constructor: Member) -> Options:
        columns = (self._plain.of(each.type, each.name, constructor) for each in constructor.parameters)
        made = (Call(constructor.type, constructor, None, row) for row in zip(*columns, strict=False))
        return [put(candidate, place.route, each) for each in made]

    def _with_property(self, candidate: Candidate, place: Place, setter: Member) -> Options:
        if len(setter.parameters) > 1:
            return []
        slot = setter.parameters[0].type if setter.parameters else setter.type
        steps = (Step(setter, (value,)) for value in self._plain.of(slot, setter.name, setter))
        return [put(candidate, place.route, with_property(place.value, step)) for step in steps]

    def _described(self, candidate: Candidate, place: Place, setters: Sequence[Member]) -> Options:
        """With as many of these properties as keep its path. Those that show nowhere are pruned later."""
        options, value = [], place.value
        for setter in setters:
            for given in self._plain.of(setter.parameters[0].type, setter.name, setter)[:1]:
                value = with_property(value, Step(setter, (given,)))
                options.append(put(candidate, place.route, value))
        return options[::-1] if isinstance(value, Prepared) else []


def injected_once(candidate: Candidate) -> Options:
    """A mock that a setter puts in the place of an injected one may as well be that one."""
    bean = candidate.act.receiver
    if not isinstance(bean, Prepared) or not isinstance(bean.value, Injected):
        return []
    fields, steps = list(bean.value.fields), []
    for step in bean.steps:
        is_mock = len(step.arguments) == 1 and isinstance(step.arguments[0], Stub)
        names = [{each.member.name, *setter_names(each.member.name)} for each in fields]
        at = next((at for at, each in enumerate(names) if is_mock and step.member.name in each), None)
        if at is None:
            steps.append(step)
        else:
            fields[at] = replace(fields[at], arguments=step.arguments)
    folded = prepare(replace(bean.value, fields=tuple(fields)), tuple(steps))
    return [put(candidate, (0, 0), folded)] if folded != bean else []


def _replying(candidate: Candidate, call: StubCall, reply: Reply) -> Candidate:
    return put(candidate, call.place.route, with_replies(call.stub, [reply]))


def _is_wiring(field: Step) -> bool:
    return field.member.kind == "method" or isinstance(field.arguments[0], Stub)


def _is_empty(place: Place) -> bool:
    value = place.value
    if not isinstance(value, Items) or value.items or (place.member and place.member.varargs):
        return False
    return len(item_slots(value.type)) == 1


def _nests(setter: Member, owner: JType) -> bool:
    """It takes more objects of its own class, each of which would then be filled in the same way."""
    slot = setter.parameters[0].type if setter.parameters else setter.type
    return any(each.name == owner.name for each in (slot, *slot.arguments))
