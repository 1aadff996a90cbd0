import * as vscode from "vscode";
import type { CoverageStore } from "./coverage";
import type { Coverage, Status } from "./protocol";

const ICONS: Record<Status["state"], string> = {
  idle: "beaker",
  working: "sync~spin",
  error: "warning",
  untrusted: "shield",
};

const CLICKS: Record<Status["state"], string> = {
  idle: "branchlight.measureFile",
  working: "branchlight.showOutput",
  error: "branchlight.showOutput",
  untrusted: "workbench.trust.manage",
};

/** What the server is doing, and how many of the current Java file's branches are covered. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly listeners: vscode.Disposable;
  private status: Status = { state: "idle", message: "" };

  constructor(private readonly store: CoverageStore) {
    this.item.name = "Branchlight";
    const draw = this.draw.bind(this);
    this.listeners = vscode.Disposable.from(
      store.onDidChange(draw),
      vscode.window.onDidChangeActiveTextEditor(draw),
    );
  }

  set(status: Status): void {
    this.status = status;
    this.draw();
  }

  dispose(): void {
    this.listeners.dispose();
    this.item.dispose();
  }

  private draw(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId !== "java") {
      this.item.hide();
      return;
    }
    const { state, message } = this.status;
    const summary = summarise(this.store.get(document));
    this.item.text = `$(${ICONS[state]}) ${summary ?? "Branchlight"}`;
    // A plain string, not Markdown: the message may quote the user's code.
    this.item.tooltip = `Branchlight: ${message || (state === "idle" ? "click to run the tests" : state)}`;
    this.item.accessibilityInformation = { label: [this.item.tooltip, summary].filter(Boolean).join(", ") };
    this.item.command = CLICKS[state];
    this.item.backgroundColor =
      state === "error" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.show();
  }
}

function summarise(coverage: Coverage | undefined): string | undefined {
  if (!coverage?.branches.total) {
    return undefined;
  }
  const { covered, total } = coverage.branches;
  return `${covered}/${total} branches${coverage.stale ? " (stale)" : ""}`;
}
