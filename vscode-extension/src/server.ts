import * as os from "node:os";
import * as readline from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ErrorCodes,
  ExecuteCommandRequest,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { BundledServer } from "./bundled";
import type { CoverageStore } from "./coverage";
import { usersServer } from "./locate";
import { JAVA_FILES, openUntitled, show } from "./places";
import {
  type Coverage,
  COVERAGE_NOTIFICATION,
  type Preview,
  PREVIEW_REQUEST,
  type Status,
  STATUS_NOTIFICATION,
  type Target,
  UNTITLED_REQUEST,
  type Verified,
  VERIFIED_NOTIFICATION,
} from "./protocol";
import { SECTION, serverSettings } from "./settings";
import type { StatusItem } from "./status";
import { withSpacesKept } from "./words";

/** The server ends its JVMs before it answers, which on a busy machine outlasts the default of two seconds. */
const STOP_MILLISECONDS = 10_000;

/** Where the rest of the extension has a part in talking to the server. */
interface Hooks {
  environment(): Promise<Record<string, string>>;
  preview(preview: Preview): Promise<string[]>;
  verified(verified: Verified): void;
  /** The server's commands, in its lenses and code actions, that have a richer form here. */
  commands: Record<string, (target: Target) => Promise<void>>;
}

/** The life of the server process. The language client itself starts it again after a crash. */
export class Server implements vscode.Disposable {
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;

  private client: LanguageClient | undefined;
  private latest: Promise<void> = Promise.resolve();
  private restartIsWaiting = false;
  private agreedToInstall = false;
  private isWanted = false;

  constructor(
    private readonly extension: vscode.Extension<unknown>,
    private readonly bundled: BundledServer,
    private readonly log: vscode.LogOutputChannel,
    private readonly store: CoverageStore,
    private readonly status: StatusItem,
    private readonly hooks: Hooks,
  ) {}

  /** The `branchlight` to start, if one is installed. Throws if the setting names no program. */
  get program(): string | undefined {
    return usersServer() ?? this.bundled.find();
  }

  /** The first start, which waits until the user opens a Java file or a view. */
  wake(): void {
    if (!this.isWanted) {
      void this.restart();
    }
  }

  /** After a change in what the server reads only as it starts. */
  async renew(): Promise<void> {
    if (this.isWanted) {
      await this.restart();
    }
  }

  /** Requests that overlap collapse into one follow-up. */
  restart(): Promise<void> {
    this.isWanted = true;
    if (!this.restartIsWaiting) {
      this.restartIsWaiting = true;
      this.latest = this.latest.then(async () => {
        this.restartIsWaiting = false;
        await this.stop();
        await this.start();
      });
    }
    return this.latest;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.store.clear();
    try {
      await client?.dispose(STOP_MILLISECONDS);
    } catch (error) {
      this.log.warn(`The server did not stop in good order: ${messageOf(error)}`);
    }
  }

  async sendSettings(): Promise<void> {
    if (this.client?.isRunning()) {
      const settings = { [SECTION]: serverSettings(this.extension) };
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
    }
  }

  /** At the user's request, so a server that has stopped is started again. Null after any failure. */
  async request<T>(method: string, params: object): Promise<T | null> {
    await this.latest;
    if (!this.client?.isRunning()) {
      await this.restart();
    }
    try {
      return await this.send<T>(method, params);
    } catch (error) {
      const unknown: number[] = [ErrorCodes.MethodNotFound, ErrorCodes.InvalidParams];
      const isOld = error instanceof ResponseError && unknown.includes(error.code);
      this.log.error(messageOf(error));
      void vscode.window.showErrorMessage(
        isOld
          ? "The branchlight program that you installed is older than this extension. Update it, or remove it."
          : "Branchlight's server stopped before it had finished. Ask again.",
      );
      return null;
    }
  }

  execute<T>(command: string, argument: object): Promise<T | null> {
    return this.request<T>(ExecuteCommandRequest.method, { command, arguments: [argument] });
  }

  /** For a view that keeps itself up to date: it starts no server, and only logs a failure. */
  async requestQuietly<T>(method: string, params: object): Promise<T | null> {
    try {
      return await this.send<T>(method, params);
    } catch (error) {
      this.log.warn(`${method} ${JSON.stringify(params)}: ${messageOf(error)}`);
      return null;
    }
  }

  peek<T>(command: string, argument: object): Promise<T | null> {
    return this.requestQuietly<T>(ExecuteCommandRequest.method, { command, arguments: [argument] });
  }

