"""What `observe` lets a test assert."""

from dataclasses import replace

import pytest

from branchlight.candidate.nodes import Candidate, Constant, Items, Literal, Prepared, TempPath
from branchlight.candidate.types import JType
from branchlight.job import Job
from branchlight.jvm.outcome import Observation, SeenSame, SeenText
from branchlight.project.execution import Execution, Selection
from tests.sandbox.lab import Lab, expectations, show

FLAKY = dict(expectations("Flaky"))


@pytest.fixture(scope="session")
def flaky(lab: Lab) -> dict[str, Observation]:
    return dict(zip(FLAKY, lab.observe(*(lab.call(f"lab.Flaky.{method}") for method in FLAKY)), strict=True))


@pytest.mark.parametrize("method", FLAKY)
def test_only_what_never_changes_may_be_asserted(flaky: dict[str, Observation], method: str) -> None:
    seen = flaky[method]
    expected, _, cause = FLAKY[method].partition(" ") if FLAKY[method][0] == "?" else (FLAKY[method], "", "")
    if seen.unstable:
        found = "unstable"
    elif thrown := seen.thrown:
        found = f"throws {thrown.type}: {thrown.message}" + " (deliberate)" * thrown.deliberate
    else:
        found = " with ".join([show(seen.result), *seen.pinned])
    assert found == expected, seen
    assert not cause or cause in seen.result.reason
    assert not seen.shared_state


def test_a_branch_that_is_taken_by_luck_is_not_a_hit(lab: Lab) -> None:
    [seen] = lab.observe(lab.call("lab.Flaky.coin"))
    for outcome in ("true", "false"):
        assert not seen.hits >> lab.probe("Flaky", "Math.random() < 0.5", outcome) & 1
    assert seen.unsteady == "whether it is taken depends on random numbers"


def test_the_temporary_folders_name_is_not_asserted(lab: Lab) -> None:
    [seen] = lab.observe(lab.call("lab.Flaky.folderName", TempPath(JType("java.nio.file.Path"))))
    assert show(seen.result) == "?"


def test_code_that_would_delete_files_if_it_found_them_has_an_effect(lab: Lab) -> None:
    seen = lab.observe(lab.call("lab.Flaky.clean", "data"), lab.call("lab.Flaky.clean", "."))
    assert [each.effect and each.effect.detail for each in seen] == ["deletes data/a.txt", "deletes ./a.txt"]


def test_nothing_global_is_set_where_the_build_runs_tests_in_parallel(lab: Lab) -> None:
    parallel = Execution(selection=Selection(parallel=True))
    lab.sandbox.load(replace(lab.snapshot, module=replace(lab.snapshot.module, executions=(parallel,))))
    ticket = Candidate(
        lab.call("cases.TicketCounter.next", True), (lab.step("cases.TicketCounter.startDay"),)
    )
    seen, counted = lab.observe(lab.call("lab.Flaky.locale"), ticket)
    lab.sandbox.load(lab.snapshot)
    assert "in parallel" in counted.unstable
    assert (show(seen.result), seen.pinned) == ('"Total: "...', ())


def test_a_default_that_an_initialiser_keeps_is_neither_pinned_nor_asserted(lab: Lab) -> None:
    seen = lab.observe(*(lab.call(f"lab.Initialisers${name}.get") for name in ("Digits", "Comma", "Mixed")))
    lab.sandbox.load(lab.snapshot)
    assert [(show(each.result), each.pinned) for each in seen] == [("?", ())] * 3


def test_a_default_that_only_a_getter_comes_by_is_not_asserted(lab: Lab) -> None:
    [seen] = lab.observe(lab.call("lab.Forks.price"))
    assert "46" not in show(seen.result)
    assert show(seen.result).startswith("Price(")


def test_what_an_initialiser_leaves_for_later_is_held_against_its_users(lab: Lab) -> None:
    names = ("Sweeper", "Hook", "Sleeper", "Tidy", "Quiet")
    *harmful, quiet = lab.observe(*(lab.call(f"lab.Initialisers${name}.get") for name in names))
    lab.sandbox.load(lab.snapshot)
    assert [each.effect and each.effect.detail for each in harmful] == [
        f"deletes {file}, by way of the static initialiser of lab.Initialisers${name}"
        for name, file in zip(names, ("old.log", "app.pid", "old.tmp", "app.lock"), strict=False)
    ]
    assert (quiet.effect, show(quiet.result)) == (None, "0")


def test_tag_cloud(lab: Lab) -> None:
    seen = lab.observe(*(lab.call("cases.TagCloud.render", tag) for tag in ("", "news", "x")))
    assert [show(each.result) for each in seen] == ["?", '"#news"', '"x from java.lang.Object@"...']


def test_ticket_counter_needs_its_day_started(lab: Lab) -> None:
    ticket = lab.call("cases.TicketCounter.next", True)
    start = (lab.step("cases.TicketCounter.startDay"),)
    counter = Prepared(lab.call("cases.TicketCounter.<init>"), (lab.step("cases.TicketCounter.next", False),))
    second = lab.call("cases.TicketCounter.next", True, on=counter)
    bare, *started = lab.observe(ticket, Candidate(ticket, start), Candidate(second, start))
    assert bare.shared_state
    assert [(show(each.result), each.shared_state) for each in started] == [
        ('"opening"', False),
        ('"P2"', False),
    ]


