"""Names and comments speak of what a caller sees."""

from pathlib import Path

import pytest

from branchlight.source.identifiers import camel, words
from branchlight.source.parser import parse
from branchlight.source.text import Text
from branchlight.write.english.blocks import Blocks
from branchlight.write.english.conditions import Conditions
from branchlight.write.english.inputs import A_MOCK, Declared, Done, summarise
from branchlight.write.english.phrases import spell
from branchlight.write.english.shapes import shapes_of


def parsed(body):
    return parse(Path("A.java"), Text(f"class A {{ /* größe */ Object f(Pet pet, long id) {{ {body} }} }}"))


@pytest.mark.parametrize(
    ("body", "true", "false"),
    [
        (
            "DeviceCode dc = codes.lookUp(id); if (dc == null) g();",
            "deviceCodeIsNotFound",
            "deviceCodeIsFound",
        ),
        ("Optional<User> u = users.findById(id); if (u.isPresent()) g();", "userIsFound", "userIsNotFound"),
        ("User existing = users.get(id); if (existing != null) g();", "userIsFound", "userIsNotFound"),
        ("List<User> all = users.findAll(id); if (all.isEmpty()) g();", "allIsEmpty", "allIsNotEmpty"),
        ("if (owner.getPet(id) != null) g();", "getPetFindsSomething", "getPetFindsNothing"),
        ("String compName = pet.getName(); if (compName == null) g();", "petNameIsNull", "petNameIsNotNull"),
        ("String n = pet.getName(); n = h(); if (n == null) g();", "nIsNull", "nIsNotNull"),
        ("boolean removed = removeUser(id); if (!removed) g();", "removeUserSucceeds", "removeUserFails"),
        ("if (pet.getId().equals(id)) g();", "petIdMatches", "petIdDiffers"),
        ("if (config.isAllowEmpty()) g();", "configAllowsEmpty", "configDoesNotAllowEmpty"),
        ("if (labels.existsById(id)) g();", "labelsExistsById", "labelsDoesNotExistById"),
        ("if (format.getTrim()) g();", "formatHasTrim", "formatLacksTrim"),
        ("if (scopes.scopesMatch(a, b)) g();", "scopesMatch", "scopesDoNotMatch"),
    ],
)
def test_a_local_variable_is_told_by_where_it_came_from(body, true, false):
    file = parsed(body)
    assert [camel(words(Conditions(file).say(branch).name)) for branch in file.branches] == [true, false]


@pytest.mark.parametrize(
    ("body", "leaving"),
    [
        ("if (id < 0) { log(); return null; } return pet;", ["true"]),
        ("if (!(id < 0)) throw new Error(); return pet;", ["false"]),
        ("if (id < 0) { return null; } else { return pet; }", []),
        ("if (id < 0) { log(); } return pet;", []),
        ("return id < 0 ? null : pet;", []),
    ],
)
def test_a_guard_clause_is_told_from_a_fork(body, leaving):
    file = parsed(body)
    assert [branch.outcome for branch in file.branches if Blocks(file).leaves(branch)] == leaving


@pytest.mark.parametrize(
    ("body", "entered"),
    [
        ("if (a && b) x(); else y();", ["", "y();", "x();", "y();"]),
        ("if (a || b) x();", ["x();", "", "x();", ""]),
        ("if (!(a && b)) x();", ["", "x();", "", "x();"]),
    ],
)
def test_only_the_part_that_decides_a_condition_enters_its_block(body, entered):
    file = parsed(body)
    assert [Blocks(file).code_entered(branch) for branch in file.branches] == entered


def test_an_else_if_is_not_a_nested_check():
    file = parsed("if (a) { if (b) x(); } else if (c) y(); else if (d) z(); else { if (e) w(); }")
    assert {branch.decision.condition for branch in file.branches if Blocks(file).is_nested(branch)} == {
        "b",
        "e",
    }


@pytest.mark.parametrize(
    ("condition", "true", "false"),
    [
        ("userRepository.existsById(id)", "user exists", "user does not exist"),
        ("tickets.existsByTitle(title)", "title exists", "title does not exist"),
        ("dao.countOrdersByUser(id) == 0", "no orders exist", "orders exist"),
        ("isPasswordInvalid(password)", "password is invalid", "password is valid"),
    ],
)
def test_a_question_to_a_collaborator_is_told_by_what_it_asks(condition, true, false):
    file = parsed(f"if ({condition}) g();")
    assert [Conditions(file).tell(branch).name for branch in file.branches] == [true, false]


@pytest.mark.parametrize(
    ("body", "visible"),
    [
        ("if (id < limit) g();", True),
        ("String name = pet.getName(); if (name.isEmpty()) g();", True),
        ("int ticks = 0; ticks++; if (ticks == 0) g();", False),
        ("int at = text.indexOf('='); if (at < 0) g();", False),
    ],
)
def test_what_a_method_works_out_is_hidden_from_its_caller(body, visible):
    file = parsed(body)
    assert Conditions(file).is_visible(file.branches[0], file.methods[0]) == visible


def test_a_short_text_is_spelt():
    assert [spell(text) for text in ("--a=1", "", "a,b,c,d")] == ["2 dashes a equals 1", "empty", None]


def test_inputs_are_values_and_leave_out_the_wiring():
    statements = [
        *(Declared("pets", A_MOCK), Declared("session", A_MOCK), Declared("pet", "new Pet()", "Pet")),
        *(Done("pet.setId(2)", "pet", ("id", "2")), Done("pet.rename()", "pet")),
        *(Done("pet.setId(3)", "pet", ("id", "3")), Done("pets.find(2) returns pet")),
    ]
    assert summarise(statements, ["session"]) == (
        "session = a mock, pet = Pet(id = 2), pet.rename(), pet.setId(3), pets.find(2) returns pet"
    )


def test_no_input_is_left_out():
    statements = [Declared(f"line{n}", f'"item number {n}"') for n in range(40)]
    assert summarise(statements).count(" = ") == 40


def test_a_long_input_loses_whole_parts():
    inner = ", ".join(f'new Line("item (number {n}", {n})' for n in range(12))
    assert summarise([Declared("order", f"new Order(7, List.of({inner}))")]) == (
        "order = new Order(7, List.of(...))"
    )
    assert summarise([Declared("text", '"' + r"a\n" * 100 + '"')]) == 'text = "' + r"a\n" * 30 + '..."'


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("  ", "is blank"),
        ("null", "is the word null"),
        ("-12345", "is a negative number"),
        ("3e4", "has an exponent"),
        ('"a b"', "is quoted"),
        ('["a', "has an unclosed quote"),
        ('{"a";1}', "contains semicolon"),
        ("a\\tb", "has an escaped t"),
    ],
)
def test_a_text_is_told_by_its_shape(text, shape):
    assert shapes_of(text)[0] == shape
