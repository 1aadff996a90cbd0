"""Every kind of node in a candidate, and what the search is told."""

import math
import zipfile
from pathlib import Path

from branchlight.candidate.nodes import (
    Answer,
    Candidate,
    ClassLiteral,
    Items,
    Literal,
    Prepared,
    Same,
    Stub,
    TempPath,
    Value,
)
from branchlight.candidate.types import STRING, JType
from branchlight.job import Job
from branchlight.jvm.outcome import Site, Thrown
from tests.sandbox.lab import Lab, show

INT = JType("int")
A, B = Literal(STRING, "a"), Literal(STRING, "b")


def entries(jar: Path) -> list[str]:
    with zipfile.ZipFile(jar) as archive:
        return archive.namelist()


def results(lab: Lab, method: str, *values: Value) -> list[str]:
    return [show(seen.result) for seen in lab.observe(*(lab.call(method, value) for value in values))]


def test_scalars_arrive_exactly(lab: Lab) -> None:
    [seen] = lab.observe(
        lab.call("lab.Cart.scalars", True, -128, 300, 0xD800, -1, -(2**63), math.nan, -0.0, 7)
    )
    assert show(seen.result) == '"true -128 300 55296 -1 -9223372036854775808 NaN -0.0 7"'


def test_scalars_come_back_exactly(lab: Lab) -> None:
    values = [
        Literal(STRING, '\ud83c\udf82 \ud800 "\\\n\0'),
        Literal(JType("java.lang.Character"), 0xFFFF),
        Literal(JType("java.lang.Float"), -math.inf),
        Literal(JType("java.lang.Double"), 5e-324),
    ]
    assert [
        seen.result for seen in lab.observe(*(lab.call("lab.Cart.echo", value) for value in values))
    ] == values


def test_containers_and_classes(lab: Lab) -> None:
    assert results(
        lab,
        "lab.Cart.show",
        Items(JType("int", dimensions=2), (Items(INT.array, (Literal(INT, 1),)),)),
        Items(JType("java.util.List"), (A, B)),
        Items(JType("java.util.List"), (A,), frozen=True),
        Items(JType("java.util.Set"), (B, A)),
        Items(JType("java.util.Map"), (A, B)),
        ClassLiteral(JType("java.lang.Class"), INT.array),
    ) == [
        '"[[1]]"',
        '"ArrayList[a, b]"',
        '"List12[a]"',
        '"LinkedHashSet[b, a]"',
        '"LinkedHashMap{a=b}"',
        '"Classclass [I"',
    ]


def test_steps_inner_classes_aliases_and_files(lab: Lab) -> None:
    cart = Prepared(
        lab.call("lab.Cart.<init>"), (lab.step("lab.Cart.add", "tea"), lab.step("lab.Cart.discount", 5))
    )
    prepared, line, same, file = lab.observe(
        lab.call("lab.Cart.getFirst", on=cart),
        lab.call("lab.Cart$Line.<init>", 0, on=cart),
        lab.call("lab.Cart.isSame", Same(cart.type, -1)),
        lab.call("lab.Cart.read", TempPath(JType("java.io.File"), "in.txt", "first\nsecond")),
    )
    assert show(prepared.state[0].before).startswith('Cart(discount=5, getItems=["tea"]')
    assert [show(seen.result) for seen in (line, same, file)] == [
        'Line(text="tea", toString="tea")',
        "True",
        '"first"',
    ]


def test_stubs_of_interfaces(lab: Lab) -> None:
    answers = (Answer(lab.member("lab.Cart$Prices.apply"), Literal(JType("java.lang.Integer"), 3)),)
    fake, mock = (Stub(JType("lab.Cart$Prices"), answers, mock) for mock in (False, True))
    assert results(lab, "lab.Cart.quote", fake, mock) == ['"3 EUR null 0"', '"3 null [] 0"']
    [seen] = lab.observe(lab.call("lab.Cart.quote", mock))
    assert [
        (stub, method.name, [show(given) for given in arguments])
        for stub, method, arguments in seen.stub_calls
    ] == [
        (0, "apply", ['"tea"']),
        (0, "currency", []),
        (0, "offers", []),
        (0, "rate", ["1.0", "120"]),
    ]


