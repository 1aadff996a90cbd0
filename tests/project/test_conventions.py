"""What is learnt from the tests that a project has."""

import pytest

from branchlight.api.interactive.layout import names_tested_by
from branchlight.project.conventions import conventions_for
from branchlight.project.execution import Execution, FileFilter, Selection
from branchlight.project.modules import Module
from branchlight.source.parser import parse
from branchlight.source.text import Text
from tests.support import write_files


def learnt(root, tests, **build):
    write_files(root / "test", tests)
    module = Module(root, (root / "src",), (root / "test",), framework="junit5", **build)
    return conventions_for(module, parse(root / "src/a/Cart.java", Text("package a; class Cart {}")), {})


@pytest.mark.parametrize(
    ("name", "naming"),
    [
        ("addsTax", "camel"),
        ("testAddTax", "test"),
        ("addShouldChargeTax", "should"),
        ("shouldChargeTax", "should first"),
        ("add_taxed_charges", "snake"),
        ("add_whenTaxed_charges", "parts"),
        ("givenTax_whenAdd_thenCharges", "given"),
        ("whenAdd_thenCharges", "given"),
    ],
)
def test_naming(tmp_path, name, naming):
    assert (
        learnt(tmp_path, {"b/TillTest.java": f"class TillTest {{ @Test void {name}() {{}} }}"}).naming
        == naming
    )


@pytest.mark.parametrize(
    ("imported", "call", "style"),
    [
        ("org.hamcrest.Matchers.is", "assertThat(1, is(1))", "hamcrest"),
        ("org.hamcrest.Matchers.is", 'andExpect(jsonPath("n", is(1)))', "own"),
        ("org.assertj.core.api.Assertions.assertThat", "assertThat(1).isOne()", "assertj"),
        ("com.google.common.truth.Truth.assertThat", "assertThat(1).isEqualTo(1)", "own"),
    ],
)
def test_style(tmp_path, imported, call, style):
    text = f"import static {imported}; class TillTest {{ @Test void works() {{ {call}; }} }}"
    assert learnt(tmp_path, {"a/TillTest.java": text}).style == style


def test_each_assertion_has_a_vote(tmp_path):
    tests = {f"a/{name}Test.java": "@Test assertTrue(a);" for name in "AB"}
    tests["a/MainTest.java"] = "import org.hamcrest.*; @Test" + " assertThat(a, b);" * 3
    assert learnt(tmp_path, tests).style == "hamcrest"


def test_a_new_class_uses_its_neighbours_framework(tmp_path):
    text = "import org.junit.Test; class TillTest { @Test public void works() {} }"
    assert learnt(tmp_path, {"a/TillTest.java": text}).framework == "junit4"


def test_the_licence_that_most_tests_have(tmp_path):
    licensed = "/*\r\n * Copyright A\r\n */\r\n\r\npackage a;"
    assert learnt(tmp_path, {"a/ATest.java": licensed, "a/BTest.java": "// Note\npackage a;"}).licence == ()
    assert learnt(tmp_path, {"a/CTest.java": licensed}).licence == ("/*", " * Copyright A", " */", "")


BASES = {
    "a/Plain.java": "package a; abstract class Plain<T> {}",
    "a/Middle.java": "package a; import b.Context; class Middle extends Context implements Runnable {}",
    "b/Context.java": "package b; @SpringBootTest(classes = {App.class}) public abstract class Context {}",
}


@pytest.mark.parametrize(
    ("declaration", "place"),
    [
        ("class CartTest", "CartTest"),
        ("@Test public class CartTest", "CartTest"),
        ("/** An abstract class CartTest was once a @SpringBootTest. */ class CartTest", "CartTest"),
        ("@ExtendWith(MockitoExtension.class) @UnitTest class CartTest extends Plain<Cart>", "CartTest"),
        ("public abstract class CartTest", "CartUnitTest"),
        ("class CartTest extends junit.framework.TestCase", "CartUnitTest"),
        ("@ExtendWith({SpringExtension.class}) class CartTest", "CartUnitTest"),
        ("@DataMongoTest class CartTest", "CartUnitTest"),
        ("@our.IntegrationTest class CartTest", "CartUnitTest"),
        ("class CartTest extends Middle", "CartUnitTest"),
        ("class CartTest extends CartTest", "CartTest"),
    ],
)
def test_a_class_that_runs_in_a_special_way_gets_no_plain_tests(tmp_path, declaration, place):
    text = f"package a;\n{declaration} {{ @Disabled @ParameterizedTest void works() {{}} }}"
    assert learnt(tmp_path, {**BASES, "a/CartTest.java": text}).path.stem == place


def test_a_spare_class_has_a_name_that_the_build_runs(tmp_path):
    execution = Execution(selection=Selection((FileFilter((r".*TestCase\.class",)),)))
    tests = {"a/CartTestCase.java": "package a; class CartTestCase extends TestCase {}"}
    assert learnt(tmp_path, tests, executions=(execution,)).path.stem == "CartUnitTestCase"


def test_a_junit_3_class_is_known_by_its_methods_when_its_base_is_in_a_library(tmp_path):
    old = "package a; public class CartTest extends PlexusTestCase { public void testAdds() {} }"
    assert learnt(tmp_path, {"a/CartTest.java": old}).path.stem == "CartUnitTest"


def test_editorconfig_lays_out_a_new_file_and_an_old_one_keeps_its_habits(tmp_path):
    rules = "root = true\n[*.java]\nindent_style = tab\nend_of_line = crlf\nmax_line_length = 80\n"
    write_files(tmp_path, {".editorconfig": rules})
    spaced = "class T {\n  @Test void works() {}\n}\n"
    new = learnt(tmp_path, {"a/TillTest.java": spaced})
    assert (new.indent, new.newline, new.width) == ("\t", "\r\n", 80)
    old = learnt(tmp_path, {"a/CartTest.java": spaced})
    assert (old.indent, old.newline, old.width) == ("  ", "\n", 80)
    write_files(tmp_path, {".editorconfig": "[*.java]\nno rule\n"})
    assert learnt(tmp_path, {}).width == 100


def test_a_helper_sets_no_habit_for_the_names_of_test_classes(tmp_path):
    helper = "@TestConfiguration class TestHelper { static int one() { return 1; } }"
    assert learnt(tmp_path, {"a/TestHelper.java": helper}).path.name == "CartTest.java"
    real = "class TestTill { @Test void works() {} }"
    assert learnt(tmp_path, {"a/TestTill.java": real}).path.name == "TestCart.java"


def test_a_class_whose_own_name_the_build_leaves_out_gets_a_prefix(tmp_path):
    execution = Execution(selection=Selection((FileFilter((r".*Test\.class",), (r".*/Cart.*",)),)))
    path = learnt(tmp_path, {}, executions=(execution,)).path
    assert path.stem == "ConcreteCartTest"
    assert "Cart" in names_tested_by(path)
