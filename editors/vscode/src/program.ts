// Finds the mdl-ls program. Nothing that a workspace holds or sets has a say in it.
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import * as vscode from "vscode";

export interface Program {
  command: string;
  args: string[];
  /** What to do if it does not start. */
  advice: string;
}

function configuredPath(): string {
  // "Copy as path" in Windows adds the quotes.
  const path = vscode.workspace.getConfiguration("mdl-ls").get("serverPath", "");
  return path.trim().replace(/^"(.*)"$/, "$1");
}

function bundledPython(context: vscode.ExtensionContext): string | undefined {
  const python = context.asAbsolutePath(process.platform === "win32" ? "python/python.exe" : "python/bin/python3");
  return existsSync(python) ? python : undefined;
}

export function findProgram(context: vscode.ExtensionContext): Program {
  const [configured, python] = [configuredPath(), bundledPython(context)];
  if (configured) {
    return {
      command: configured,
      args: [],
      advice: `Correct or clear the setting "mdl-ls.serverPath" (${configured}).`,
    };
  }
  if (python) {
    // With -I, Python takes no module from the current folder or the user's own installation.
    const advice = "Install the extension again, and see whether a virus scanner has blocked its Python.";
    return { command: python, args: ["-I", "-m", "mdl_ls"], advice };
  }
  const advice =
    "This package has no server for your system. Install the win32-x64 or linux-x64 package, " +
    'or install mdl-ls with Python and give its path in the setting "mdl-ls.serverPath".';
  return { command: "mdl-ls", args: [], advice };
}

/** Puts the bundled `mdl-ls` on the PATH of the editor's terminals, if it is the one that the editor uses. */
export function offerInTerminals(context: vscode.ExtensionContext): void {
  const environment = context.environmentVariableCollection;
  if (configuredPath() || !bundledPython(context)) {
    environment.clear();
    return;
  }
  environment.description = "Adds the `mdl-ls` command.";
  // Again at shell integration, because a login shell may set PATH afresh.
  const when = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  environment.prepend("PATH", context.asAbsolutePath("bin") + delimiter, when);
}
