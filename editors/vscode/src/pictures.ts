// Shows a texture as a picture. The server decodes it, and the page needs no script.
import * as vscode from "vscode";

import { reasonOf } from "./messages";
import type { Server } from "./server";
import { fileOf, nameOf } from "./uris";
import { watchFile } from "./watching";

export const PICTURE_EDITOR = "mdl.texture";

interface Picture {
  /** A data URI. */
  image: string;
  /** The same without its alpha, if it has any. A browser forgets the colour of a clear pixel. */
  opaque: string | null;
  width: number;
  height: number;
  description: string;
  flaw: string | null;
}

const STYLE = `
  body { display: flex; flex-direction: column; height: 100vh; padding: 0; }
  header { display: flex; flex-wrap: wrap; gap: 4px 16px; padding: 8px 16px; }
  header span { margin-right: auto; }
  input { margin: 0 4px 0 0; vertical-align: -2px; }
  p { margin: 8px 16px; color: var(--vscode-editorWarning-foreground); }
  main { flex: 1; display: flex; margin: 8px 16px 16px; overflow: auto; container-type: size; }
  figure { flex: none; margin: auto; outline: 1px solid #808080; outline-offset: -1px;
           background: repeating-conic-gradient(#666 0 25%, #999 0 50%) 0 0 / 16px 16px; }
  img { display: block; max-width: none; max-height: none; image-rendering: var(--rendering); }
  body:not(:has(#actual:checked)) img { width: min(100cqw, 100cqh * var(--aspect)); }
  body:has(#colours:checked) .image, body:not(:has(#colours:checked)) .opaque { display: none; }
  body:has(#alpha:checked) figure { background: black; }
  body:has(#alpha:checked) img { filter: brightness(0) invert(1); }
`;

const CHANNELS = `
  <label><input type="radio" name="channels" checked>Both</label>
  <label><input type="radio" name="channels" id="colours">Colours</label>
  <label><input type="radio" name="channels" id="alpha">Alpha</label>
`;

/** Up to this size a texture is enlarged as squares. Beyond it, that would leave out pixels in a small window. */
const LARGEST_SHARP = 512;

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function page(body: string): string {
  const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
  return `<!DOCTYPE html><html lang="en">
    <head><meta http-equiv="Content-Security-Policy" content="${policy}"><style>${STYLE}</style></head>
    <body>${body}</body></html>`;
}

function shown(name: string, { image, opaque, width, height, description, flaw }: Picture): string {
  const rendering = Math.max(width, height) > LARGEST_SHARP ? "auto" : "pixelated";
  return `
    <header>
      <span>${escaped(description)}</span>
      ${opaque ? CHANNELS : ""}
      <label><input type="checkbox" id="actual">Actual size</label>
    </header>
    ${flaw ? `<p>${escaped(`${name} ${flaw}.`)}</p>` : ""}
    <main><figure style="--aspect: ${width / height}; --rendering: ${rendering}">
      <img class="image" width="${width}" alt="${escaped(name)}" src="${image}">
      ${opaque ? `<img class="opaque" width="${width}" alt="Without alpha" src="${opaque}">` : ""}
    </figure></main>`;
}

export class PictureEditor implements vscode.CustomReadonlyEditorProvider {
  constructor(private readonly server: Server) {}

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  async resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): Promise<void> {
    // An answer that comes after a later request, or after the tab has closed, is dropped.
    let turn = 0;
    const draw = async () => {
      const own = ++turn;
      const body = await this.server.execute<Picture>("mdl.viewTexture", { uri: fileOf(uri).toString() }).then(
        (picture) => shown(nameOf(uri), picture),
        (error: unknown) => `<p>${escaped(reasonOf(error))}</p>`,
      );
      if (own === turn) {
        panel.webview.html = page(body);
      }
    };
    const watcher = watchFile(fileOf(uri), () => void draw());
    panel.onDidDispose(() => {
      turn++;
      watcher.dispose();
    });
    await draw();
  }
}
