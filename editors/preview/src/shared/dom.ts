// Elements are made here and never from markup, so that text from a model stays text.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  children: Child[] = [],
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  children: Child[] = [],
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** A button whose content does not say what it does. */
export function button(label: string, content: Child, onclick: () => void, key?: string): HTMLButtonElement {
  return element("button", { ariaLabel: label, title: key ? `${label} (${key})` : label, onclick }, [content]);
}

/** Leaves the element alone if it has the text already, as it mostly has from one frame to the next. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Gives a function that says whether any of its arguments is another than the last time. */
export function changeWatcher(): (...values: unknown[]) => boolean {
  let last: unknown[] = [];
  return (...values) => {
    const changed = values.some((value, index) => value !== last[index]);
    last = values;
    return changed;
  };
}

/** Calls `rebuild` only when it is given something else to show, which keeps the keyboard's place and an open list. */
export function whenChanged<Shown>(rebuild: (shown: Shown) => void): (shown: Shown) => void {
  const changed = changeWatcher();
  return (shown) => {
    if (changed(JSON.stringify(shown))) rebuild(shown);
  };
}
