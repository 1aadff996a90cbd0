import * as fs from "node:fs";
import * as path from "node:path";

export function withSuffix(name: string): string {
  return process.platform === "win32" ? `${name}.exe` : name;
}

export function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

export function findProgram(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => path.join(folder, withSuffix(name))).find(isProgram);
}

export function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
