import { Color, Vector2 } from "three";
import type { Focus, Pick } from "../scene";
import { element } from "../shared/dom";
import { pngOf } from "../shared/webgl";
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
  private readonly stage: Stage;
  private readonly sketch: Sketch;
  private size = "";
  private framed: "nothing" | "stand-ins" | "textures" = "nothing";

  constructor(
    private readonly player: Player,
    private readonly settings: Settings,
    private readonly redraw: () => void,
  ) {
    this.stage = new Stage(redraw);
    this.viewpoint = new Viewpoint(this.root, redraw);
    this.sketch = new Sketch(this.viewpoint.camera);
    this.root.append(this.stage.canvas, this.sketch.canvas);
  }

  frame(): void {
    const { figure, player, viewpoint, settings } = this;
    const points = pointsToFrame(figure, player.playhead, viewpoint.camera.quaternion, settings);
    viewpoint.frame(points);
    if (points.length) this.framed = figure.textures.hasHeardOf(figure.scene.textures) ? "textures" : "stand-ins";
  }

  /** `covered` is the width that a panel takes on the right. The model makes way, if there is room beside it. */
  draw(covered = 0, focus = this.focus): void {
    const { figure, player, viewpoint, settings } = this;
    const { camera } = viewpoint;
    const resized = this.fitCanvases();
    if (!viewpoint.moved && viewpoint.through === null) this.keepInFrame(resized);
    const share = covered / this.root.clientWidth;
    viewpoint.settle(partAt(figure.scene.cameras, viewpoint.through), player.moment, share < 0.6 ? share / 2 : 0);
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
    this.draw(0, null);
    this.redraw();
    return pngOf(this.stage.canvas, this.sketch.canvas);
  }

  /** Until the user takes the camera. After the model has first been seen whole, an edit does not move it. */
  private keepInFrame(resized: boolean): void {
    const { figure, framed } = this;
    if (framed === "nothing" || (framed === "stand-ins" && figure.textures.hasHeardOf(figure.scene.textures))) {
      this.frame();
      // A portrait is made for its camera, and from anywhere else is mostly its backdrop.
      const isPortrait = /^\s*portrait/i.test(this.player.sequence?.name ?? "");
      if (isPortrait && figure.scene.cameras.length) this.viewpoint.through = 0;
    } else if (resized) {
      this.viewpoint.frame();
    }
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
