"""The editor's commands, on a project with JUnit 4, and `branchlight review`."""

import json
import shutil

from branchlight.cli.main import main
from tests.lsp.editor import editor_at
from tests.support import TOOLS, pom, write_files

TOLL = """package road;

public final class Toll {
    private Toll() {}

    /** @return the toll, or 0 if {@code axles} is at most 2 */
    public static long of(int axles) {
        return axles < 2 ? 0 : axles * 3L;
    }
}
"""

TOLL_TEST = """package road;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TollTest {
    /*
     * @Intent of returns 10 when axles is at least 2. It fails if `*` becomes `/`.
     * @Path   axles < 2: false
     * @State  Input: axles = 5
     *         Expected: returns 10L (observed)
     */
    @Test
    public void ofIs10WhenAxlesIsAtLeast2() {
        // Arrange
        int axles = 5;

        // Act
        long result = Toll.of(axles);

        // Assert
        assertEquals(10L, result);
    }
}
"""


async def test_the_editor_resolves_a_contradiction_and_keeps_expectations_up():
    root = TOOLS / "test-builds" / "road"  # the same each time, so that Maven is asked only once
    shutil.rmtree(root / "src", ignore_errors=True)
    toll, tests = root / "src/main/java/road/Toll.java", root / "src/test/java/road/TollTest.java"
    write_files(root, {"pom.xml": pom("junit4"), str(toll): TOLL, str(tests): TOLL_TEST})
    async with editor_at(root) as editor:
        editor.open(toll)
        editor.open(tests)

        def found():
            return [each for each in editor.diagnostics(toll) if each.code == "contradiction"]

        (shown,) = await editor.until(found)
        assert shown.range.start.line == 5
        assert "Expected: returns 0L. Actual: returns 6L. Inputs: axles = 2" in shown.message

        preview = await editor.command("refresh", toll, dryRun=True)
        assert preview["changed"] == [
            {"test": "ofIs15WhenAxlesIsAtLeast2", "was": "returns 10L", "now": "returns 15L"}
        ]
        assert editor.buffers[tests] == TOLL_TEST
        await editor.command("refresh", tests)
        refreshed = (
            TOLL_TEST.replace("10L", "15L")
            .replace("Is10", "Is15")
            .replace("returns 10 ", "returns 15L ")
            .replace(" It fails if `*` becomes `/`.", "")
        )
        assert editor.buffers[tests] == preview["text"] == refreshed

        (listed,) = (await editor.command("review", toll))["expectations"]
        assert (listed["uri"], listed["inputs"]) == (tests.as_uri(), "axles = 5")
        editor.type(tests, "assertEquals(15L", "assertEquals(16L")
        await editor.run((await editor.actions(tests, "int axles"))["Confirm expectation"])
        assert editor.buffers[tests] == (
            refreshed.replace("15", "16").replace("observed", "confirmed").replace("axles < 2: false", "...")
        )
        await editor.message_with("fails until the code is mended")

        actions = await editor.actions(toll, "@return the toll")
        await editor.run(actions["Add failing test"])
        assert "Expected: returns 0L (documented)" in editor.buffers[tests]
        await editor.run(actions["Accept current behaviour"])
        assert "Expected: returns 6L (confirmed)" in editor.buffers[tests]
        await editor.until(lambda: not found())


def test_review_lists_and_confirms_without_a_build(tmp_path, capsys):
    tests = tmp_path / "TollTest.java"
    before = TOLL_TEST.replace("\n", "\r\n").replace("// Arrange", "// Arrange \xe9").encode("latin-1")
    tests.write_bytes(before)

    assert main(["review", str(tmp_path), "--format", "json"]) == 0
    (listed,) = json.loads(capsys.readouterr().out)["expectations"]
    assert (listed["test"], listed["line"]) == ("TollTest#ofIs10WhenAxlesIsAtLeast2", 15)

    assert main(["review", str(tests), "--confirm", listed["test"], "--confirm", "misspelt"]) == 2
    assert "no generated test 'misspelt'" in capsys.readouterr().err
    assert tests.read_bytes() == before

    assert main(["review", str(tests), "--confirm", listed["test"]]) == 0
    assert tests.read_bytes() == before.replace(b"observed", b"confirmed")


def test_review_corrects_a_value_and_says_that_the_code_disagrees(tmp_path, capsys):
    toll, tests = tmp_path / "src/main/java/road/Toll.java", tmp_path / "src/test/java/road/TollTest.java"
    write_files(tmp_path, {"pom.xml": pom("junit4"), str(toll): TOLL, str(tests): TOLL_TEST})

    assert main(["review", str(toll), "--correct", "ofIs10WhenAxlesIsAtLeast2", "16L"]) == 0
    said = capsys.readouterr().err
    assert "Corrected TollTest#ofIs16WhenAxlesIsAtLeast2: returns 16L." in said
    assert "fails until the code is mended" in said
    assert "assertEquals(16L, result)" in tests.read_text()
    assert "Expected: returns 16L (confirmed)" in tests.read_text()
