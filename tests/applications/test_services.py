"""Services, controllers and repositories get tests that fail when their logic breaks."""

import re
from pathlib import Path

import pytest

from tests.applications.application import Application

LIBRARIES = [
    *(f"org.springframework:spring-{name}:6.2.18" for name in ("context", "tx", "web")),
    "org.springframework.security:spring-security-core:6.5.5",
    "io.projectreactor:reactor-core:3.7.19",
    "jakarta.servlet:jakarta.servlet-api:6.0.0",
    "org.projectlombok:lombok:1.18.42",
]
FAULTS = [
    ('"0.85"', '"8.5"'),
    ("total.add(", "total.subtract("),
    ("plusDays", "minusDays"),
    ("events.publishEvent(new Billed(customerId, total));", ""),
    ("findById(customerId)", "findById(customerId + 1)"),
]


@pytest.fixture(scope="module")
def application(tmp_path_factory):
    return Application(
        tmp_path_factory.mktemp("application"), ["cases", "entities", "hinted"], LIBRARIES, evaluations=2500
    )


def test_every_branch_gets_a_test_unless_chance_or_static_state_decides_it(application):
    missed = [
        (Path(branch["file"]).stem, branch["condition"])
        for branch in application.report["branches"]
        if not branch["test"] and branch["state"] != "covered"
        # No test can wait for another thread to do nothing, so that branch is taken only if it is quick.
        if (branch["condition"], branch["outcome"]) != ("price > 0", "false")
    ]
    assert {name for name, _ in missed} <= {"PrizeDraw", "RateRegistry"}
    assert all("andom" in condition for name, condition in missed if name == "PrizeDraw")


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("RefundDesk", ['setField(refundDesk, "enabled", false)', '"blocked"', '"manual"', '"automatic"']),
        ("ShippingRules", [".label().apply(text).apply(value)", 'assertEquals("abc x2"']),
        ("QuoteFetcher", ["Runnable::run", ".join()", "completedFuture(251)", "verify(market, timeout("]),
        ("OverdueNotifier", ["assertEquals(1720, ", "never()).archive(", "verifyNoInteractions(outbox)"]),
        ("StockDao", [".thenReturn(true).thenReturn(false)", 'getInt("held")', '"08001"']),
        ("ImportJob", ['"skipped"', '"done"', '"partial"', '"recovered"', '"failed"']),
        ("LoanScreen", ["Applicant.builder()", '"declined"', '"review"', '"approved"']),
        ("BillingService", ["invocation.getArgument(0)", "billed.total()", ".thenThrow("]),
        ("BillingService", ["thenReturn(Optional.empty())", '"no such customer"']),
        ("AccountController", ["new MockHttpServletRequest()", "new MapBindingResult(", ".block()"]),
        ("HandOver", ['getAttribute("desk")', '"refund"', '"inspect"', "mock(Priority.class)", '"express"']),
        ("AccountController", ["ResponseEntity<?> result = accountController.close(owner);"]),
        ("SignUpService", ["assertTrue(account.isActive())", ".evict(", "thenReturn(Optional.empty())"]),
        ("SignUpService", ['"subscription"', "Plan.TEAM", 'new Form("mgarcia", "Valparaiso")']),
        ("SignUpService", ["when(accounts.findByKey(key))", '"123e4567-e89b-12d3-a456-426614174000"']),
        ("Blocklist", ["blocklist.reset();", '"blocked"', '"known"', '"open"', '"guarded"']),
        (
            "Newsletter",
            ["try (MockedStatic<Mailer> mailer = mockStatic(Mailer.class)) {", ".thenReturn(250)"],
        ),
        (
            "Shelf",
            ["shelf.new Labeller()", "countReturnsResultFromBooks", "03-16T", "https://other.invalid/"],
        ),
        ("LendingService", ["Fixtures.memberOwing(501)", 'isbn = "978-0134685991"', '"try again"']),
    ],
)
def test_the_tests_say_what_they_should(application, name, wanted):
    text = application.tests(name)
    assert [part for part in wanted if part not in text] == []
    assert [part for part in ("NullPointerException", "assertDoesNotThrow") if part in text] == []


