"""What a day's work in VS Code meets: half-typed code, undo, and files that other programs change."""

import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Locator, expect

from tests.editors.vscode import VsCode, start
from tests.shop import HARD
from tests.support import write_files

MAIN, TEST = "src/main/java/railway", "src/test/java/railway"
LABELS = """package railway;

public class Labels {
    public static int width(String text) {
        if (text.equals("    ")) {
            return Margins.left();
        }
        return text.equals("a`b`c") ? 1 : 2;
    }
}
"""
MARGINS = """package railway;

class Margins {
    static int left() {
        return 71;
    }
}
"""


def test_a_day_in_the_editor(railway, tmp_path):
    write_files(railway, {f"{MAIN}/Labels.java": LABELS, f"{MAIN}/Margins.java": MARGINS})
    with start(tmp_path, railway, None, ready=True) as editor:
        the_side_bar_is_there_with_no_java_file_open(editor)
        the_review_list_follows_the_command_line(editor, railway)
        a_deleted_source_leaves_the_tree(editor, railway)
        half_typed_code_is_quiet_and_the_status_leads_to_it(editor, railway)
        a_broken_setting_shows_until_it_is_mended(editor, railway)
        a_new_class_is_undone_redone_and_discarded(editor, railway)
        a_new_class_is_saved(editor, railway)
        users_text_is_exact(editor)
        the_path_view_follows_a_callee_and_a_signature(editor, railway)
        the_trees_open_files_beside_the_path_view(editor)
        a_markdown_table_says_when_it_is_stale(editor, railway)
        verified_tests_show_early_and_cancelling_keeps_them(editor, railway)


def _tab(editor: VsCode, name: str) -> Locator:
    return editor.page.locator(".tab", has_text=name)


def the_side_bar_is_there_with_no_java_file_open(editor: VsCode):
    icon = editor.page.locator(".activitybar").get_by_role("tab", name="Branchlight")
    expect(icon).to_be_visible()
    assert editor.servers() == []
    icon.click()
    expect(editor.rows("Untested").filter(has_text="Fares.java")).to_be_visible()
    expect(editor.page.locator(".sidebar")).to_contain_text("Nothing to review")


def the_review_list_follows_the_command_line(editor: VsCode, railway: Path):
    command = [
        sys.executable,
        "-m",
        "branchlight",
        "generate",
        f"{MAIN}/Fares.java:35",
        "--evaluations",
        "200",
    ]
    subprocess.run(command, cwd=railway, check=True)
    row = editor.rows("Expectations to Review").filter(has_text="compensationIs").first
    expected = row.locator(".label-name")
    expect(expected).to_have_text(re.compile("^returns "))
    box, pane = expected.bounding_box(), editor.page.locator(".sidebar").bounding_box()
    assert box["x"] + box["width"] <= pane["x"] + pane["width"]
    expect(editor.page.locator(".tab")).to_have_count(0)
    editor.screenshot("review-list")


def a_deleted_source_leaves_the_tree(editor: VsCode, railway: Path):
    row = editor.rows("Untested").filter(has_text="TicketNumbers.java")
    row.wait_for(state="attached")
    (railway / MAIN / "TicketNumbers.java").unlink()
    expect(row).to_have_count(0)


def half_typed_code_is_quiet_and_the_status_leads_to_it(editor: VsCode, railway: Path):
    editor.configure({"files.autoSave": "afterDelay", "files.autoSaveDelay": 100})
    editor.open("Fares.java")
    editor.expect_mark("if (km <= 0)", "solid")
    editor.line("private Fares() {}").click()
    editor.page.keyboard.press("End")
    for typed, error in ((" int half", "';' expected"), (" = ;", "illegal start of expression")):
        editor.page.keyboard.insert_text(typed)
        expect(editor.status).to_have_attribute("aria-label", re.compile(f"Fares.java:7: {error}"))
    assert editor.toasts() == []

    editor.open("Labels.java")
    editor.status.click()
    expect(editor.messages).to_contain_text("Fares.java:7: illegal start of expression")
    editor.expect_cursor("Fares.java", 7)
    assert "FaresTest" not in "".join(editor.toasts())
    editor.screenshot("compile-error")
    editor.page.keyboard.press("Control+Shift+k")  # deletes the line
    editor.expect_idle()
    assert "int half" not in (railway / MAIN / "Fares.java").read_text()
    editor.command("Notifications: Clear All Notifications")


def a_broken_setting_shows_until_it_is_mended(editor: VsCode, railway: Path):
    editor.configure({})
    write_files(railway, {"branchlight.toml": "version = 1\nrunOnSave = 'no'\n"})
    editor.open("pom.xml")
    expect(editor.status).to_have_attribute("aria-label", re.compile("runOnSave is 'no'"))
    write_files(railway, {"branchlight.toml": "version = 1\nrunOnSave = false\n"})
    expect(editor.status).to_be_hidden()
    (railway / "branchlight.toml").unlink()
    editor.command("Notifications: Clear All Notifications")


def _generate_for_labels(editor: VsCode) -> None:
    editor.open("Labels.java")
    editor.expect_mark("return Margins.left();", "double ✕")
    editor.command("Branchlight: Generate Tests for This File")
    expect(editor.page.locator(".quick-input-title")).to_contain_text("to LabelsTest.java")
    editor.page.keyboard.press("Enter")
    expect(editor.messages).to_contain_text("tests to LabelsTest.java")
    expect(editor.page.locator(".tab.active.dirty")).to_contain_text("LabelsTest.java")
    editor.command("Notifications: Clear All Notifications")
    editor.line("@Intent").click()


