import * as vscode from "vscode";

/** With no label, it takes its file's name. */
export function treeItem(fields: Partial<vscode.TreeItem>): vscode.TreeItem {
  const { resourceUri } = fields;
  return Object.assign(resourceUri ? new vscode.TreeItem(resourceUri) : new vscode.TreeItem(""), fields);
}
