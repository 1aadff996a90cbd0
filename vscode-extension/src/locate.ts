import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { findProgram, isProgram, pathFolders } from "./programs";
import { configuration } from "./settings";

/** A server that the user installed: the setting, PATH, then the folder that pipx and uv install into. */
export function usersServer(): string | undefined {
  const configured = configuration().get<string>("serverPath", "").trim();
  if (!configured) {
    // An editor started from the desktop often lacks the PATH of the user's shell.
    const userPrograms = process.env.XDG_BIN_HOME ?? path.join(os.homedir(), ".local", "bin");
    return findProgram("branchlight", [...pathFolders(), userPrograms]);
  }
  // A relative path leads into the workspace, whose programs must not run before it is trusted.
  const workspace = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  const expanded = configured.replace(/^~(?=[/\\])/, () => os.homedir());
  const program = path.resolve(workspace?.uri.fsPath ?? os.homedir(), expanded);
  if (!isProgram(program)) {
    throw new Error(`The setting branchlight.serverPath leads to ${program}, which is not a program.`);
  }
  return program;
}
