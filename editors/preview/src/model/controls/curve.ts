import type { Focus, Keys, Track } from "../../scene";
import { at } from "../../shared/arrays";
import { changeWatcher, element, setText, svg } from "../../shared/dom";
import { intervalOf, keyArrays, type Moment, playedKeys, sample } from "../animation/tracks";
import type { Control, Controlled } from "./control";

const [WIDTH, HEIGHT] = [1000, 100];
const STEPS = 160;
const MOST_DOTS = 200;

const short = (value: number) => String(Number(value.toPrecision(4)));

/** Each channel's line and dots, within the interval that plays. */
function plot(track: Track, keys: Keys, focused: number | null, moment: Moment): SVGElement[] {
  const { start, end } = intervalOf(keys, moment);
  const [first, past] = playedKeys(keys, moment.sequence);
  const { times } = keyArrays(keys);
  const point = (time: number) => ({ time, values: sample(track, { ...moment, time, clock: time }) });
  const dots = past - first > MOST_DOTS ? [] : [...times.subarray(first, past)];
  const chosen = focused !== null && focused >= first && focused < past ? [at(times, focused)] : [];
  const even = Array.from({ length: STEPS + 1 }, (_, step) => start + ((end - start) * step) / STEPS);
  // A point just before each key keeps a step upright.
  const line = [...even, ...dots, ...dots.map((time) => time - 0.01), ...chosen]
    .filter((time) => time >= start && time <= end)
    .sort((one, other) => one - other)
    .map(point);
  const all = line.flatMap(({ values }) => values);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const place = ({ time, values }: ReturnType<typeof point>, channel: number) => {
    const height = high > low ? (at(values, channel) - low) / (high - low) : 0.5;
    return `${(WIDTH * (time - start)) / (end - start || 1)} ${HEIGHT * (1 - height)}`;
  };
  return track.under.flatMap((_, channel) => {
    const path = (kind: string, d: string) => svg("path", { class: `${kind} ${channelClass(track, channel)}`, d });
    const dotted = (some: number[]) => some.map((time) => `M${place(point(time), channel)}h0`).join("");
    return [
      path("line", `M${line.map((each) => place(each, channel)).join("L")}`),
      path("keys", dotted(dots)),
      path("chosen", dotted(chosen)),
    ];
  });
}

function channelClass(track: Track, channel: number): string {
  return track.under.length === 1 ? "only" : `channel-${channel}`;
}

/** The curve of the track that the cursor is in, with its values at the present moment. */
export function curve({ player, viewport }: Controlled): Control {
  const title = element("span", { className: "name" });
  const legend = element("span", { className: "legend" });
  const [from, note, to] = [element("span"), element("span"), element("span")];
  const now = svg("path", { class: "now" });
  const graph = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" });
  const root = element("figure", { className: "curve card", hidden: true }, [
    element("figcaption", {}, [title, legend]),
    graph,
    element("div", { className: "axis" }, [from, note, to]),
  ]);
  const changed = changeWatcher();

  function replot({ name, track, key }: NonNullable<Focus["curve"]>, keys: Keys, moment: Moment): void {
    const { start, end } = intervalOf(keys, moment);
    const [first, past] = playedKeys(keys, moment.sequence);
    setText(title, name);
    setText(from, String(start));
    setText(to, String(end));
    setText(note, keys.lap !== null ? "global sequence" : first < past ? "" : "no keys in this sequence");
    legend.replaceChildren(
      ...track.under.map((_, index) => element("span", { className: channelClass(track, index) })),
    );
    graph.replaceChildren(now, ...plot(track, keys, key, moment));
  }

  return {
    root,
    refresh() {
      const shown = viewport.focus?.curve;
      const keys = shown?.track.keys;
      root.hidden = !keys;
      if (!keys) return;
      const { moment } = player;
      if (changed(shown, player.sequence)) replot(shown, keys, moment);
      const { start, end, time } = intervalOf(keys, moment);
      now.setAttribute("d", `M${(WIDTH * (time - start)) / (end - start || 1)} -6V${HEIGHT + 6}`);
      const values = sample(shown.track, moment);
      [...legend.children].forEach((entry, index) => {
        setText(entry, `${shown.channels[index] ?? ""} ${short(Number(at(values, index).toFixed(3)))}`);
      });
    },
  };
}
