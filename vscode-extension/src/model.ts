import * as vscode from "vscode";
import { configuration } from "./settings";

const SECRET = "modelKey";

/** The model's API key, which lives in the editor's secret storage and in no settings file. */
export class ModelKey {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async ask(): Promise<void> {
    const key = await vscode.window.showInputBox({
      title: "Branchlight's model key",
      prompt: "It is kept in the editor's secret storage, and given only to Branchlight's server.",
      password: true,
      ignoreFocusOut: true,
    });
    if (key?.trim()) {
      await this.secrets.store(SECRET, key.trim());
    }
  }

  async clear(): Promise<void> {
    await this.secrets.delete(SECRET);
  }

  /** What the server's environment gains. A program that the workspace has named gets nothing. */
  async environment(log: vscode.LogOutputChannel): Promise<Record<string, string>> {
    // Without a model the keyring is left shut: opening it can ask for a password.
    const key = configuration().inspect("model")?.globalValue ? await this.secrets.get(SECRET) : undefined;
    if (key && configuration().inspect("serverPath")?.workspaceValue) {
      log.warn("The model key is withheld, because the workspace sets branchlight.serverPath.");
      return {};
    }
    return key ? { ANTHROPIC_API_KEY: key } : {};
  }
}
