import * as vscode from "vscode";
import { BundledServer } from "./bundled";
import { CoverageStore } from "./coverage";
import { createGutter } from "./gutter";
import { COVERAGE_COMMAND, GENERATE_COMMAND } from "./protocol";
import { Server } from "./server";
import { SECTION } from "./settings";
import { StatusItem } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Branchlight", { log: true });
  const store = new CoverageStore();
  const status = new StatusItem(store);
  const server = new Server(context.extension, new BundledServer(context, log), log, store, status);
  running = server;

  function onActiveFile(id: string, command: string, atCursor = false): vscode.Disposable {
    return vscode.commands.registerCommand(id, async () => {
      const editor = vscode.window.activeTextEditor;
      if (editor) {
        const { line, character } = editor.selection.active;
        const position = atCursor ? { line, character } : undefined;
        await server.execute(command, { uri: editor.document.uri.toString(), position });
      }
    });
  }

  context.subscriptions.push(
    log,
    store,
    status,
    createGutter(store),
    onActiveFile("branchlight.measureFile", COVERAGE_COMMAND),
    onActiveFile("branchlight.generateForFile", GENERATE_COMMAND),
    onActiveFile("branchlight.generateForMethod", GENERATE_COMMAND, true),
    vscode.commands.registerCommand("branchlight.restart", () => server.restart()),
    vscode.commands.registerCommand("branchlight.showOutput", () => {
      log.show(true);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${SECTION}.serverPath`)) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.sendSettings();
      }
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
