// The list of types, which chooses the dots that are shown.
import { button, element, setText, whenChanged } from "../shared/dom";
import { icon } from "../shared/icons";
import type { Palette } from "./dots";
import type { PlacedType } from "./messages";
import type { CountedType } from "./records";

/** A map has a few hundred types. Any past this are still drawn, and can be searched for. */
const MOST_ROWS = 1000;

export class Legend {
  private readonly search = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the types" });
  private readonly all = element("input", { type: "checkbox", ariaLabel: "Show all types" });
  private readonly list = element("ul");
  private readonly summary = element("footer");
  readonly root = element("aside", { className: "type-list", ariaLabel: "Types" }, [
    element("header", {}, [this.all, this.search]),
    this.list,
    this.summary,
  ]);
  private types: CountedType[] = [];
  private hiddenIds = new Set<string>();
  private rows = new Map<string, ReturnType<Legend["row"]>>();
  private readonly showRows = whenChanged((types: PlacedType[]) => {
    this.rows = new Map(types.map((type) => [type.id, this.row(type)]));
    this.list.replaceChildren(...[...this.rows.values()].map(({ root }) => root));
  });

  constructor(
    private readonly palette: Palette,
    private readonly onFilter: () => void,
  ) {
    this.search.oninput = onFilter;
    this.all.onchange = () => {
      this.hide(this.all.checked ? [] : this.types);
    };
  }

  readonly isShown = (type: PlacedType): boolean => !this.hiddenIds.has(type.id) && this.isListed(type);

  show(types: CountedType[], summary: string): void {
    this.types = types;
    const listed = types.filter((type) => this.isListed(type));
    this.showRows(listed.slice(0, MOST_ROWS).map(({ id, name }) => ({ id, name })));
    const shownCount = listed.filter(this.isShown).length;
    for (const type of listed) {
      const row = this.rows.get(type.id);
      if (!row) break;
      row.shown.checked = this.isShown(type);
      row.isolate.ariaPressed = String(row.shown.checked && shownCount === 1 && listed.length > 1);
      setText(row.count, type.count.toLocaleString("en"));
    }
    this.all.checked = shownCount === listed.length;
    this.all.indeterminate = !this.all.checked && shownCount > 0;
    setText(this.summary, summary);
  }

  mark(type: PlacedType | undefined): void {
    const [before, now] = [this.list.querySelector(".focused"), type && this.rows.get(type.id)?.root];
    if (before === now) return;
    before?.classList.remove("focused");
    now?.classList.add("focused");
    now?.scrollIntoView({ block: "nearest" });
  }

  private isListed({ id, name }: PlacedType): boolean {
    return `${id} ${name}`.toLowerCase().includes(this.search.value.trim().toLowerCase());
  }

  private hide(types: PlacedType[]): void {
    this.hiddenIds = new Set(types.map(({ id }) => id));
    this.onFilter();
  }

  private row({ id, name }: PlacedType) {
    const shown = element("input", { type: "checkbox", className: "swatch" });
    shown.style.color = `#${this.palette.of(id).getHexString()}`;
    shown.onchange = () => {
      if (shown.checked) this.hiddenIds.delete(id);
      else this.hiddenIds.add(id);
      this.onFilter();
    };
    const isolate: HTMLButtonElement = button(`Show only ${name || id}`, icon("isolate"), () => {
      this.hide(isolate.ariaPressed === "true" ? [] : this.types.filter((type) => type.id !== id));
    });
    const count = element("span", { className: "count" });
    const title = element("span", { className: "name", title: name }, [element("code", {}, [id]), ` ${name}`]);
    return { shown, isolate, count, root: element("li", {}, [element("label", {}, [shown, title, count]), isolate]) };
  }
}