def a_new_class_is_undone_redone_and_discarded(editor: VsCode, railway: Path):
    _generate_for_labels(editor)
    listed = editor.rows("Expectations to Review").filter(has_text="widthIs")
    expect(listed).to_have_count(3)
    editor.page.keyboard.press("Control+z")
    expect(editor.line("@Intent")).to_have_count(0)
    expect(listed).to_have_count(0)
    editor.page.keyboard.press("Control+y")
    expect(listed).to_have_count(3)
    expect(editor.line("@Intent")).to_be_visible()
    editor.command("View: Revert and Close Editor")
    expect(_tab(editor, "LabelsTest.java")).to_have_count(0)
    expect(listed).to_have_count(0)
    assert not (railway / TEST / "LabelsTest.java").exists()


def a_new_class_is_saved(editor: VsCode, railway: Path):
    _generate_for_labels(editor)
    editor.save_new("LabelsTest.java")
    editor.open("Labels.java")
    editor.expect_mark("return Margins.left();", "solid")
    assert (railway / TEST / "LabelsTest.java").read_text().count("@Intent") == 3
    editor.command("View: Close All Editors")
    (railway / TEST / "LabelsTest.java").unlink()


def users_text_is_exact(editor: VsCode):
    editor.open("Labels.java")
    editor.expect_mark("return Margins.left();", "double ✕")
    editor.wait(lambda: "Inputs" in editor.hover("if (text.equals(", "equals"))
    assert re.search(r'Inputs: text = "\s{4}"', editor.page.locator(".monaco-hover:visible").inner_text())
    editor.page.mouse.move(0, 0)
    editor.go_to_line(6)
    editor.command("Branchlight: Show Paths of This Method")
    view = editor.paths
    expect(view.locator("tbody tr")).to_have_count(3)
    assert {'text = "    "', 'text = "a`b`c"'} < set(view.locator("td.inputs").all_inner_texts())
    for part in (view.locator(".entry"), *view.locator("td.inputs, td.outcome").all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    editor.screenshot("exact-text")


def the_path_view_follows_a_callee_and_a_signature(editor: VsCode, railway: Path):
    view = editor.paths
    expect(view.locator("#table")).to_contain_text("returns 71")
    write_files(railway, {f"{MAIN}/Margins.java": MARGINS.replace("71", "72")})
    expect(view.locator("#table")).to_contain_text("returns 72")
    expect(view.locator("#stale")).to_be_empty()

    editor.line("package railway;").click()
    editor.go_to_line(4)
    for key in ("End", "ArrowLeft", "ArrowLeft", "ArrowLeft"):
        editor.page.keyboard.press(key)
    editor.page.keyboard.insert_text(", int font")
    expect(view.locator("#stale")).to_contain_text("Stale")
    editor.screenshot("stale-paths")
    editor.page.keyboard.press("Control+s")
    expect(view.locator(".entry")).to_have_text("width(text, font)")
    expect(view.locator("td.inputs").first).to_contain_text("font = ")
    expect(view.locator("#stale")).to_be_empty()


def the_trees_open_files_beside_the_path_view(editor: VsCode):
    groups = editor.page.locator(".editor-group-container")
    for view, item, file in (
        ("Untested", "supplement", "Fares.java"),
        ("Expectations to Review", "compensationIs", "FaresTest.java"),
    ):
        _tab(editor, "Paths of").click()
        expect(groups.last).to_have_class(re.compile(r"(^| )active"))
        editor.rows(view).filter(has_text=item).first.locator(".label-name").click()
        expect(groups.first.locator(".tab.active")).to_contain_text(file)
        expect(groups.last.locator(".tab")).to_have_text([re.compile("Paths of Labels.width")])
    editor.screenshot("side-by-side")


def a_markdown_table_says_when_it_is_stale(editor: VsCode, railway: Path):
    editor.open("Labels.java")
    editor.go_to_line(6)
    editor.command("Branchlight: Show Decision Table as Markdown")
    expect(editor.line("# Decision table")).to_be_visible()
    write_files(railway, {f"{MAIN}/Margins.java": MARGINS})

    def is_marked() -> bool:
        # VS Code may begin to watch the file too late, but reads it again when its tab is chosen.
        editor.open("Labels.java")
        editor.open("Labels.width.table.md")
        editor.line("# Decision table").wait_for()
        return editor.line("Stale:").is_visible()

    editor.wait(is_marked)


def verified_tests_show_early_and_cancelling_keeps_them(editor: VsCode, railway: Path):
    editor.command("View: Close All Editor Groups")
    write_files(railway, {f"{MAIN}/Lock.java": HARD.replace("package shop", "package railway")})
    editor.open("Lock.java")
    editor.command("Branchlight: Generate Tests for This File")
    expect(_tab(editor, "Verified so far")).to_be_visible()
    expect(editor.line("class LockTest")).to_be_visible()
    expect(editor.page.locator(".editor-group-container.active .tab.active")).to_contain_text("Lock.java")
    editor.page.locator('[id="status.progress"]').click()
    editor.page.locator(".notifications-center").get_by_role("button", name="Cancel").click()
    expect(editor.page.locator(".quick-input-title")).to_contain_text("to LockTest.java")
    expect(_tab(editor, "Verified so far")).to_have_count(0)
