"""One session, since starting VS Code takes longer than any step in it."""

import re
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.vscode import VsCode, start

COVERED, PARTIAL, UNCOVERED = "solid", "dotted ◐", "double ✕"
CONDITION, BEHIND_IT = "if (age < 18)", "return full / 2;"


def test_from_a_missed_branch_to_a_saved_test(railway, tmp_path):
    with start(tmp_path, railway, "src/main/java/railway/Fares.java") as editor:
        the_extension_installs_its_server(editor)
        nothing_runs_until_the_workspace_is_trusted(editor)
        lines_are_marked(editor)
        a_marked_line_takes_a_breakpoint(editor)
        an_edit_makes_marks_stale_until_it_is_saved(editor)
        hover_shows_a_way_in(editor)
        the_code_action_adds_a_test(editor, railway)
        saving_the_test_takes_the_mark_away(editor)
        a_class_with_no_tests_gets_a_test_class(editor, railway)
        the_server_comes_back(editor)
        a_server_on_the_path_is_preferred(editor, tmp_path / "bin")
        settings_take_effect(editor)
    assert sorted(path.name for path in railway.iterdir()) == [".vscode", "pom.xml", "src"]


def the_extension_installs_its_server(editor: VsCode):
    editor.page.locator(".notifications-toasts").get_by_role("button", name="Install").click()
    editor.wait(lambda: len(editor.servers()), 1)


def nothing_runs_until_the_workspace_is_trusted(editor: VsCode):
    expect(editor.status.locator(".codicon-shield")).to_be_visible()
    assert not editor.working_servers()
    editor.status.click()
    editor.page.locator(".workspace-trust-editor .monaco-button", has_text=re.compile("^Trust")).first.click()
    expect(editor.page.locator(".workspace-trust-editor")).to_contain_text("You trust this folder")
    editor.page.locator(".monaco-modal-editor-block .codicon-close").first.click()


def lines_are_marked(editor: VsCode):
    editor.expect_mark("if (km <= 0)", COVERED)
    editor.expect_mark(CONDITION, PARTIAL)
    editor.expect_mark(BEHIND_IT, UNCOVERED)
    editor.expect_mark("package railway;", "")
    expect(editor.status).to_contain_text("5/19 branches")
    expect(editor.page.locator(".codelens-decoration").first).to_contain_text("4 of 8 branches covered")
    editor.screenshot("marks")


def a_marked_line_takes_a_breakpoint(editor: VsCode):
    x, _ = editor.middle(editor.page.locator(".editor-instance .glyph-margin"))
    _, y = editor.middle(editor.line(BEHIND_IT))
    breakpoints = editor.page.locator(".editor-instance .codicon-debug-breakpoint")
    editor.page.mouse.click(x, y)
    expect(breakpoints).to_have_count(1)
    assert abs(editor.middle(breakpoints)[1] - y) < 2
    editor.expect_mark(BEHIND_IT, UNCOVERED)
    editor.page.mouse.click(x, y)
    expect(breakpoints).to_have_count(0)


def an_edit_makes_marks_stale_until_it_is_saved(editor: VsCode):
    editor.line("int full =").click()
    editor.page.keyboard.press("End")
    editor.page.keyboard.press("Enter")
    editor.page.keyboard.insert_text("full++;")
    editor.expect_mark(CONDITION, f"{PARTIAL} grey")
    expect(editor.status).to_contain_text("(stale)")
    editor.screenshot("stale")
    editor.page.keyboard.press("Control+s")
    editor.expect_mark("full++;", COVERED)
    editor.page.keyboard.press("Control+Shift+k")  # deletes the line
    editor.expect_mark(CONDITION, f"{PARTIAL} grey")
    editor.page.keyboard.press("Control+s")
    editor.expect_mark(CONDITION, PARTIAL)


def hover_shows_a_way_in(editor: VsCode):
    editor.line("package railway;").click()
    editor.wait(lambda: "Inputs" in editor.hover(CONDITION, "age"))
    editor.screenshot("hover")
    text = editor.page.locator(".monaco-hover:visible").inner_text()
    assert "is never true in tests" in text
    assert re.search(r"Path: .*age < 18: true\s+Inputs: .*age = -?\d+.*\s+Then: returns \d+", text), text


def the_code_action_adds_a_test(editor: VsCode, railway: Path):
    editor.page.mouse.click(*editor.point_at(CONDITION, "age"))
    editor.page.mouse.move(0, 0)
    editor.wait(editor.quick_fix, "Generate test for this branch")
    editor.screenshot("action")
    editor.page.keyboard.press("Enter")
    expect(editor.page.locator(".tab.active.dirty")).to_contain_text("FaresTest.java")
    for part in ("@Intent", "@Path", "@State", "// Arrange"):
        expect(editor.line(part)).to_be_in_viewport()
    editor.screenshot("test")
    assert "@Intent" not in (railway / "src/test/java/railway/FaresTest.java").read_text()


def saving_the_test_takes_the_mark_away(editor: VsCode):
    editor.page.keyboard.press("Control+s")
    editor.open("Fares.java")
    editor.expect_mark(CONDITION, COVERED)
    editor.expect_mark(BEHIND_IT, COVERED)
    expect(editor.status).to_contain_text("6/19 branches")
    assert "never true" not in editor.hover(CONDITION, "age")


def a_class_with_no_tests_gets_a_test_class(editor: VsCode, railway: Path):
    editor.open("TicketNumbers.java")
    editor.expect_mark("int sum = 0;", UNCOVERED)
    editor.command("Branchlight: Generate Tests for This File")
    expect(editor.page.locator(".tab.active.dirty")).to_contain_text("TicketNumbersTest.java")
    editor.page.keyboard.press("Control+s")
    editor.open("TicketNumbers.java")
    editor.expect_mark("if (number < 100_000", COVERED)
    assert "@Intent" in (railway / "src/test/java/railway/TicketNumbersTest.java").read_text()


def the_server_comes_back(editor: VsCode):
    (old,) = editor.servers()
    old.kill()
    editor.wait(lambda: [server != old for server in editor.working_servers()], [True])
    editor.expect_mark("int sum = 0;", COVERED)


def a_server_on_the_path_is_preferred(editor: VsCode, folder: Path):
    folder.mkdir()
    (folder / "branchlight").symlink_to(Path(sys.executable).with_name("branchlight"))
    editor.command("Branchlight: Restart Server")
    editor.wait(
        lambda: [server.cmdline()[-2] for server in editor.working_servers()], [str(folder / "branchlight")]
    )
    editor.expect_mark("int sum = 0;", COVERED)


def settings_take_effect(editor: VsCode):
    messages = editor.page.locator(".notifications-toasts")
    editor.configure({"workbench.colorTheme": "Light Modern"})
    editor.open("Fares.java")
    expect(editor.page.locator(".monaco-workbench.vs")).to_be_visible()
    editor.expect_mark("if (age >= 65", PARTIAL)
    editor.screenshot("light")
    editor.configure({"branchlight.showGutter": False})
    editor.expect_mark("if (age >= 65", "")
    editor.configure({"branchlight.jdkHome": "/no/such/jdk"})
    expect(messages).to_contain_text("The setting jdkHome is /no/such/jdk")
    editor.configure({"branchlight.serverPath": "/no/such/program"})
    expect(messages).to_contain_text("/no/such/program, which is not a program")
    expect(editor.status.locator(".codicon-warning")).to_be_visible()
    editor.screenshot("error")
    assert editor.servers() == []
