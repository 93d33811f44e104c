// What a page and its host say to each other. `mdl_ls/hosting/channel.py` has the server's side.

/** `page` is a name that the page makes up. Under a new one it gets everything afresh. */
export type Request = { type: "news"; page: string } | { type: "pick"; page: string; pick: object };

export interface News<Message> {
  title: string;
  /** Why the picture is not of the file as it is now. */
  problem: string | null;
  messages: Message[];
}

/** From the page to the VS Code extension, which passes each request on to the server. */
export type ToExtension =
  { type: "ready" } | { type: "ask"; id: number; request: Request } | { type: "save"; name: string; png: ArrayBuffer };

/** A reply is JSON text. The state comes again when a new server has started. */
export type FromExtension =
  | { type: "reply"; id: number; text: string }
  | { type: "failure"; id: number; reason: string }
  | { type: "state"; hidden: boolean; document: string };
