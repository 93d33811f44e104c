import { button, element, setText } from "../../shared/dom";
import { icon } from "../../shared/icons";
import { TEAMS } from "../teams";
import type { Control, Controlled } from "./control";
import { geosetList } from "./geosets";
import { keyHelp } from "./input";
import { cameraMenu, switchMenu, teamMenu } from "./menus";
import { noticeList, noticesOf } from "./notices";

/** The buttons over the picture, and the one panel that is open. */
export function toolbar(controlled: Controlled): Control & { panel: HTMLElement } {
  const { settings, viewport } = controlled;
  const panel = element("div", { className: "panel card", role: "group", hidden: true });
  let open: { opener: HTMLElement; content: Control } | null = null;

  function show(next: typeof open): void {
    if (open) open.opener.ariaExpanded = "false";
    open = next;
    panel.hidden = !open;
    if (!open) return;
    open.opener.ariaExpanded = "true";
    panel.ariaLabel = open.opener.ariaLabel;
    panel.replaceChildren(element("h2", {}, [panel.ariaLabel ?? ""]), open.content.root);
    // Next after its button, so that Tab goes into it.
    open.opener.after(panel);
  }

  function menu(label: string, face: Element, content: Control): HTMLButtonElement {
    const opener: HTMLButtonElement = button(label, face, () => {
      show(open?.opener === opener ? null : { opener, content });
    });
    opener.ariaExpanded = "false";
    return opener;
  }

  const swatch = element("span", { className: "swatch" });
  const count = element("span");
  const notices = menu("Not shown", icon("warning"), noticeList(controlled));
  notices.classList.add("warning");
  notices.append(count);
  const cameras = menu("Cameras", icon("camera"), cameraMenu(controlled));
  const root = element("div", { className: "toolbar" }, [
    element("div", { className: "buttons card" }, [
      notices,
      menu("Geosets", icon("geosets"), geosetList(controlled)),
      menu("Overlays", icon("overlays"), switchMenu(controlled)),
      menu("Team colour", swatch, teamMenu(controlled)),
      cameras,
      button("Frame the model", icon("frame"), viewport.frame.bind(viewport), "F"),
      button("Save a picture", icon("save"), controlled.savePicture.bind(controlled), "S"),
      menu("Mouse and keys", icon("keys"), keyHelp()),
    ]),
  ]);
  root.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    open?.opener.focus();
    show(null);
  };

  return {
    root,
    panel,
    refresh() {
      const lacking = noticesOf(viewport.figure).reduce((sum, [, textures]) => sum + Math.max(textures.length, 1), 0);
      setText(count, String(lacking));
      notices.hidden = lacking === 0;
      cameras.hidden = viewport.figure.scene.cameras.length === 0;
      swatch.style.background = TEAMS[settings.team]?.colour ?? "";
      if (open?.opener.hidden) show(null);
      open?.content.refresh();
    },
  };
}
