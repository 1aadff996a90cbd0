import * as vscode from "vscode";
import type { Coverage } from "./protocol";

/** The server's latest word on each open document. */
export class CoverageStore implements vscode.Disposable {
  private readonly byUri = new Map<string, Coverage>();
  private readonly changed = new vscode.EventEmitter<string | undefined>();
  private readonly closing = vscode.workspace.onDidCloseTextDocument((document) => {
    this.byUri.delete(document.uri.toString());
  });

  /** Gives the document's URI, or undefined for all. */
  readonly onDidChange = this.changed.event;

  get(document: vscode.TextDocument): Coverage | undefined {
    return this.byUri.get(document.uri.toString());
  }

  set(coverage: Coverage): void {
    const uri = vscode.Uri.parse(coverage.uri).toString();
    this.byUri.set(uri, coverage);
    this.changed.fire(uri);
  }

  clear(): void {
    this.byUri.clear();
    this.changed.fire(undefined);
  }

  dispose(): void {
    this.closing.dispose();
    this.changed.dispose();
  }
}
