import * as vscode from "vscode";
import { toRange } from "./places";
import type { FileDetail } from "./protocol";
import type { Survey } from "./survey";

/** Feeds VS Code's own coverage view. It lists no tests: the Java extensions do that. */
export function createNativeCoverage(survey: Survey): vscode.Disposable {
  const controller = vscode.tests.createTestController("branchlight", "Branchlight");
  const details = new WeakMap<vscode.FileCoverage, vscode.FileCoverageDetail[]>();

  async function measure(request: vscode.TestRunRequest): Promise<void> {
    const files = (await survey.run())?.filter((file) => file.lines.length) ?? [];
    if (!files.length) {
      return;
    }
    const run = controller.createTestRun(request, "Branchlight", false);
    for (const file of files) {
      const its = detailsOf(file);
      const coverage = vscode.FileCoverage.fromDetails(vscode.Uri.parse(file.uri), its);
      details.set(coverage, its);
      run.addCoverage(coverage);
    }
    run.end();
    // VS Code shows the marks by itself, but not the side bar in which the Test Coverage view appears.
    await vscode.commands.executeCommand("workbench.view.testing.focus");
  }

  const profile = controller.createRunProfile("Branchlight", vscode.TestRunProfileKind.Coverage, measure);
  profile.loadDetailedCoverage = (_, coverage) => Promise.resolve(details.get(coverage) ?? []);
  return vscode.Disposable.from(
    controller,
    vscode.commands.registerCommand("branchlight.showCoverage", () =>
      measure(new vscode.TestRunRequest(undefined, undefined, profile)),
    ),
  );
}

function detailsOf(file: FileDetail): vscode.FileCoverageDetail[] {
  const statements = new Map(
    file.lines.map(({ line, state }) => [
      line,
      new vscode.StatementCoverage(state !== "uncovered", new vscode.Position(line, 0), []),
    ]),
  );
  for (const { label, range, covered } of file.branches) {
    // A case label can be alone on its line, which then has no code.
    const { line } = range.start;
    const statement =
      statements.get(line) ?? new vscode.StatementCoverage(covered, new vscode.Position(line, 0), []);
    statement.branches.push(new vscode.BranchCoverage(covered, toRange(range), label));
    statements.set(line, statement);
  }
  return [
    ...statements.values(),
    ...file.methods.map(
      ({ name, covered, range }) => new vscode.DeclarationCoverage(name, covered, toRange(range)),
    ),
  ];
}
