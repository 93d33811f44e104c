import { ColorManagement, WebGLRenderer, type WebGLRendererParameters } from "three";

// The game blends colours as they are written.
ColorManagement.enabled = false;

/** Where there is no WebGL 2, it throws a sentence for the user. */
export function newRenderer(parameters: WebGLRendererParameters, redraw: () => void): WebGLRenderer {
  try {
    const renderer = new WebGLRenderer(parameters);
    renderer.domElement.addEventListener("webglcontextrestored", redraw);
    return renderer;
  } catch (cause) {
    throw new Error("The preview needs WebGL 2. Switch on hardware acceleration, or update the graphics driver.", {
      cause,
    });
  }
}

/** Of canvases that lie on each other. They must just have been drawn, since the browser clears one that it has shown. */
export function pngOf(bottom: HTMLCanvasElement, ...above: HTMLCanvasElement[]): Promise<Blob> {
  const copy = new OffscreenCanvas(bottom.width, bottom.height);
  for (const canvas of [bottom, ...above]) copy.getContext("2d")?.drawImage(canvas, 0, 0);
  return copy.convertToBlob();
}
