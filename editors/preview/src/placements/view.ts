import { button, element, setText } from "../shared/dom";
import { icon } from "../shared/icons";
import { isShortcut, latinKey, onClickWithoutDrag, zoomKeys } from "../shared/input";
import { View, type ViewHost } from "../shared/view";
import { Chart } from "./chart";
import { Palette } from "./dots";
import { Legend } from "./legend";
import type { Area, PlacementMessage, RecordPick } from "./messages";
import { Records } from "./records";
import "../styles/placements.css";

const REACH_PIXELS = 12;
const ZOOM = 0.75;

/** A placement file from above, with a dot for each record. */
export class PlacementView extends View<PlacementMessage> {
  private readonly chart = new Chart(this.frames.request);
  private readonly palette = new Palette();
  private readonly legend = new Legend(this.palette, this.filter.bind(this));
  private readonly focusRing = element("div", { className: "ring focus", hidden: true });
  private readonly hoverRing = element("div", { className: "ring", hidden: true });
  private readonly minimapSwitch = button("Minimap", icon("overlays"), this.toggleMinimap.bind(this), "M");
  private readonly legendSwitch = button("Legend", icon("list"), this.toggleLegend.bind(this), "L");
  private records = new Records();
  private shown: Uint32Array = new Uint32Array();
  private playable: Area | null = null;
  private focused: number | null = null;
  private pointer: [number, number] | null = null;
  private hasFramed = false;

  constructor(
    parent: HTMLElement,
    private readonly host: ViewHost<RecordPick>,
  ) {
    super();
    this.root.classList.add("placement-view");
    const { root: viewport } = this.chart;
    const buttons = element("div", { className: "buttons card" }, [
      this.minimapSwitch,
      this.legendSwitch,
      button("Frame the dots", icon("frame"), this.frame.bind(this), "F"),
      button("Save a picture", icon("save"), this.savePicture.bind(this), "S"),
    ]);
    const picture = element("div", { className: "picture" }, [
      viewport,
      this.hoverRing,
      this.focusRing,
      element("div", { className: "corner" }, [this.label]),
      element("div", { className: "toolbar" }, [buttons]),
    ]);
    this.root.append(element("div", { className: "parts" }, [picture, this.legend.root]));
    parent.append(this.root);

    onClickWithoutDrag(viewport, this.pickAt.bind(this));
    viewport.onpointermove = viewport.onpointerleave = ({ type, buttons, offsetX, offsetY }) => {
      this.pointer = type === "pointermove" && !buttons ? [offsetX, offsetY] : null;
      this.mark();
    };
    document.addEventListener("keydown", this.onKey.bind(this));
  }

  receive(message: PlacementMessage): void {
    if (message.type === "ground") {
      this.playable = message.playable;
      this.chart.setGround(message);
    } else if (message.type === "placements") {
      this.records = new Records(message);
      this.filter();
      if (!this.hasFramed) this.frame();
    } else {
      this.attend(message.index);
    }
    this.frames.request();
  }

  private filter(): void {
    const { records } = this;
    this.shown = records.shown(this.legend.isShown);
    this.chart.dots.show(records, this.shown, this.palette);
    const [shown, all] = [this.shown.length.toLocaleString("en"), records.length.toLocaleString("en")];
    const count = `${shown === all ? all : `${shown} of ${all}`} ${records.length === 1 ? "record" : "records"}`;
    const lacksTerrain = records.places.includes(NaN);
    this.legend.show(records.types, lacksTerrain ? `${count}. Special doodads need their map's terrain.` : count);
    this.frames.request();
  }

  /** The dots that are shown, or without any, the map. */
  private frame(): void {
    const area = this.records.bounds(this.shown) ?? this.playable;
    if (area) this.chart.frame(area);
    this.hasFramed ||= area !== null;
    this.frames.request();
  }

  private attend(record: number | null): void {
    this.focused = record;
    this.legend.mark(record === null ? undefined : this.records.typeOf(record));
    if (record !== null && this.records.isPlaced(record)) {
      this.chart.bringIntoView(this.records.x(record), this.records.y(record));
    }
  }

  private recordAt(left: number, top: number): number | null {
    return this.records.nearest(this.shown, ...this.chart.toMap(left, top), REACH_PIXELS / this.chart.pixelsPerUnit);
  }

  private pickAt(left: number, top: number): void {
    const record = this.recordAt(left, top);
    if (record !== null) this.host.pick({ record });
  }

  protected drawFrame(): boolean {
    this.chart.draw();
    this.minimapSwitch.hidden = !this.chart.hasMinimap;
    this.minimapSwitch.ariaPressed = String(this.chart.showsMinimap);
    this.legendSwitch.ariaPressed = String(!this.legend.root.hidden);
    this.mark();
    return false;
  }

  /** The rings and the label are not in the canvas, so a moving mouse draws nothing again. */
  private mark(): void {
    const { records } = this;
    const hovered = this.pointer && this.recordAt(...this.pointer);
    this.placeRing(this.focusRing, this.focused);
    this.placeRing(this.hoverRing, hovered);
    this.chart.root.classList.toggle("over-dot", hovered !== null);
    const record = hovered ?? this.focused;
    const type = record === null ? undefined : records.typeOf(record);
    this.label.hidden = !type;
    if (record === null || !type) return;
    const place = records.isPlaced(record)
      ? ` at ${Math.round(records.x(record))}, ${Math.round(records.y(record))}`
      : "";
    setText(this.label, (type.name ? `${type.name} (${type.id})` : type.id) + place);
  }

  private placeRing(ring: HTMLElement, record: number | null): void {
    ring.hidden = record === null || !this.records.isPlaced(record);
    if (record === null || ring.hidden) return;
    const [left, top] = this.chart.toScreen(this.records.x(record), this.records.y(record));
    ring.style.translate = `${left}px ${top}px`;
  }

  private toggleMinimap(): void {
    this.chart.showsMinimap = !this.chart.showsMinimap;
    this.frames.request();
  }

  private toggleLegend(): void {
    this.legend.root.hidden = !this.legend.root.hidden;
    this.frames.request();
  }

  private savePicture(): void {
    void this.chart.picture().then((png) => {
      this.host.savePicture(png, "placements.png");
    });
  }

  /** The arrows are the camera's own. */
  private onKey(event: KeyboardEvent): void {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
    if (isShortcut(event) || isTyping) return;
    const { controls, root } = this.chart;
    const actions: Record<string, () => void> = {
      ...zoomKeys(controls, ZOOM),
      f: this.frame.bind(this),
      l: this.toggleLegend.bind(this),
      m: this.toggleMinimap.bind(this),
      s: this.savePicture.bind(this),
    };
    if (event.key === "Enter" && event.target === root) this.pickAt(root.clientWidth / 2, root.clientHeight / 2);
    else actions[latinKey(event)]?.();
  }
}
