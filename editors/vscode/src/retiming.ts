import * as vscode from "vscode";

import { plain } from "./messages";
import type { Server } from "./server";

export interface Sequence {
  uri: string;
  index: number;
  name: string;
  start: number;
  end: number;
}

export async function promptRetime(server: Server, { uri, index, name, start, end }: Sequence): Promise<void> {
  const answer = await vscode.window.showInputBox({
    prompt: plain(`New length of "${name}" in milliseconds. Twice as long plays at half the speed.`),
    value: String(end - start),
    validateInput: (text) => (/^\s*0*[1-9]\d{0,9}\s*$/.test(text) ? undefined : "Give a whole number above 0."),
  });
  if (answer !== undefined) {
    await server.execute("mdl.retimeSequence", { uri, index, start, end: start + Number(answer) });
  }
}
