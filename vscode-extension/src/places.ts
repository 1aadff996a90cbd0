import * as vscode from "vscode";
import type { Range } from "./protocol";

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Where the file is showing already, if it is. The server hears of a file once it is open. */
export async function show(
  uri: string,
  range?: Range,
  options: vscode.TextDocumentShowOptions = {},
): Promise<vscode.TextEditor> {
  const file = vscode.Uri.parse(uri);
  const showing = vscode.window.visibleTextEditors.find(
    (editor) => editor.document.uri.toString() === file.toString(),
  );
  return vscode.window.showTextDocument(file, {
    ...options,
    viewColumn: showing?.viewColumn ?? options.viewColumn,
    selection: range && toRange(range),
  });
}

export function isJavaFile(document: vscode.TextDocument): boolean {
  return document.languageId === "java" && document.uri.scheme === "file";
}
