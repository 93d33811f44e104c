import * as vscode from "vscode";

/** A notification turns `[label](command:...)` into a link, and names in files and models may hold that. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

export function reasonOf(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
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
