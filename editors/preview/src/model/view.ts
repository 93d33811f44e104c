import type { Focus, Pick, Scene, SceneMessage, SceneUpdate } from "../scene";
import { element, setText } from "../shared/dom";
import { View, type ViewHost } from "../shared/view";
import type { Control, Controlled } from "./controls/control";
import { curve } from "./controls/curve";
import { listenForClicks, onKey } from "./controls/input";
import { mapping } from "./controls/mapping";
import { toolbar } from "./controls/toolbar";
import { transport } from "./controls/transport";
import { Player } from "./player";
import { Settings } from "./settings";
import { EMPTY_SCENE, followed } from "./updates";
import { Viewport } from "./viewport";
import "../styles/model.css";

/** Such as a light for the day and night, whose picture would be empty without an overlay. */
function hasOnlyNodes({ meshes, nodes }: Scene): boolean {
  return !meshes.length && nodes.length > 0 && !nodes.some((node) => node.particles ?? node.ribbon);
}

/** A model with its controls. */
export class ModelView extends View<SceneMessage> {
  private readonly player = new Player(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  private readonly settings = new Settings();
  private readonly viewport = new Viewport(this.player, this.settings, this.frames.request);
  private readonly controls: Control[];
  private readonly panel: HTMLElement;
  private attended = "";

  constructor(
    parent: HTMLElement,
    private readonly host: ViewHost<Pick>,
  ) {
    super();
    this.root.classList.add("model-view");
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
    document.addEventListener("keydown", onKey.bind(null, controlled));
    for (const type of ["click", "input", "change", "keydown"]) document.addEventListener(type, this.frames.request);
  }

  receive(message: SceneMessage): void {
    if (message.type === "scene") this.update(message);
    else if (message.type === "texture") this.viewport.figure.textures.receive(message);
    else this.attend(message);
    this.frames.request();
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

  protected drawFrame(sinceLast: number): boolean {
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
