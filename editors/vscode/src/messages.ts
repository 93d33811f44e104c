import * as vscode from "vscode";
import { ResponseError } from "vscode-languageclient/node";

/** A notification turns `[label](command:...)` into a link, and names in files and models may hold that. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

export function reasonOf(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
}

/** Why the server refused, for a program: its wording may change. Undefined for any other error. */
export function refusalCode(error: unknown): string | undefined {
  return error instanceof ResponseError ? (error.data as { code?: string } | undefined)?.code : undefined;
}

/** VS Code shows the stack of anything but a plain error. */
export function forVsCode(error: unknown): unknown {
  return refusalCode(error) ? new Error(reasonOf(error)) : error;
}

/** An error that the user has already been shown. */
export class Reported extends Error {}

/** Runs a job that the user asked for, and says why if it fails. */
export async function reporting(job: () => Promise<void>): Promise<void> {
  try {
    await job();
  } catch (error) {
    if (!(error instanceof Reported)) {
      void vscode.window.showErrorMessage(reasonOf(error));
    }
  }
}
