import * as vscode from "vscode";

export const SECTION = "branchlight";

const CLIENT_ONLY = ["serverPath", "showGutter", "previewTests"];

interface Manifest {
  contributes: { configuration: { properties: Record<string, { scope?: string }> }[] };
}

export function configuration(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(SECTION);
}

/** Only what the user has set: a default sent from here would override the project's branchlight.toml. */
export function serverSettings(extension: vscode.Extension<unknown>): Record<string, unknown> {
  const manifest = extension.packageJSON as Manifest;
  const current = configuration();
  const settings: Record<string, unknown> = {};
  const declared = manifest.contributes.configuration.flatMap((group) => Object.entries(group.properties));
  for (const [key, { scope }] of declared) {
    const name = key.slice(SECTION.length + 1);
    const levels = current.inspect(name);
    // A workspace has no say in where code is sent, or what that may cost.
    const value = (scope === "machine" ? undefined : levels?.workspaceValue) ?? levels?.globalValue;
    if (!CLIENT_ONLY.includes(name) && value !== undefined) {
      settings[name] = value;
    }
  }
  return settings;
}
