// The page, for every host. The first message says whether it shows a model or placements.
import { BrowserHost } from "./host/browser";
import { Link } from "./host/link";
import { isWebview, WebviewHost } from "./host/webview";
import { ModelView } from "./model/view";
import type { PlacementMessage } from "./placements/messages";
import { PlacementView } from "./placements/view";
import type { SceneMessage } from "./scene";
import type { View } from "./shared/view";
import "./styles/page.css";

const host = isWebview() ? new WebviewHost() : new BrowserHost();
const problem = Object.assign(document.createElement("div"), { className: "page-problem", role: "alert" });
const main = document.createElement("main");
document.body.append(problem, main);

function viewFor(first: SceneMessage | PlacementMessage): View<SceneMessage | PlacementMessage> {
  const actions = { pick: link.pick.bind(link), savePicture: host.savePicture.bind(host) };
  return first.type === "scene" ? new ModelView(main, actions) : new PlacementView(main, actions);
}

const link = new Link(host, viewFor, (text) => (problem.textContent = text));
void link.follow();
