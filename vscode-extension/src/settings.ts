import * as vscode from "vscode";

export const SECTION = "branchlight";

const CLIENT_ONLY = ["serverPath", "showGutter"];

export function configuration(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(SECTION);
}

/** Only what the user has set: a default sent from here would override the project's branchlight.toml. */
export function serverSettings(extension: vscode.Extension<unknown>): Record<string, unknown> {
  const manifest = extension.packageJSON as { contributes: { configuration: { properties: object } } };
  const current = configuration();
  const settings: Record<string, unknown> = {};
  for (const key of Object.keys(manifest.contributes.configuration.properties)) {
    const name = key.slice(SECTION.length + 1);
    const levels = current.inspect(name);
    if (!CLIENT_ONLY.includes(name) && (levels?.workspaceValue ?? levels?.globalValue) !== undefined) {
      settings[name] = current.get(name);
    }
  }
  return settings;
}
