// Puts the server's questions to the user, until it has the arguments of an operation and runs it.
import * as vscode from "vscode";

import { plain, refusalCode } from "./messages";
import { MODELS, type Server } from "./server";
import { uriConverters } from "./uris";

export interface EditRequest {
  uri: string;
  version?: number;
  arguments: Record<string, unknown>;
}

interface Question {
  name: string;
  kind: "one" | "several" | "text" | "file";
  title: string;
  prompt: string;
  choices?: { label: string; detail: string; value: unknown }[];
  value?: string;
  error?: string;
}

type Reply = { question: Question; version: number } | { summary: string; notes: string[] };

/** A list turns `$(name)` into an icon, and a name in a model may hold that. */
function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** Undefined if the user gives up. */
async function answerTo(question: Question): Promise<unknown> {
  const { title, value } = question;
  const prompt = question.error ? `${question.error}. ${question.prompt}` : question.prompt;
  const items = (question.choices ?? []).map((choice) => ({
    label: withoutIcons(choice.label),
    description: withoutIcons(choice.detail),
    value: choice.value,
  }));
  // The user may want to scroll through the model before answering.
  const listing = { title, placeHolder: prompt, matchOnDescription: true, ignoreFocusOut: true };
  switch (question.kind) {
    case "one":
      return (await vscode.window.showQuickPick(items, listing))?.value;
    case "several":
      return (await vscode.window.showQuickPick(items, { ...listing, canPickMany: true }))?.map((item) => item.value);
    case "text":
      return vscode.window.showInputBox({ title, prompt: plain(prompt), value: value ?? "", ignoreFocusOut: true });
    case "file": {
      const folder = value ? { defaultUri: vscode.Uri.file(value) } : {};
      const filters = { Models: ["mdx", "mdl", "MDX", "MDL"], "All files": ["*"] };
      return (await vscode.window.showOpenDialog({ title, filters, openLabel: "Choose", ...folder }))?.[0]?.fsPath;
    }
  }
}

/** Goes on from a request that may already have some arguments, as that of a code action does. */
export async function promptEdit(server: Server, first: EditRequest): Promise<void> {
  // A copy, since VS Code keeps a code action's command for the next time that it is chosen.
  const request = { ...first, arguments: { ...first.arguments }, ask: true };
  for (;;) {
    const reply = await server.execute<Reply>("mdl.edit", request).catch((error: unknown) => {
      if (refusalCode(error) !== "cancelled") {
        throw error;
      }
      return undefined;
    });
    if (!reply) {
      return;
    }
    if (!("question" in reply)) {
      void vscode.window.showInformationMessage(plain([reply.summary, reply.notes.join("; ")].join(" ").trim()));
      return;
    }
    const answer = await answerTo(reply.question);
    if (answer === undefined) {
      return;
    }
    request.version = reply.version;
    request.arguments[reply.question.name] = answer;
  }
}

export async function editModel(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !vscode.languages.match(MODELS, document)) {
    throw new Error("Open a model first.");
  }
  await promptEdit(server, { uri: uriConverters.code2Protocol(document.uri), arguments: {} });
}
