import "../styles/theme.css";
import "../styles/controls.css";
import "../styles/model.css";
import type { Focus, Pick, Scene, SceneMessage, SceneUpdate } from "../scene";
import type { Control, Controlled } from "./controls/control";
import { curve } from "./controls/curve";
import { element, setText } from "./controls/dom";
import { listenForClicks, onKey } from "./controls/input";
import { mapping } from "./controls/mapping";
import { toolbar } from "./controls/toolbar";
import { transport } from "./controls/transport";
import { FrameLoop } from "./frames";
import { Player } from "./player";
import { Settings } from "./settings";
import { EMPTY_SCENE, followed } from "./updates";
import { Viewport } from "./viewport";

export interface ModelViewHost {
  pick(pick: Pick): void;
  /** `name` is a file name to suggest. */
  savePicture(png: Blob, name: string): void;
}

/** Such as a light for the day and night, whose picture would be empty without an overlay. */
function hasOnlyNodes({ meshes, nodes }: Scene): boolean {
  return !meshes.length && nodes.length > 0 && !nodes.some((node) => node.particles ?? node.ribbon);
}

/**
 * A model with its controls. It fills the element that it is given, which must have a size of its own.
 * Where there is no WebGL 2, making one throws.
 */
export class ModelView {
  private readonly root = element("div", { className: "model-view" });
  private readonly label = element("div", { className: "focus-label card", role: "status", hidden: true });
  private readonly frames = new FrameLoop(this.root, this.drawFrame.bind(this));
  private readonly player = new Player(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  private readonly settings = new Settings();
  private readonly viewport = new Viewport(this.player, this.settings, this.frames.request);
  private readonly controls: Control[];
  private readonly panel: HTMLElement;
  private readonly listening = new AbortController();
  private attended = "";

  constructor(
    parent: HTMLElement,
    private readonly host: ModelViewHost,
  ) {
    const { player, settings, viewport } = this;
    const controlled: Controlled = {
      player,
      settings,
      viewport,
      pick: host.pick.bind(host),
      savePicture: () => void this.savePicture(),
    };
    const [tools, bar] = [toolbar(controlled), transport(controlled)];
    const cards = [curve(controlled), mapping(controlled)];
    this.panel = tools.panel;
    this.controls = [tools, bar, ...cards];
    const corner = element("div", { className: "corner" }, [this.label, ...cards.map(({ root }) => root)]);
    this.root.append(element("div", { className: "picture" }, [viewport.root, corner, tools.root]), bar.root);
    parent.append(this.root);

    listenForClicks(controlled);
    const { signal } = this.listening;
    document.addEventListener("keydown", onKey.bind(null, controlled), { signal });
    for (const type of ["click", "input", "change", "keydown"]) {
      document.addEventListener(type, this.frames.request, { signal });
    }
  }

  receive(message: SceneMessage): void {
    if (message.type === "scene") this.update(message);
    else if (message.type === "texture") this.viewport.figure.textures.receive(message);
    else this.attend(message);
    this.frames.request();
  }

  /** For a host that hides the page without the browser knowing. A hidden view draws nothing. */
  setHidden(hidden: boolean): void {
    this.root.hidden = hidden;
  }

  /** Settles when all that has been received is on the screen. */
  drawn(): Promise<void> {
    return this.frames.drawn();
  }

  dispose(): void {
    this.listening.abort();
    this.frames.dispose();
    this.viewport.dispose();
    this.root.remove();
  }

  private update(update: SceneUpdate): void {
    const { figure, viewpoint } = this.viewport;
    const before = figure.scene;
    figure.update(update);
    const { scene } = figure;
    this.player.follow(scene);
    if (before === EMPTY_SCENE && hasOnlyNodes(scene)) this.settings.on.add("attachments").add("emitters");
    if (viewpoint.through !== null) viewpoint.through = followed(viewpoint.through, before.cameras, scene.cameras);
    this.settings.chosen = new Map(
      [...this.settings.chosen].flatMap(([index, shown]) => {
        const now = followed(index, before.meshes, scene.meshes);
        return now === null ? [] : [[now, shown]];
      }),
    );
  }

  private attend(focus: Focus): void {
    this.viewport.focus = focus;
    this.label.hidden = !focus.label;
    setText(this.label, focus.label);
    // The focus comes again after each edit, and must not then undo what the user has done with the controls.
    const subject = JSON.stringify([focus.label, focus.sequence, focus.time, focus.clock]);
    if (subject !== this.attended) this.player.attend(focus);
    this.attended = subject;
  }

  private drawFrame(sinceLast: number): boolean {
    if (this.player.moving) this.player.advance(sinceLast);
    for (const control of this.controls) control.refresh();
    this.viewport.draw(this.panel.hidden ? 0 : this.panel.offsetWidth);
    return this.player.moving;
  }

  private async savePicture(): Promise<void> {
    const name = this.viewport.figure.scene.overview.name.replace(/[^\p{L}\p{N}_-]+/gu, " ").trim();
    this.host.savePicture(await this.viewport.picture(), `${name || "model"}.png`);
  }
}
