// The small panels of the toolbar.
import { element, whenChanged } from "../../shared/dom";
import { SWITCH_NAMES, SWITCHES } from "../settings";
import { TEAMS } from "../teams";
import type { Control, Controlled } from "./control";

export function switchMenu({ settings }: Controlled): Control {
  const rows = SWITCH_NAMES.map((name) => {
    const { label, key } = SWITCHES[name];
    const box = element("input", { type: "checkbox", onchange: settings.toggle.bind(settings, name) });
    const hint = element("kbd", { ariaHidden: "true" }, [key.toUpperCase()]);
    return { name, box, root: element("label", {}, [box, element("span", {}, [label]), hint]) };
  });
  const roots = rows.map(({ root }) => root);
  return {
    root: element("div", {}, roots),
    refresh() {
      for (const { name, box } of rows) box.checked = settings.on.has(name);
    },
  };
}

export function teamMenu({ settings }: Controlled): Control {
  const swatches = TEAMS.map(({ name, colour }, index) => {
    const swatch = element("input", { type: "radio", name: "team", className: "swatch", title: name, ariaLabel: name });
    swatch.onchange = () => (settings.team = index);
    swatch.style.background = colour;
    return swatch;
  });
  return {
    root: element("div", { className: "teams" }, swatches),
    refresh() {
      swatches.forEach((swatch, index) => (swatch.checked = index === settings.team));
    },
  };
}

export function cameraMenu({ viewport }: Controlled): Control {
  const root = element("div");
  const { viewpoint } = viewport;
  const choice = (name: string, onchange: () => void) =>
    element("label", {}, [element("input", { type: "radio", name: "camera", onchange }), element("span", {}, [name])]);
  const showNames = whenChanged((names: string[]) => {
    const own = names.map((name, index) => choice(name || `Camera ${index}`, () => (viewpoint.through = index)));
    root.replaceChildren(choice("Free", viewport.frame.bind(viewport)), ...own);
  });
  return {
    root,
    refresh() {
      showNames(viewport.figure.scene.cameras.map(({ name }) => name));
      root
        .querySelectorAll("input")
        .forEach((input, index) => (input.checked = index - 1 === (viewpoint.through ?? -1)));
    },
  };
}