def test_static_state_counts_only_where_it_shows(lab: Lab) -> None:
    fits, register, cached, made, *_ = lab.observe(
        lab.call("lab.Statics.fits", 3),
        lab.call("lab.Statics.register", "a"),
        lab.call("lab.Statics.cached", 1),
        lab.call("lab.Statics.make"),
        lab.call("lab.Statics.setLimit", 0),
        lab.call("lab.Statics.setLimit", 9),
    )
    assert fits.shared_state
    assert register.shared_state
    assert (show(cached.result), cached.shared_state) == ('"#1"', False)
    assert (show(made.result), made.shared_state) == ('Statics(getSerial=?, getMode="on")', False)


def test_only_a_call_that_is_to_become_a_test_counts_as_disturbing_the_others(lab: Lab) -> None:
    fits, setter = lab.call("lab.Statics.fits", 3), lab.call("lab.Statics.setLimit", 0)
    lab.sandbox.load(lab.snapshot)
    lab.run(setter)
    assert not lab.observe(fits)[0].shared_state
    lab.observe(setter)
    assert lab.observe(fits)[0].shared_state


def test_a_call_whose_turn_comes_later_counts_as_disturbing_too(lab: Lab) -> None:
    fits, setter = Candidate(lab.call("lab.Statics.fits", 3)), Candidate(lab.call("lab.Statics.setLimit", 0))
    lab.sandbox.load(lab.snapshot)
    [seen] = lab.sandbox.observe([fits], lab.catalog.getters, Job(), later=[setter])
    assert seen.shared_state


def test_a_call_that_is_made_to_change_static_state_gets_no_test(lab: Lab) -> None:
    enter, enrol, describe = lab.observe(
        lab.call("lab.Statics.enter"),
        lab.call("lab.Statics.enrol", "jane"),
        lab.call("lab.Statics.describe", 1, lab.call("java.lang.StringBuilder.<init>()")),
    )
    assert enter.unstable == enrol.unstable == "the call leaves static state changed for other tests"
    assert not describe.unstable


def test_state_in_a_weak_map_counts_too(lab: Lab) -> None:
    lab.sandbox.load(lab.snapshot)
    is_raised, _ = lab.observe(lab.call("lab.Statics.isRaised"), lab.call("lab.Statics.raise"))
    assert (show(is_raised.result), is_raised.shared_state) == ("?", True)


def test_each_observation_starts_from_fresh_static_state(lab: Lab) -> None:
    lab.run(lab.call("lab.Statics.cached", 2))
    missed = lab.probe("Statics", "CACHE.containsKey(key)", "false")
    initialiser = lab.probe("Statics", 'Integer.getInteger("lab.none", 1) > 0', "true")
    for seen in lab.observe(*[lab.call("lab.Statics.cached", 2)] * 2):
        assert seen.trace == (missed,)
        assert seen.hits >> initialiser & 1


def test_only_getters_that_change_nothing_are_read(lab: Lab) -> None:
    [seen] = lab.observe(lab.call("lab.Cart.add", "tea"))
    [cart] = seen.state
    assert seen.result == SeenSame(-1)
    assert show(cart.before) == 'Cart(discount=0, getItems=[], getLabel="0 items")'
    assert show(cart.after) == 'Cart(discount=0, getItems=["tea"], getFirst="tea", getLabel="1 items")'


def test_arguments_are_read_before_and_after(lab: Lab) -> None:
    integer = JType("int")
    numbers = Items(integer.array, (Literal(integer, 2), Literal(integer, 1)))
    sinks = ("java.lang.StringBuilder", "java.io.StringWriter", "java.io.ByteArrayOutputStream")
    sort, printed = lab.observe(
        lab.call("lab.Cart.sort", numbers),
        lab.call("lab.Cart.print", *(lab.call(f"{sink}.<init>()") for sink in sinks)),
    )
    assert [(each.index, show(each.before), show(each.after)) for each in sort.state] == [
        (0, "[2, 1]", "[1, 2]")
    ]
    texts = [
        show(value)
        for each in printed.state
        for getter, value in each.after.readings
        if getter.name == "toString"
    ]
    assert texts == ['"a"', '"b"', '"c"']


def test_constants_and_long_texts(lab: Lab) -> None:
    large = lab.member("lab.Cart$Size.LARGE")
    empty, size, long = lab.observe(
        lab.call("lab.Cart.empty"),
        lab.call("lab.Cart.echo", Constant(large.type, large)),
        lab.call("lab.Cart.repeat", 5000),
    )
    assert empty.result == Constant(JType("lab.Cart"), lab.member("lab.Cart.EMPTY"))
    assert size.result == Constant(large.type, large)
    assert long.result == SeenText("x" * 40, 5000)


def test_effects_and_hangs_are_observed_too(lab: Lab) -> None:
    seen = lab.observe(
        lab.call("cases.DraftStore.remember", True),
        lab.call("cases.StepWalker.stepsTo", 1, 0),
        lab.call("cases.DraftStore.save", TempPath(JType("java.nio.file.Path")), "text"),
    )
    assert [each.ending for each in seen] == ["effect", "hang", "returned"]
    assert show(seen[2].result) == '"saved"'
