"""`refresh` follows a changed value, and leaves a test failing that may have caught a regression."""

import json
import shutil

from branchlight.cli.main import main
from tests.support import TOOLS, pom, write_files

CHANGES = {
    # The method's body now; its test's path, arguments and old result; what becomes of the test.
    "boundary": (
        "if (n > 3) return 0; return s.length();",
        "n >= 3: true",
        "3, null",
        "crashes with NullPointer",
    ),
    "operator": ("if (n > 2) return 0; return 1;", "n >= 2: true", "2, null", "no longer has the step"),
    "constant": ("if (n >= MOST) return 0; return 1;", "n >= MOST: true", "3, null", "`n >= MOST` is false"),
    "newGuard": ("if (n == 3) return 1; return 0;", "no decisions", "3, null", "`n == 3` is true"),
    "library": (
        "return Integer.parseInt(s);",
        "no decisions",
        '3, "x"',
        "crashes with NumberFormatException",
    ),
    "recursion": ("return recursion(n, s);", "no decisions", "3, null", "crashes with StackOverflowError"),
    "inMessage": (
        "throw new IllegalStateException(s.trim());",
        "no decisions",
        "3, null",
        "crashes with NullPointer",
    ),
    "value": ("if (n >= 3) return 7; return 1;", "n >= 3: true", "3, null", "returns 7"),
    "elided": ("if (n > 0 && n >= 3) return 8; return 1;", "...; n >= 3: true", "3, null", "returns 8"),
    "refusal": (
        "if (n >= 3) throw new IllegalStateException(\nString.valueOf(n)); return 1;",
        "n >= 3: true",
        "3, null",
        "throws IllegalStateException",
    ),
}
TABLES = {
    "moved": ("return n >= 100 ? n * 3 : n * 2;", "takes no such branch"),
    "swapped": ("return n <= 100 ? 303 : 200;", "what another row expects"),
    "scaled": ("return n > 100 ? n * 4 : n * 2;", "with other values"),
}
TEST = """
    /*
     * @Intent {name} returns 0.
     * @Path   {path}
     * @State  Input: {arguments}
     *         Expected: returns 0 (observed)
     */
    @Test
    void {name}Case() {{
        // Arrange
        Rules.value(1, null);

        // Act
        int result = Rules.{name}({arguments});

        // Assert
        assertEquals(0, result);
    }}
"""
TABLE = """
    /*
     * @Intent {name} follows its decision table.
     * @Path   one for each row
     * @State  Input: n from the table
     *         Expected: returns the last column (observed)
     */
    @ParameterizedTest
    @CsvSource({{
        "100, 200", // n is at most 100
        "101, 303", // n is over 100
    }})
    void {name}Case(int n, int expected) {{
        // Act
        int result = Rules.{name}(n, null);

        // Assert
        assertEquals(expected, result);
    }}
"""
HEAD = """import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
"""


def test_only_a_changed_value_is_refreshed(capsys):
    root = TOOLS / "test-builds" / "rules"  # the same each time, so that Maven is asked only once
    shutil.rmtree(root / "src", ignore_errors=True)
    cases = CHANGES | TABLES
    methods = "".join(f"static int {name}(int n, String s) {{ {case[0]} }}\n" for name, case in cases.items())
    tests = {name: TEST.format(name=name, path=case[1], arguments=case[2]) for name, case in CHANGES.items()}
    tests |= {name: TABLE.format(name=name) for name in TABLES}
    files = {
        "src/main/java/Rules.java": f"class Rules {{\nstatic final int MOST = 4;\n{methods}}}\n",
        "src/test/java/RulesTest.java": f"{HEAD}\nclass RulesTest {{{''.join(tests.values())}}}\n",
    }
    write_files(root, {"pom.xml": pom(), **files})

    assert main(["refresh", str(root), "--format", "json"]) == 1

    report = json.loads(capsys.readouterr().out)
    told = {each["test"]: each.get("now") or each["reason"] for each in report["refreshed"] + report["left"]}
    for name, case in cases.items():
        assert case[-1] in told[f"RulesTest#{name}Case"]
    after = (root / "src/test/java/RulesTest.java").read_text()
    assert {name for name, test in tests.items() if test not in after} == {
        "value",
        "elided",
        "refusal",
        "scaled",
    }


GATE = """class Gate {
    static class Refusal extends RuntimeException {
        Refusal() { super("closed"); }
        public int getCode() { return 423; }
    }
    static void quiet(Runnable alarm) { throw new Refusal(); }
    static void loud(Runnable alarm) { alarm.run(); throw new Refusal(); }
}
"""
REFUSED = """
    /*
     * @Intent {name} throws Refusal.
     * @Path   no decisions
     * @State  Input: alarm = a mock
     *         Expected: throws Refusal with message "closed" and code 403; does not call alarm (observed)
     */
    @Test
    void {name}Throws() {{
        // Arrange
        Runnable alarm = mock(Runnable.class);

        // Act
        Executable call = () -> Gate.{name}(alarm);

        // Assert
        Gate.Refusal thrown = assertThrows(Gate.Refusal.class, call);
        assertEquals("closed", thrown.getMessage());
        assertEquals(403, thrown.getCode());
        verifyNoInteractions(alarm);
    }}
"""
MOCKING_HEAD = """import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
"""


def test_a_test_of_an_exception_keeps_all_its_checks(capsys):
    root = TOOLS / "test-builds" / "gate"
    quiet, loud = (REFUSED.format(name=name) for name in ("quiet", "loud"))
    tests = f"{MOCKING_HEAD}\nclass GateTest {{{quiet}{loud}}}\n"
    files = {"src/main/java/Gate.java": GATE, "src/test/java/GateTest.java": tests}
    write_files(root, {"pom.xml": pom(mockito=True), **files})

    assert main(["refresh", str(root), "--format", "json"]) == 1

    [refreshed] = json.loads(capsys.readouterr().out)["refreshed"]
    assert refreshed["now"] == 'throws Refusal with message "closed" and code 423; does not call alarm'
    after = (root / "src/test/java/GateTest.java").read_text()
    assert "assertEquals(423, thrown.getCode());\n        verifyNoInteractions(alarm);" in after
    assert loud in after
