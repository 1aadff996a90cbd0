"""What a branch does not depend on is ordinary for its name."""

import pytest

from branchlight.candidate.nodes import Prepared
from tests.solve.test_search import literals, solver_of, verdict

SOURCES = {
    "Person": """public class Person {
        @jakarta.validation.constraints.Email private String contact;
        private String city; private java.util.Date joined;
        public void setContact(String value) { contact = value; }
        public String getContact() { return contact; }
        public void setCity(String city) { this.city = city; }
        public String getCity() { return city; }
    }""",
    "Signup": """public class Signup {
        public static String f(String firstName, String billingEmail, String orderId, int year, int age) {
            return age < 18 ? "<ul><li>minor" : firstName + billingEmail + orderId + year;
        }
        public static int g(String login, String otherLogin) { return login.equals(otherLogin) ? 1 : 2; }
        public static int h(java.util.Date start, java.util.Date end) { return start.before(end) ? 1 : 2; }
        public static int j(char delimiter, int columns) { return columns > 2 ? delimiter : 0; }
        public static int k(long id, long ownerId) { return id == ownerId ? 1 : 2; }
        public static int m(int used, int quota) { return used == quota ? 1 : 2; }
        public static int i(String code) { return code.length() > 3 ? 1 : 2; }
    }""",
}


@pytest.fixture(scope="module")
def solved(make_project, jdk):
    files = {f"demo/{name}.java": f"package demo; {code}" for name, code in SOURCES.items()}
    email = "package jakarta.validation.constraints; public @interface Email {}"
    project = make_project(files | {"jakarta/validation/constraints/Email.java": email})
    with solver_of(project, jdk) as run:
        yield {name: run(name, evaluations=2000) for name in ("Signup", "Person")}


def inputs(solved, condition, outcome):
    return literals(verdict(solved["Signup"], condition, outcome).witness.candidate)


def test_the_boundary_stays_and_the_rest_is_ordinary(solved):
    assert inputs(solved, "age < 18", "false") == ["Jane", "jane@example.com", "order-1", 2024, 18]


def test_a_character_fits_its_name(solved):
    assert inputs(solved, "columns > 2", "true") == [ord(","), 3]


def test_ids_that_must_be_equal_are_not_0(solved):
    first, second = inputs(solved, "id == ownerId", "true")
    assert first == second != 0


def test_numbers_that_must_be_equal_are_not_0(solved):
    first, second = inputs(solved, "used == quota", "true")
    assert first == second != 0


def test_texts_are_equal_only_where_the_path_needs_it(solved):
    assert inputs(solved, "login.equals(otherLogin)", "true") == ["jdoe", "jdoe"]
    assert len({*inputs(solved, "login.equals(otherLogin)", "false")} - {"", "a"}) == 2


def test_dates_are_recent_and_keep_their_order(solved):
    assert inputs(solved, "start.before(end)", "true") == ["2024-03-15T10:30:00Z", "2024-03-16T10:30:00Z"]


def test_a_text_that_is_there_for_its_length_keeps_it(solved):
    assert len(*inputs(solved, "code.length() > 3", "true")) == 4


def test_a_getter_and_its_setter_share_one_test_whose_value_fits_the_annotation(solved):
    tests = {
        witness.candidate.act.member.name: literals(witness.candidate)
        for witness in solved["Person"].witnesses
        if isinstance(witness.candidate.act.receiver, Prepared)
    }
    assert tests == {"getContact": ["jane@example.com"], "getCity": ["Springfield"]}
    assert len(solved["Person"].witnesses) == 2