  dispose(): void {
    this.started.dispose();
  }

  private async send<T>(method: string, params: object): Promise<T | null> {
    return this.client?.isRunning()
      ? ((await this.client.sendRequest<T | undefined>(method, params)) ?? null)
      : null;
  }

  private async start(): Promise<void> {
    try {
      const program = this.program ?? (await this.install());
      if (program) {
        this.log.info(`Starting ${program}`);
        this.client = this.createClient(program, await this.hooks.environment());
        await this.client.start();
      }
    } catch (error) {
      this.showFailure(messageOf(error));
    }
  }

  /** Asks first, since it downloads. The question may stay unanswered, so nothing waits for it. */
  private async install(): Promise<string | undefined> {
    if (this.agreedToInstall || this.bundled.wasInstalled) {
      this.status.set({ state: "working", message: "installing the server" });
      await this.bundled.install();
      return this.bundled.find();
    }
    this.status.set({ state: "idle", message: "click to install the server" });
    const question = "Branchlight needs its server. Install it into the extension's own storage, with pip?";
    void vscode.window.showInformationMessage(question, "Install").then(async (choice) => {
      if (choice) {
        this.agreedToInstall = true;
        await this.restart();
      }
    });
    return undefined;
  }

  private createClient(command: string, environment: Record<string, string>): LanguageClient {
    const client = new LanguageClient(
      SECTION,
      "Branchlight",
      // Not started in the workspace: on Windows a program there would be found before those on PATH.
      { command, args: ["serve"], options: { cwd: os.homedir(), env: { ...process.env, ...environment } } },
      {
        documentSelector: JAVA_FILES,
        outputChannel: this.log,
        // The server logs to standard error, which the client would show as so many errors.
        stdioOptions: { stdout: logLines, stderr: logLines },
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          executeCommand: (name, words, next): unknown =>
            this.hooks.commands[name]?.(words[0] as Target) ?? next(name, words),
          provideHover: async (document, position, token, next) => {
            const hover = await next(document, position, token);
            for (const content of hover?.contents ?? []) {
              if (content instanceof vscode.MarkdownString) {
                content.value = withSpacesKept(content.value);
              }
            }
            return hover;
          },
          window: {
            showDocument: async ({ uri, selection, takeFocus }) => {
              await show(uri, selection, { preserveFocus: !takeFocus });
              return { success: true };
            },
          },
        },
        initializationOptions: () => ({
          trusted: vscode.workspace.isTrusted,
          coverageNotifications: true,
          preview: true,
          untitled: true,
          settings: serverSettings(this.extension),
        }),
      },
    );
    client.onNotification(COVERAGE_NOTIFICATION, (coverage: Coverage) => {
      this.store.set(coverage);
    });
    client.onNotification(STATUS_NOTIFICATION, (status: Status) => {
      this.status.set(status);
    });
    client.onNotification(VERIFIED_NOTIFICATION, (verified: Verified) => {
      this.hooks.verified(verified);
    });
    client.onRequest(PREVIEW_REQUEST, (preview: Preview) => this.hooks.preview(preview));
    client.onRequest(UNTITLED_REQUEST, ({ uri }: { uri: string }) => openUntitled(uri));
    client.onDidChangeState(({ newState }) => {
      void vscode.commands.executeCommand("setContext", "branchlight.running", newState === State.Running);
      if (newState === State.Starting) {
        this.status.set({ state: "working", message: "starting" });
      } else if (newState === State.Running) {
        this.status.set({ state: "idle", message: "" });
        this.started.fire();
      } else if (this.client === client) {
        this.store.clear();
        this.hooks.verified({});
        this.status.set({
          state: "error",
          message: "the server has stopped. Run Branchlight: Restart Server.",
        });
      }
    });
    return client;
  }

  private showFailure(message: string): void {
    this.log.error(message);
    this.status.set({ state: "error", message });
    void vscode.window.showErrorMessage(message, "Open Settings", "Try Again").then(async (choice) => {
      if (choice === "Open Settings") {
        await vscode.commands.executeCommand("workbench.action.openSettings", `${SECTION}.serverPath`);
      } else if (choice === "Try Again") {
        await this.restart();
      }
    });
  }
}

function logLines(input: Readable, log: vscode.LogOutputChannel): void {
  readline.createInterface({ input }).on("line", (line) => {
    log.info(line);
  });
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
