import { element, whenChanged } from "../../shared/dom";
import type { Figure } from "../drawing/figure";
import type { Control, Controlled } from "./control";

/** A sentence, with the index and name of each texture that it is about. */
type Notice = [string, [number, string][]];

/** What the picture lacks. Textures that are missing for the same reason are listed together. */
export function noticesOf({ scene, textures }: Figure): Notice[] {
  const byProblem = new Map<string, Notice[1]>();
  scene.textures.forEach(({ file, name }, index) => {
    const problem = file === null ? undefined : textures.problems.get(file);
    if (problem === undefined) return;
    if (!byProblem.has(problem)) byProblem.set(problem, []);
    byProblem.get(problem)?.push([index, name]);
  });
  return [...byProblem, ...scene.overview.notDrawn.map((sentence): Notice => [sentence, []])];
}

export function noticeList(controlled: Controlled): Control {
  const root = element("div", { className: "notices" });
  const link = ([index, name]: [number, string]) => {
    const onclick = () => {
      controlled.pick({ kind: "texture", index });
    };
    return element("button", { className: "link", title: "Go to its text", onclick }, [name]);
  };
  const show = whenChanged((notices: Notice[]) => {
    root.replaceChildren(
      ...notices.map(([sentence, textures]) =>
        element("section", {}, [element("p", {}, [sentence]), ...textures.map(link)]),
      ),
    );
  });
  return {
    root,
    refresh() {
      show(noticesOf(controlled.viewport.figure));
    },
  };
}
