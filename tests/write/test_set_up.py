"""The tests of a class share its mocks and the object under test."""

import re

import pytest

from branchlight.candidate.types import JType
from branchlight.source.text import Text
from tests.write.desk import code_of

STOCK, MAIL = JType("shop.Stock"), JType("shop.Mail")
SOURCES = {
    "shop/Stock.java": "package shop; public interface Stock { int count(String item); int limit(); }",
    "shop/Mail.java": "package shop; public interface Mail { void send(String text); }",
    "shop/Orders.java": """package shop;
        public class Orders {
            private final Stock stock; private final Mail mail; private final int least;
            public Orders(Stock stock, Mail mail) { this(stock, mail, "shop", 1); }
            public Orders(Stock stock, Mail mail, String sender, int least) {
                this.stock = stock; this.mail = mail; this.least = least;
            }
            public Orders(Mail mail, Stock stock, String sender) { this(stock, mail, sender, stock.limit()); }
            public boolean place(String item) {
                if (stock.count(item) < least) return false;
                mail.send(item);
                return true;
            }
        }""",
}
BY_HAND = """package shop;

import static org.mockito.Mockito.*;

import org.junit.jupiter.api.*;
import org.mockito.*;

class OrdersTest {
    @Mock Stock shelf;
    @Mock Mail post;
    Orders subject;

    @BeforeEach
    void open() {
        MockitoAnnotations.openMocks(this);
        subject = new Orders(shelf, post);
        %s
    }

    @Test
    void starts() {
        Assertions.assertFalse(subject == null);
    }
}
"""


@pytest.fixture(scope="module")
def desk(open_desk, make_project):
    return open_desk(make_project(SOURCES, mockito=True), "shop/Orders.java")


def placing(desk, count, *more, name="<init>(Lshop/Stock;Lshop/Mail;)"):
    mocks = desk.stub(STOCK, mock=True, count=count), desk.stub(MAIL, mock=True)
    return desk.call(desk.new(None, *mocks, *more, name=name), "place", "tea")


def write(desk, *calls, into=None):
    path = desk.module.test_sources[0] / "shop/OrdersTest.java"
    written = desk.write(desk.witnesses(*calls), {path: Text(into)} if into else {})
    assert [each.reason for each in written.rejected] == []
    return written


def flat(written):
    return " ".join(written.new_text.content.split())


@pytest.mark.parametrize(
    ("framework", "head"),
    [
        ("junit5", "@BeforeEach void"),
        ("junit4", "@Before public void"),
        ("testng", "@BeforeMethod public void"),
    ],
)
def test_a_new_class_makes_its_mocks_and_its_subject_before_each_test(
    open_desk, make_project, framework, head
):
    desk = open_desk(make_project(SOURCES, mockito=True, framework=framework), "shop/Orders.java")
    written = write(desk, placing(desk, 0), placing(desk, 5))
    assert (
        f"private Stock stock; private Mail mail; private Orders orders; {head} setUp() {{ "
        "stock = mock(Stock.class); mail = mock(Mail.class); orders = new Orders(stock, mail); }"
    ) in flat(written)
    assert code_of(written.tests[1].source).startswith(
        'String item = "tea";\nwhen(stock.count(item)).thenReturn(5);\nboolean result = orders.place(item);'
    )
    assert 'Input: item = "tea", stock.count(item) returns 5\n' in written.tests[1].source


def test_what_differs_between_tests_is_a_parameter_of_a_factory_method(desk):
    name = "<init>(Lshop/Stock;Lshop/Mail;Ljava"
    written = write(desk, placing(desk, 2, "shop", 3, name=name), placing(desk, 2, "shop", 2, name=name))
    assert 'private Orders newOrders(int least) { return new Orders(stock, mail, "shop", least); }' in flat(
        written
    )
    assert re.findall(r"Orders orders = (.*);", written.new_text.content) == ["newOrders(3)", "newOrders(2)"]


def test_a_constructor_that_asks_a_mock_runs_after_the_stubbing(desk):
    def with_limit(limit):
        mocks = desk.stub(MAIL, mock=True), desk.stub(STOCK, mock=True, limit=limit, count=2)
        return desk.call(desk.new(None, *mocks, "shop", name="<init>(Lshop/Mail;"), "place", "tea")

    written = write(desk, with_limit(3), with_limit(2))
    assert [test.name for test in written.tests] == [
        "placeReturnsFalseWhenStockCountIsUnderLeast",
        "placeReturnsTrueWhenStockCountIsAtLeastLeast",
    ]
    assert re.search(r"when\(stock.limit.*Orders orders = newOrders\(\);", written.tests[0].source, re.DOTALL)


def test_a_later_test_uses_the_set_up_that_an_earlier_one_got(desk):
    later = write(desk, placing(desk, 5), into=write(desk, placing(desk, 0)).new_text.content)
    assert (flat(later).count("mock(Stock.class)"), flat(later).count("new Orders(")) == (1, 1)
    assert "verify(mail).send" in later.tests[0].source


def test_the_classs_own_fields_are_used_by_their_names(desk):
    (test,) = write(desk, placing(desk, 5), into=BY_HAND % "").tests
    assert code_of(test.source).splitlines() == [
        'String item = "tea";',
        "when(shelf.count(item)).thenReturn(5);",
        "boolean result = subject.place(item);",
        "assertTrue(result);",
        "verify(post).send(item);",
    ]
    assert "shelf.count(item) returns 5" in test.source
    assert 'calls post.send("tea")' in test.source


@pytest.mark.parametrize("more", ['when(shelf.count("tea")).thenReturn(9);', "post = mock(Mail.class);"])
def test_a_set_up_that_would_change_the_test_is_left_alone(desk, more):
    (test,) = write(desk, placing(desk, 5), into=BY_HAND % more).tests
    assert "Orders orders = new Orders(stock, mail);" in test.source
    assert "verify(mail).send(item);" in test.source
