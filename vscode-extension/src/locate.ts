import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { configuration } from "./settings";

const PROGRAM = process.platform === "win32" ? "branchlight.exe" : "branchlight";

/** The setting, PATH, then the folder that pipx and uv install into. Throws a message for the user. */
export function locateServer(log: vscode.LogOutputChannel): string {
  const configured = configuration().get<string>("serverPath", "").trim();
  if (configured) {
    const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
    const expanded = configured.replace(/^~(?=[/\\])/, () => os.homedir());
    // A relative path leads into the workspace, whose programs must not run before it is trusted.
    const program = path.resolve(vscode.workspace.isTrusted ? workspace : os.homedir(), expanded);
    if (!isProgram(program)) {
      throw new Error(`The setting branchlight.serverPath leads to ${program}, which is not a program.`);
    }
    log.info(`Using the server in the setting serverPath: ${program}`);
    return program;
  }
  // An editor started from the desktop often lacks the PATH of the user's shell.
  const folders = [
    ...(process.env.PATH ?? "").split(path.delimiter),
    path.join(os.homedir(), ".local", "bin"),
  ];
  const program = folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, PROGRAM))
    .find(isProgram);
  if (!program) {
    throw new Error(
      "The branchlight program was not found. Install it with `pipx install .` in a clone of Branchlight, " +
        "or set branchlight.serverPath.",
    );
  }
  log.info(`Using the server at ${program}`);
  return program;
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