def test_stubs_of_classes(lab: Lab) -> None:
    tax = Stub(JType("lab.Cart$Tax"), (Answer(lab.member("lab.Cart$Tax.percent"), Literal(INT, 10)),))
    stock = Stub(
        JType("lab.Cart$Stock"), (Answer(lab.member("lab.Cart$Stock.count"), Literal(INT, 4)),), mock=True
    )
    assert results(lab, "lab.Cart.taxed", tax) == ["20"]
    assert results(lab, "lab.Cart.stocked", stock) == ['"4 Optional.empty"']


def test_the_mock_of_a_class_runs_none_of_its_code_whether_or_not_a_method_is_final(lab: Lab) -> None:
    answers = (Answer(lab.member("lab.Cart$Ledger.size"), Literal(INT, 4)),)
    mocks = (Stub(JType(f"lab.Cart${name}"), answers, mock=True) for name in ("Ledger", "Journal"))
    assert results(lab, "lab.Cart.booked", *mocks) == ['"4 [] 1 false"', '"4 [] 1 false 0"']


def test_the_mock_of_a_librarys_abstract_class_is_one_of_that_class(lab: Lab) -> None:
    name = "org.junit.platform.commons.function.Try"
    (run,) = lab.run(lab.call(f"{name}.toOptional", on=Stub(JType(name), (), mock=True)))
    assert run.ending == "returned"


def test_a_run_tells_how_near_it_came(lab: Lab) -> None:
    big, small = (lab.probe("Cart", "amount > 100", outcome) for outcome in ("true", "false"))
    far, near, hit = lab.run(
        *(lab.call("lab.Cart.isBig", amount) for amount in (1, 90, 101)), watched=1 << big
    )
    assert far.distances[big] > near.distances[big] > 0
    assert near.compared[big] == (90, 100)
    assert (hit.hits >> big & 1, hit.hits >> small & 1, hit.distances) == (1, 0, {})


def test_what_is_arranged_is_kept_apart_from_the_final_call(lab: Lab) -> None:
    big = 1 << lab.probe("Cart", "amount > 100", "true")
    built, unbuilt = lab.run(
        lab.call("lab.Cart.echo", lab.call("lab.Cart.isBig", 101)),
        lab.call("lab.Cart.stocked", lab.call("lab.Cart$Stock.<init>")),
    )
    assert (built.arranged & big, built.hits & big) == (big, 0)
    assert unbuilt.ending == "unbuilt"
    site = Site("lab.Cart$Stock", "<init>", 26)
    assert unbuilt.thrown == Thrown(
        "java.lang.IllegalStateException", "needs a database", site, deliberate=True
    )


def test_the_jvm_verifies_every_patched_class_of_real_libraries(lab: Lab) -> None:
    names = [
        entry.removesuffix(".class").replace("/", ".")
        for jar in lab.snapshot.libraries
        if jar.name.startswith(("junit-jupiter-engine", "junit-platform-commons"))
        for entry in entries(jar)
        if entry.startswith("org/") and entry.endswith(".class")
    ]
    classes = (ClassLiteral(JType("java.lang.Class"), JType(name)) for name in names)
    runs = lab.run(*(lab.call("java.lang.Class.getDeclaredMethods", on=literal) for literal in classes))
    assert {run.thrown.type for run in runs if run.thrown} <= {"java.lang.NoClassDefFoundError"}
    assert sum(run.ending == "returned" for run in runs) > 200


def test_a_run_does_not_see_what_the_last_left_in_its_class(lab: Lab) -> None:
    opening = lab.probe("TicketCounter", "issued == 1", "true")
    missed = lab.probe("Statics", "CACHE.containsKey(key)", "false")
    lab.sandbox.load(lab.snapshot)
    tickets = lab.run(*[lab.call("cases.TicketCounter.next", True)] * 2)
    lookups = lab.run(*[lab.call("lab.Statics.cached", 7)] * 2)
    assert all(run.hits >> opening & 1 for run in tickets)
    assert all(run.hits >> missed & 1 for run in lookups)


def test_batches_can_be_collected_late_and_in_any_order(lab: Lab) -> None:
    calls = (lab.call("lab.Cart.empty"), lab.call("lab.Flaky.thrown"))
    first, second = (lab.sandbox.submit([Candidate(call)], 0) for call in calls)
    assert lab.observe(calls[0])[0].ending == "returned"
    assert [lab.sandbox.collect(batch, Job())[0].ending for batch in (second, first)] == ["threw", "returned"]
