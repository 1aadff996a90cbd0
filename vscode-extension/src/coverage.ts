import * as vscode from "vscode";
import type { Coverage } from "./protocol";

/** The server's latest word on each open document. */
export class CoverageStore implements vscode.Disposable {
  private readonly byUri = new Map<string, Coverage>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly closing = vscode.workspace.onDidCloseTextDocument((document) => {
    this.byUri.delete(document.uri.toString());
  });

  readonly onDidChange = this.changed.event;

  get(document: vscode.TextDocument): Coverage | undefined {
    return this.byUri.get(document.uri.toString());
  }

  set(coverage: Coverage): void {
    this.byUri.set(vscode.Uri.parse(coverage.uri).toString(), coverage);
    this.changed.fire();
  }

  clear(): void {
    this.byUri.clear();
    this.changed.fire();
  }

  dispose(): void {
    this.closing.dispose();
    this.changed.dispose();
  }
}
