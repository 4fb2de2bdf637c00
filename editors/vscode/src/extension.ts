// A thin client: the language server and `kbcheck report` do the work.

import { execFile } from "node:child_process";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";

import { locate } from "./locate";

const HOW_TO_INSTALL =
  "kbcheck was not found. Install it with `npm install --save-dev kbcheck` or from a release, or set `kbcheck.path`. " +
  "Then run kbcheck: Restart Server.";

let client: LanguageClient | undefined;

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("kbcheck");
}

function executable(): string | undefined {
  const projects = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  return locate(settings().get("path", ""), projects);
}

async function restart(log: vscode.OutputChannel): Promise<void> {
  await deactivate();
  if (!settings().get("enable", true)) return;
  const command = executable();
  log.appendLine(command ? `Running ${command}` : HOW_TO_INSTALL);
  if (!command) {
    // Any project has some Markdown, and only one with a config has asked for kbcheck.
    const configs = await vscode.workspace.findFiles("**/kbcheck.toml", "**/node_modules/**", 1);
    if (configs.length > 0) void vscode.window.showWarningMessage(HOW_TO_INSTALL);
    return;
  }
  const args = ["server", "--stdio", ...(settings().get("verbose", false) ? ["--verbose"] : [])];
  const documentSelector = ["markdown", "mdx"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("kbcheck", "kbcheck", { command, args }, { documentSelector, outputChannel: log });
  await client.start();
}

async function showReport(): Promise<void> {
  const command = executable();
  if (!command) throw new Error(HOW_TO_INSTALL);
  const open = vscode.window.activeTextEditor?.document.uri;
  const cwd = open?.scheme === "file" ? path.dirname(open.fsPath) : vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!cwd) throw new Error("Open a page of a knowledge base first.");
  const scratch = await fs.mkdtemp(path.join(os.tmpdir(), "kbcheck-"));
  try {
    const file = path.join(scratch, "report.html");
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "kbcheck report" }, () =>
      promisify(execFile)(command, ["report", "--output", file], { cwd }),
    );
    const options = { enableScripts: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("kbcheck", "kbcheck report", vscode.ViewColumn.Active, options);
    panel.webview.html = await fs.readFile(file, "utf8");
  } finally {
    await fs.rm(scratch, { recursive: true });
  }
}

async function moveSection(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!client) throw new Error(executable() ? "Turn on `kbcheck.enable` first." : HOW_TO_INSTALL);
  if (!editor) throw new Error("Put the cursor on the section's heading.");
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
  const name = await vscode.window.showInputBox({
    prompt: "The page that takes the section, from this page's folder. It may be a new one.",
    placeHolder: "setup.md",
  });
  if (!name) return;
  const destination = vscode.Uri.joinPath(editor.document.uri, "..", name).toString();
  await client.sendRequest(ExecuteCommandRequest.type, {
    command: "kbcheck.server.moveSection",
    arguments: [{ ...place, destination }],
  });
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("kbcheck");
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("kbcheck.report", showReport),
    vscode.commands.registerCommand("kbcheck.moveSection", moveSection),
    vscode.commands.registerCommand("kbcheck.restart", () => restart(log)),
    vscode.commands.registerCommand("kbcheck.showLog", () => log.show()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("kbcheck") && restart(log)),
  );
  await restart(log);
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}
