import * as vscode from "vscode";
import type { Drafts } from "./drafts";
import { freeColumn, toRange } from "./places";
import type { Preview, Verified } from "./protocol";
import { configuration } from "./settings";
import { count } from "./words";

interface Choice extends vscode.QuickPickItem {
  range: vscode.Range;
}

/** Shows the tests that are verified while generating goes on, beside the user's work and without the focus. */
export class EarlyPreview {
  /** Settles once no early preview is open. */
  closed: Promise<void> = Promise.resolve();
  private open?: { uri: vscode.Uri; close: () => void };

  constructor(private readonly drafts: Drafts) {}

  show({ draft }: Verified): void {
    if (!draft) {
      this.open?.close();
      this.open = undefined;
    } else if (this.open) {
      this.drafts.update(this.open.uri, draft);
    } else if (configuration().get<boolean>("previewTests", true)) {
      const shown = this.drafts.with("Verified so far.java", draft, async (uri) => {
        const ended = new Promise<void>((close) => (this.open = { uri, close }));
        const viewColumn = vscode.ViewColumn.Beside;
        await vscode.window.showTextDocument(uri, { preview: false, preserveFocus: true, viewColumn });
        await ended;
      });
      this.closed = shown.catch(() => undefined);
    }
  }
}

/** Shows the test class as it would be, under a list of the new tests. Gives the names of those kept. */
export async function chooseTests(drafts: Drafts, preview: Preview): Promise<string[]> {
  if (!configuration().get<boolean>("previewTests", true)) {
    return preview.tests.map((test) => test.name);
  }
  return drafts.with(preview.file, preview.text, async (uri) => {
    const editor = await vscode.window.showTextDocument(uri, { preview: false, viewColumn: freeColumn() });
    const kept = vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: new vscode.ThemeColor("diffEditor.insertedLineBackground"),
    });
    const dropped = vscode.window.createTextEditorDecorationType({
      opacity: "0.5",
      textDecoration: "line-through",
    });
    const list = vscode.window.createQuickPick<Choice>();
    list.items = preview.tests.map((test) => ({ label: test.name, range: toRange(test.range) }));
    list.canSelectMany = true;
    list.ignoreFocusOut = true;
    list.placeholder = "Untick a test to drop it. Enter adds the rest, and Escape adds none.";

    function mark(chosen: readonly Choice[]): void {
      const ranges = (wanted: boolean) =>
        list.items.filter((item) => chosen.includes(item) === wanted).map((item) => item.range);
      list.title = `Add ${chosen.length} of ${count(list.items.length, "test")} to ${preview.file}`;
      editor.setDecorations(kept, ranges(true));
      editor.setDecorations(dropped, ranges(false));
    }

    function reveal([item]: readonly Choice[]): void {
      if (item) {
        editor.revealRange(item.range, vscode.TextEditorRevealType.InCenter);
      }
    }

    list.onDidChangeSelection(mark);
    list.onDidChangeActive(reveal);
    list.selectedItems = list.items;
    mark(list.items);
    reveal(list.items);
    try {
      return await new Promise<string[]>((resolve) => {
        list.onDidAccept(() => {
          resolve(list.selectedItems.map((item) => item.label));
        });
        list.onDidHide(() => {
          resolve([]);
        });
        list.show();
      });
    } finally {
      vscode.Disposable.from(list, kept, dropped).dispose();
    }
  });
}
