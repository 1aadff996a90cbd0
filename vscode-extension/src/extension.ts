import * as vscode from "vscode";
import { offerToAgents } from "./agents";
import { BundledServer } from "./bundled";
import { CoverageStore } from "./coverage";
import { Disk } from "./disk";
import { Drafts } from "./drafts";
import { createGutter } from "./gutter";
import { ModelKey } from "./model";
import { createNativeCoverage } from "./nativeCoverage";
import { goToCounterpart, goToMissed } from "./navigation";
import { PathView } from "./pathView";
import { isJavaFile, show, SHOW_COMMAND } from "./places";
import { chooseTests, EarlyPreview } from "./preview";
import {
  COVERAGE_COMMAND,
  FOLLOW_COMMAND,
  GENERATE_COMMAND,
  MUTATE_COMMAND,
  PATHS_COMMAND,
  type Position,
  PROMPTS_COMMAND,
  REFRESH_COMMAND,
  TABLE_COMMAND,
} from "./protocol";
import { refreshWithDiff, ReviewTree } from "./review";
import { Server } from "./server";
import { SECTION } from "./settings";
import { StatusItem } from "./status";
import { Survey } from "./survey";
import { UntestedTree } from "./untested";

/** The server reads these only as it starts. A model brings its key, in the environment. */
const SETTINGS_OF_START = ["serverPath", "model"];

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Branchlight", { log: true });
  const store = new CoverageStore();
  const status = new StatusItem(store);
  const drafts = new Drafts();
  const early = new EarlyPreview(drafts);
  const key = new ModelKey(context.secrets);
  const server: Server = new Server(context.extension, new BundledServer(context, log), log, store, status, {
    environment: () => key.environment(log),
    preview: (preview) => early.closed.then(() => chooseTests(drafts, preview)),
    verified: (verified) => {
      early.show(verified);
    },
    commands: {
      [TABLE_COMMAND]: (target) => paths.open(target),
      [REFRESH_COMMAND]: (target) => refreshWithDiff(server, drafts, target),
    },
  });
  const paths: PathView = new PathView(context.extensionUri, server, store);
  const disk = new Disk();
  const survey = new Survey(server, disk);
  const wakeFor = (document: vscode.TextDocument) => {
    if (isJavaFile(document)) {
      server.wake();
    }
  };
  running = server;

  context.subscriptions.push(
    log,
    store,
    status,
    drafts,
    server,
    paths,
    survey,
    disk,
    offerToAgents(server),
    createGutter(store),
    createNativeCoverage(survey),
    new UntestedTree(server, survey, store, disk, paths),
    new ReviewTree(server, disk),
    atCursor("measureFile", ({ uri }) => server.execute(COVERAGE_COMMAND, { uri })),
    atCursor("generateForFile", ({ uri }) => server.execute(GENERATE_COMMAND, { uri })),
    atCursor("generateForMethod", (place) => server.execute(GENERATE_COMMAND, place)),
    atCursor("generateFromDescription", (place) => generateFromDescription(server, place)),
    atCursor("showPrompts", (place) => server.execute(PROMPTS_COMMAND, place)),
    atCursor("showMutants", ({ uri }) => server.execute(MUTATE_COMMAND, { uri })),
    atCursor("showPaths", (place) => paths.open(place)),
    atCursor("showTable", (place) => server.execute(TABLE_COMMAND, place)),
    atCursor("listPaths", (place) => server.execute(PATHS_COMMAND, place)),
    atCursor("followPath", (place) => followPath(server, place)),
    atCursor("goToCounterpart", (place) => goToCounterpart(server, place)),
    atCursor("refreshExpectations", ({ uri }) => refreshWithDiff(server, drafts, { uri })),
    vscode.commands.registerTextEditorCommand("branchlight.nextMissed", (editor) => {
      goToMissed(editor, 1);
    }),
    vscode.commands.registerTextEditorCommand("branchlight.previousMissed", (editor) => {
      goToMissed(editor, -1);
    }),
    vscode.commands.registerCommand(SHOW_COMMAND, show),
    vscode.commands.registerCommand("branchlight.setModelKey", () => key.ask()),
    vscode.commands.registerCommand("branchlight.clearModelKey", () => key.clear()),
    vscode.commands.registerCommand("branchlight.restart", () => server.restart()),
    vscode.commands.registerCommand("branchlight.showOutput", () => {
      log.show(true);
    }),
    vscode.workspace.onDidOpenTextDocument(wakeFor),
    context.secrets.onDidChange(() => server.renew()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.renew()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (SETTINGS_OF_START.some((name) => change.affectsConfiguration(`${SECTION}.${name}`))) {
        await server.renew();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.sendSettings();
      }
    }),
  );
  void vscode.commands.executeCommand("setContext", "branchlight.active", true);
  vscode.workspace.textDocuments.forEach(wakeFor);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

interface Place {
  uri: string;
  position: Position;
}

function atCursor(name: string, run: (place: Place) => Promise<unknown>): vscode.Disposable {
  return vscode.commands.registerCommand(`${SECTION}.${name}`, async () => {
    const editor = vscode.window.activeTextEditor;
    if (editor) {
      const { line, character } = editor.selection.active;
      await run({ uri: editor.document.uri.toString(), position: { line, character } });
    }
  });
}

async function followPath(server: Server, place: Place): Promise<void> {
  const path = await vscode.window.showInputBox({
    title: "Follow a path through the method at the cursor",
    prompt: "Give each decision's line and outcome, as List Paths does.",
    placeHolder: "9:false (12:true 13:false)x2 12:false",
    ignoreFocusOut: true,
  });
  if (path?.trim()) {
    await server.execute(FOLLOW_COMMAND, { ...place, path });
  }
}

async function generateFromDescription(server: Server, place: Place): Promise<void> {
  const description = await vscode.window.showInputBox({
    title: "Generate tests from a description",
    prompt: "Say what to test in the method at the cursor. The model is sent this, and your source.",
    ignoreFocusOut: true,
  });
  if (description?.trim()) {
    await server.execute(GENERATE_COMMAND, { ...place, description });
  }
}
