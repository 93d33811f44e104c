import type { Focus } from "../../scene";
import { at } from "../../shared/arrays";
import { changeWatcher, element } from "../../shared/dom";
import type { Figure } from "../drawing/figure";
import { HIGHLIGHT } from "../drawing/outline";
import type { Picture } from "../drawing/pictures";
import { penFor } from "../drawing/sketch";
import { partAt } from "../updates";
import type { Control, Controlled } from "./control";

/** Twice the most that it is shown at. */
const SIDE = 320;

function paint(canvas: HTMLCanvasElement, picture: Picture, figure: Figure, focus: Focus): void {
  const source = element("canvas", { width: picture.width, height: picture.height });
  penFor(source).putImageData(new ImageData(new Uint8ClampedArray(picture.pixels.buffer), picture.width), 0, 0);
  const pen = penFor(canvas);
  pen.reset();
  pen.drawImage(source, 0, 0, SIDE, SIDE);
  for (const geoset of focus.geosets) {
    const geometry = figure.shape(geoset)?.geometry();
    if (!geometry?.index) continue;
    const [corners, uvs] = [geometry.index.array, geometry.getAttribute("uv")];
    for (let first = 0; first < corners.length; first += 3) {
      [0, 1, 2, 0].forEach((corner, step) => {
        const vertex = at(corners, first + corner);
        pen[step ? "lineTo" : "moveTo"](SIDE * uvs.getX(vertex), SIDE * uvs.getY(vertex));
      });
    }
  }
  pen.strokeStyle = HIGHLIGHT;
  pen.globalAlpha = 0.6;
  pen.stroke();
}

/** The texture that the cursor is on, under the triangles that are mapped to it. */
export function mapping({ viewport }: Controlled): Control {
  const root = element("canvas", { className: "mapping card", width: SIDE, height: SIDE, hidden: true });
  const changed = changeWatcher();
  return {
    root,
    refresh() {
      const { figure, focus } = viewport;
      const picture = figure.textures.picture(partAt(figure.scene.textures, focus?.texture));
      root.hidden = !picture || Boolean(focus?.curve);
      if (focus && picture && changed(picture, figure.scene.meshes, focus.geosets.join())) {
        paint(root, picture, figure, focus);
      }
    },
  };
}
