import * as vscode from "vscode";
import type { CoverageStore } from "./coverage";
import type { Coverage, LineState } from "./protocol";
import { configuration, SECTION } from "./settings";

/** Each state differs in shape as well as in colour. */
const LOOKS: Record<LineState, { border: string; width: number; symbol?: string }> = {
  covered: { border: "solid", width: 2 },
  partial: { border: "dotted", width: 3, symbol: "◐" },
  uncovered: { border: "double", width: 4, symbol: "✕" },
};

/** The symbol is drawn over the indentation, and needs this many columns of it. */
const SYMBOL_COLUMNS = 4;

/**
 * The mark of one state, fresh or stale: a bar at the left edge of the text.
 *
 * It is not a gutter icon, because VS Code ignores a click for a breakpoint on a line that has one.
 */
class Mark implements vscode.Disposable {
  private readonly bar: vscode.TextEditorDecorationType;
  private readonly symbol: vscode.TextEditorDecorationType | undefined;

  constructor(
    private readonly state: LineState,
    private readonly stale: boolean,
  ) {
    const { border, width, symbol } = LOOKS[state];
    const color = new vscode.ThemeColor(`branchlight.${stale ? "stale" : state}`);
    const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
    this.bar = vscode.window.createTextEditorDecorationType({
      rangeBehavior,
      isWholeLine: true,
      borderColor: color,
      borderStyle: border,
      borderWidth: `0 0 0 ${width}px`,
      overviewRulerColor: state === "covered" ? undefined : color,
      overviewRulerLane: vscode.OverviewRulerLane.Left,
    });
    if (symbol) {
      // The margins cancel the width, so that the code does not move, and leave room for the light bulb.
      const before = { contentText: symbol, color, width: "1.7ch", margin: "0 -4ch 0 2.3ch" };
      this.symbol = vscode.window.createTextEditorDecorationType({ rangeBehavior, before });
    }
  }

  draw(editor: vscode.TextEditor, coverage: Coverage | undefined): void {
    const lines = (coverage?.stale === this.stale ? coverage.lines : [])
      .filter(({ line, state }) => state === this.state && line < editor.document.lineCount)
      .map(({ line }) => editor.document.lineAt(line));
    const start = (line: vscode.TextLine) => new vscode.Range(line.range.start, line.range.start);
    const tab = " ".repeat(Number(editor.options.tabSize));
    const hasRoom = (line: vscode.TextLine) => line.text.replaceAll("\t", tab).search(/\S/) >= SYMBOL_COLUMNS;
    editor.setDecorations(this.bar, lines.map(start));
    if (this.symbol) {
      editor.setDecorations(this.symbol, lines.filter(hasRoom).map(start));
    }
  }

  dispose(): void {
    this.bar.dispose();
    this.symbol?.dispose();
  }
}

/** Keeps the marks of the visible editors in step with the store. */
export function createGutter(store: CoverageStore): vscode.Disposable {
  const states = Object.keys(LOOKS) as LineState[];
  const marks = states.flatMap((state) => [new Mark(state, false), new Mark(state, true)]);

  function draw(): void {
    const shown = configuration().get<boolean>("showGutter", true);
    for (const editor of vscode.window.visibleTextEditors) {
      const coverage = shown ? store.get(editor.document) : undefined;
      // Lines of an older version would be misplaced. The editor moves the marks until the server catches up.
      if ((coverage?.version ?? editor.document.version) === editor.document.version) {
        for (const mark of marks) {
          mark.draw(editor, coverage);
        }
      }
    }
  }

  return vscode.Disposable.from(
    ...marks,
    store.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SECTION}.showGutter`)) {
        draw();
      }
    }),
  );
}
