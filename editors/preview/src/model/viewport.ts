import { Color, Vector2 } from "three";
import type { Focus, Pick } from "../scene";
import { element } from "./controls/dom";
import { Figure } from "./drawing/figure";
import { pointsToFrame } from "./drawing/framing";
import { markedNodes, sketchMarks } from "./drawing/marks";
import { pickNode, pickSurface } from "./drawing/picking";
import { Sketch } from "./drawing/sketch";
import { Stage } from "./drawing/stage";
import { Viewpoint } from "./drawing/viewpoint";
import type { Player } from "./player";
import type { Settings } from "./settings";
import { partAt } from "./updates";

const DARK = new Color("#15171b");
const SLATE = new Color("#2c3442");

/** Glows add to what is behind them, and would be lost on white. So a light theme gets a middling grey. */
function backdropFor(background: string): Color {
  const colour = new Color(background);
  return colour.getHSL({ h: 0, s: 0, l: 0 }).l > 0.5 ? colour.lerp(SLATE, 0.62) : colour;
}

/** The picture of a model, without its controls. */
export class Viewport {
  readonly figure = new Figure();
  readonly root = element("div", { className: "viewport", tabIndex: 0, role: "application", ariaLabel: "The model" });
  readonly viewpoint: Viewpoint;
  focus: Focus | null = null;
  private readonly stage = new Stage();
  private readonly sketch: Sketch;
  private size = "";
  private hasFramed = false;

  constructor(
    private readonly player: Player,
    private readonly settings: Settings,
    redraw: () => void,
  ) {
    this.viewpoint = new Viewpoint(this.root, redraw);
    this.sketch = new Sketch(this.viewpoint.camera);
    this.root.append(this.stage.canvas, this.sketch.canvas);
    this.stage.canvas.addEventListener("webglcontextrestored", redraw);
  }

  frame(): void {
    const { figure, player, viewpoint, settings } = this;
    const points = pointsToFrame(figure, player.playhead, viewpoint.camera.quaternion, settings);
    viewpoint.frame(points);
    this.hasFramed ||= points.length > 0;
  }

  draw(focus = this.focus): void {
    const { figure, player, viewpoint, settings } = this;
    const { camera } = viewpoint;
    const resized = this.fitCanvases();
    if ((resized || !this.hasFramed) && !viewpoint.moved && viewpoint.through === null) this.frame();
    viewpoint.settle(partAt(figure.scene.cameras, viewpoint.through), player.moment);
    figure.moveTo(player.playhead, camera.quaternion, settings);
    const backdrop = settings.on.has("darkBackdrop") ? DARK : backdropFor(getComputedStyle(this.root).backgroundColor);
    this.stage.draw(figure, { camera, settings, backdrop, reach: viewpoint.reach, outlined: focus?.geosets ?? [] });
    sketchMarks(this.sketch, figure, settings, focus);
  }

  /** What the last frame shows at a pixel, counted from the top left. */
  pick(x: number, y: number, wantsVertex: boolean): Pick | undefined {
    const { figure, root } = this;
    const marked = wantsVertex ? [] : markedNodes(figure.scene.nodes, this.settings, this.focus);
    const spot = new Vector2((2 * x) / root.clientWidth - 1, 1 - (2 * y) / root.clientHeight);
    return (
      pickNode(figure, this.sketch, marked, new Vector2(x, y)) ??
      pickSurface(figure, this.viewpoint.camera, spot, wantsVertex)
    );
  }

  /** With its overlays, but without what the cursor has lit up. */
  picture(): Promise<Blob> {
    const { width, height } = this.stage.canvas;
    const copy = new OffscreenCanvas(width, height);
    this.draw(null);
    for (const { canvas } of [this.stage, this.sketch]) copy.getContext("2d")?.drawImage(canvas, 0, 0);
    this.draw();
    return copy.convertToBlob();
  }

  dispose(): void {
    this.viewpoint.controls.dispose();
    this.stage.dispose();
  }

  /** Whether their size had to change. */
  private fitCanvases(): boolean {
    const [width, height] = [Math.max(this.root.clientWidth, 1), Math.max(this.root.clientHeight, 1)];
    const size = [width, height, Math.min(devicePixelRatio, 2)] as const;
    if (size.join() === this.size) return false;
    this.size = size.join();
    this.stage.resize(...size);
    this.sketch.resize(...size);
    this.viewpoint.camera.aspect = width / height;
    return true;
  }
}
