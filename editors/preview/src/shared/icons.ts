import { svg } from "./dom";

const PATHS = {
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M4 3h2.5v10H4zM9.5 3H12v10H9.5z",
  repeat: "M2.5 8V7A2.5 2.5 0 0 1 5 4.5h8M11 2l2.5 2.5L11 7M13.5 8v1a2.5 2.5 0 0 1-2.5 2.5H3M5 14l-2.5-2.5L5 9",
  frame: "M2 5.5V2h3.5M10.5 2H14v3.5M14 10.5V14h-3.5M5.5 14H2v-3.5M6 6h4v4H6z",
  geosets: "M8 1.5l5.5 3v7L8 14.5l-5.5-3v-7zM2.5 4.5L8 7.5l5.5-3M8 7.5v7",
  overlays: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  camera: "M1.5 4.5h9v7h-9zM10.5 7l4-2v6l-4-2",
  list: "M2.5 4h.1M2.5 8h.1M2.5 12h.1M5.5 4h8M5.5 8h8M5.5 12h8",
  save: "M8 2v8M4.5 7L8 10.5 11.5 7M2.5 11v2.5h11V11",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
  keys: "M1.5 4h13v8.5h-13zM4.5 7h.1M7 7h.1M9 7h.1M11.5 7h.1M5 10h6",
  isolate: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z",
};

export function icon(name: keyof typeof PATHS): SVGSVGElement {
  return svg("svg", { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, [
    svg("path", { d: PATHS[name] }),
  ]);
}
