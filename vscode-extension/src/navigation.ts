import * as vscode from "vscode";
import { show, toRange } from "./places";
import { GO_TO_COMMAND, type Range, type Target } from "./protocol";
import type { Server } from "./server";

const MISSED: unknown[] = ["missed-branch", "missed-method"];

/** Moves the cursor to the next mark of the file in that direction, going round at its end. */
export function goToMissed(editor: vscode.TextEditor, direction: 1 | -1): void {
  const marks = vscode.languages
    .getDiagnostics(editor.document.uri)
    .filter((mark) => mark.source === "branchlight" && MISSED.includes(mark.code))
    .sort((one, other) => direction * one.range.start.compareTo(other.range.start));
  const cursor = editor.selection.start;
  const next = marks.find((mark) => direction * mark.range.start.compareTo(cursor) > 0) ?? marks[0];
  if (next) {
    editor.selection = new vscode.Selection(next.range.start, next.range.start);
    editor.revealRange(next.range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    void vscode.commands.executeCommand("editor.action.showHover", { focus: "noAutoFocus" });
  } else {
    vscode.window.setStatusBarMessage("Branchlight has marked no missed branch in this file", 4000);
  }
}

/** From a generated test to its branch, or from a branch to the tests that take it. */
export async function goToCounterpart(server: Server, target: Required<Omit<Target, "key">>): Promise<void> {
  const found = await server.execute<{ uri: string; range: Range }[]>(GO_TO_COMMAND, {
    ...target,
    show: false,
  });
  const [first, second] = found ?? [];
  if (found && second) {
    await vscode.commands.executeCommand(
      "editor.action.goToLocations",
      vscode.Uri.parse(target.uri),
      new vscode.Position(target.position.line, target.position.character),
      found.map(({ uri, range }) => new vscode.Location(vscode.Uri.parse(uri), toRange(range))),
      "peek",
    );
  } else if (first) {
    await show(first.uri, first.range);
  }
}
