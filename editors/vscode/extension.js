// Starts `hoyle lsp` for rule files and codex files.

const { existsSync } = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_VENV = process.platform === "win32" ? ".venv/Scripts/hoyle.exe" : ".venv/bin/hoyle";

let client;

function program(folders) {
  const chosen = vscode.workspace.getConfiguration("hoyle").get("path");
  return chosen || folders.map((folder) => path.join(folder, IN_VENV)).find(existsSync) || "hoyle";
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function restart(outputChannel) {
  await deactivate();
  if (!vscode.workspace.isTrusted) return;
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const command = program(folders);
  const documentSelector = ["file", "untitled"].flatMap((scheme) =>
    ["hoyle", "yaml"].map((language) => ({ scheme, language })),
  );
  client = new LanguageClient(
    "hoyle",
    "Hoyle",
    { command, args: ["lsp"] },
    { documentSelector, outputChannel },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install Hoyle, or set hoyle.path.`);
  }
}

function activate(context) {
  const output = vscode.window.createOutputChannel("Hoyle");
  const start = () => restart(output);
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("hoyle.restart", start),
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("hoyle") && start()),
  );
  return start();
}

module.exports = { activate, deactivate };