@pytest.mark.parametrize(
    ("name", "test", "wanted"),
    [
        ("TicketDesk", "openReturnsPriority9WhenUrgent", ["assertEquals(9, result.getPriority())"]),
        ("TicketDesk", "openReturnsNoPriorityWhenNotUrgent", ["assertEquals(0, result.getPriority())"]),
        ("TicketDesk", "openThrowsRefusalWhenTitleExists", ['"duplicate", thrown.getErrorKey()', "never()"]),
        ("TicketDesk", "closeCallsPageWhenNotQuietly", ['verify(pager).page("A short title")']),
        ("TicketDesk", "closeSkipsPagerWhenQuietly", ["verifyNoInteractions(pager)"]),
        ("TicketDesk", "searchReturnsInvalidWhenOwnerAndTitleAreNull", ['"invalid"']),
        ("TicketDesk", "renameReturnsFormWhenTitleExists", ['"title", errors.getFieldError().getField()']),
        ("TicketDesk", "mineReturnsTickets", ["assertEquals(List.of(ticket), mine)"]),
        ("Span", "timesReturnsSpan", ["Span.ofDays(2)", "assertEquals(6, "]),
        ("Span", "ofDaysReturnsZeroWhenDaysIs0", ["Span.ZERO"]),
    ],
)
def test_a_test_is_named_for_what_its_branch_changes_and_checks_that(application, name, test, wanted):
    body = application.tests(name).partition(f"void {test}() {{")[2].partition("@Test")[0]
    assert [part for part in wanted if part not in body] == []


def test_the_stable_part_of_a_random_value_is_asserted(application):
    text = application.tests("PrizeDraw")
    assert [
        part for part in ('startsWith("G-")', 'startsWith("R-")', "assertEquals(38, ") if part not in text
    ] == []


def test_an_object_mother_is_called_only_if_all_that_it_does_is_known(application):
    text = application.tests("SignUpService")
    assert "AccountFixtures.invitedAccount(" in text
    assert "anyAccount" not in text
    assert "newcomer" not in application.tests("LendingService")


def test_a_static_method_is_mocked_only_where_no_input_gets_through_it(application):
    text = application.tests("Newsletter")
    assert "mailer.when(Mailer::sender)" in text
    assert "Mailer.domain" not in text
    assert not (application.root / "spool.txt").exists()


def test_what_is_found_by_an_id_has_that_id(application):
    text = application.tests("Shelf")
    assert re.search(r"setId\((\d+)L\); Long id = \1L;", text)
    assert text.count("new Shelf(") == 1


def test_a_bean_that_is_made_in_a_field_needs_no_test_to_make_it_again(application):
    text = application.tests("ScopeCounter")
    assert "@InjectMocks" in text
    assert re.search(r"scopeCounter\.describe\(prefix\); // Assert assertEquals\(\"many\"", text)
    assert text.count("new ScopeCounter()") == 1


def test_each_test_that_signs_a_user_in_signs_them_out(application):
    text = application.tests("AccountController")
    assert text.count("SecurityContextHolder.setContext(") == 4
    assert text.count("finally { SecurityContextHolder.clearContext(); }") == 4


def test_they_all_pass_under_maven_in_random_order_and_elsewhere(application):
    done = application.maven(
        "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
        "-DargLine=-Duser.timezone=Asia/Kathmandu -Duser.language=tr -Duser.country=TR",
    )
    assert done.returncode == 0, done.stdout


def test_each_fault_in_the_billing_service_fails_a_test(application):
    """Each fault gets a copy of the service and its tests, so that one build judges them all."""
    originals = list(application.root.glob("src/*/java/cases/BillingService*.java"))
    copies = {}
    for at, (right, wrong) in enumerate(FAULTS):
        for original in originals:
            text = original.read_text(encoding="utf-8")
            assert "Test" in original.stem or right in text
            text = text if "Test" in original.stem else text.replace(right, wrong)
            copy = original.with_name(original.name.replace("BillingService", f"Faulty{at}"))
            copies[copy] = text.replace("BillingService", f"Faulty{at}")
    try:
        for copy, text in copies.items():
            copy.write_text(text, encoding="utf-8")
        output = application.maven("-Dtest=Faulty*Test").stdout
    finally:
        for copy in copies:
            copy.unlink()
    failed = re.findall(r"FAILURE! -- in cases\.Faulty(\d)Test", output)
    assert sorted(map(int, failed)) == list(range(len(FAULTS))), output
