import * as vscode from "vscode";

const SCHEME = "branchlight-draft";

/** Read-only documents that show what a file would become. */
export class Drafts implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private made = 0;
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: (uri) => this.texts.get(uri.query),
  });

  /** The draft lasts as long as `use` runs. Its tabs are then closed. */
  async with<T>(name: string, text: string, use: (uri: vscode.Uri) => Promise<T>): Promise<T> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/Preview/${name}`, query: String(++this.made) });
    this.texts.set(uri.query, text);
    try {
      return await use(uri);
    } finally {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      await vscode.window.tabGroups.close(tabs.filter((tab) => shownIn(tab)?.toString() === uri.toString()));
      this.texts.delete(uri.query);
    }
  }

  update(uri: vscode.Uri, text: string): void {
    this.texts.set(uri.query, text);
    this.changed.fire(uri);
  }

  dispose(): void {
    this.changed.dispose();
    this.provider.dispose();
  }
}

function shownIn({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff) {
    return input.modified;
  }
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}
