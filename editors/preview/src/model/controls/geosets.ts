import type { Geoset, Scene } from "../../scene";
import { button, element, whenChanged } from "../../shared/dom";
import { icon } from "../../shared/icons";
import { partAt } from "../updates";
import type { Control, Controlled } from "./control";

/** Most geosets have no name, so their texture has to tell them apart. */
function described(geoset: Geoset, scene: Scene): string {
  const layers = partAt(scene.materials, geoset.material)?.layers ?? [];
  const textures = layers.flatMap((layer) => partAt(scene.textures, layer.texture.under[0]) ?? []);
  const texture = textures.find(({ team }) => !team) ?? textures[0];
  const name = geoset.name || (texture?.name.split(/[\\/]/).at(-1) ?? "");
  return geoset.levelOfDetail > 0 ? `${name} (detail ${geoset.levelOfDetail})` : name;
}

export function geosetList(controlled: Controlled): Control {
  const { settings, viewport } = controlled;
  const geosets = () => viewport.figure.scene.geosets;
  const isAlone = (index: number) =>
    geosets().every((each, other) => settings.shows(each, other) === (other === index));

  function row(name: string, index: number) {
    const shown = element("input", { type: "checkbox", ariaLabel: `Show geoset ${index}` });
    shown.onchange = () => settings.chosen.set(index, shown.checked);
    const link = element("button", { className: "link", title: "Go to its text" }, [
      element("span", { className: "number" }, [String(index)]),
      name,
    ]);
    link.onclick = () => {
      controlled.pick({ kind: "geoset", index });
    };
    const isolate = button(`Isolate geoset ${index}`, icon("isolate"), () => {
      settings.chosen = new Map(isAlone(index) ? [] : geosets().map((_, other) => [other, other === index]));
    });
    return { shown, isolate, root: element("li", {}, [shown, link, isolate]) };
  }

  const list = element("ul", { className: "geoset-list" });
  const reset = element("button", { className: "link reset" }, ["Reset"]);
  reset.onclick = () => {
    settings.chosen.clear();
  };
  let rows: ReturnType<typeof row>[] = [];
  const showRows = whenChanged((names: string[]) => {
    rows = names.map(row);
    list.replaceChildren(...rows.map(({ root }) => root));
  });

  return {
    root: element("div", {}, [reset, list]),
    refresh() {
      const { scene } = viewport.figure;
      showRows(scene.geosets.map((geoset) => described(geoset, scene)));
      const shows = scene.geosets.map((geoset, index) => settings.shows(geoset, index));
      const alone = shows.filter(Boolean).length === 1;
      rows.forEach(({ root, shown, isolate }, index) => {
        shown.checked = shows[index] ?? false;
        isolate.ariaPressed = String(alone && shown.checked);
        root.classList.toggle("focused", viewport.focus?.geosets.includes(index) ?? false);
      });
    },
  };
}
