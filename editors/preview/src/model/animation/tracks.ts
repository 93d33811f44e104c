// The twin of `mdl_ls/model/posing/playback.py`.
import { MathUtils } from "three";
import type { Keys, Track } from "../../scene";
import { at, doubles, floats, uints } from "../../shared/arrays";

export interface Moment {
  /** Null shows the model at rest, with only its global sequences. */
  sequence: number | null;
  start: number;
  end: number;
  /** On the shared timeline, from `start` to `end`. */
  time: number;
  /** How long the global sequences have been running. */
  clock: number;
}

interface KeyArrays {
  times: Float64Array;
  values: Float32Array;
  arriving: Float32Array;
  leaving: Float32Array;
  played: Uint32Array;
}

const decoded = new WeakMap<Keys, KeyArrays>();

export function keyArrays(keys: Keys): KeyArrays {
  let arrays = decoded.get(keys);
  if (!arrays) {
    arrays = {
      times: doubles(keys.times),
      values: floats(keys.values),
      arriving: floats(keys.arriving),
      leaving: floats(keys.leaving),
      played: uints(keys.played),
    };
    decoded.set(keys, arrays);
  }
  return arrays;
}

/** The first key that plays, and one past the last. */
export function playedKeys(keys: Keys, sequence: number | null): [number, number] {
  const pair = keys.lap === null ? sequence : 0;
  const { played } = keyArrays(keys);
  return pair === null ? [0, 0] : [at(played, 2 * pair), at(played, 2 * pair + 1)];
}

/** A full lap shows the last time rather than the first, or a key there would never be seen. */
export function lapTime(clock: number, lap: number): number {
  return clock === 0 || lap === 0 ? 0 : lap - MathUtils.euclideanModulo(-clock, lap);
}

/** The interval that these keys play in, and the time within it. */
export function intervalOf({ lap }: Keys, moment: Moment): { start: number; end: number; time: number } {
  return lap === null ? moment : { start: 0, end: lap, time: lapTime(moment.clock, lap) };
}

function row(numbers: Float32Array, key: number, width: number): number[] {
  const values = [];
  for (let index = key * width; values.length < width; index++) values.push(at(numbers, index));
  return values;
}

function slerp(from: number[], to: number[], part: number): number[] {
  const cosine = from.reduce((sum, value, index) => sum + value * at(to, index), 0);
  // A tiny angle in place of 0 gives a straight blend, without dividing by 0.
  const angle = Math.max(Math.acos(Math.min(Math.abs(cosine), 1)), 1e-6);
  const ofFrom = Math.sin((1 - part) * angle) / Math.sin(angle);
  const ofTo = (Math.sin(part * angle) / Math.sin(angle)) * (cosine < 0 ? -1 : 1);
  return from.map((value, index) => value * ofFrom + at(to, index) * ofTo);
}

function between(keys: Keys, width: number, before: number, after: number, part: number): number[] {
  const arrays = keyArrays(keys);
  const [from, to, rest] = [row(arrays.values, before, width), row(arrays.values, after, width), 1 - part];
  if (keys.blend === "step") return from;
  if (keys.blend === "linear") return from.map((value, index) => value * rest + at(to, index) * part);
  if (keys.blend === "slerp") return slerp(from, to, part);
  const [leaving, arriving] = [row(arrays.leaving, before, width), row(arrays.arriving, after, width)];
  if (keys.blend === "squad") return slerp(slerp(from, to, part), slerp(leaving, arriving, part), 2 * part * rest);
  return from.map(
    (value, index) =>
      (value * rest + at(leaving, index) * 3 * part) * rest * rest +
      (at(arriving, index) * 3 * rest + at(to, index) * part) * part * part,
  );
}

/** The first key from `low` up to `high` that comes after the time. */
function firstAfter(times: Float64Array, time: number, low: number, high: number): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (at(times, middle) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function sample({ keys, under }: Track, moment: Moment): readonly number[] {
  if (!keys) return under;
  const [first, past] = playedKeys(keys, moment.sequence);
  if (first >= past) return under;
  const { start, end, time } = intervalOf(keys, moment);
  const { times } = keyArrays(keys);
  const next = firstAfter(times, time, first, past);
  const wraps = next === first || next === past;
  const [before, after] = wraps ? [past - 1, first] : [next - 1, next];
  const since = time - at(times, before) + (next === first ? end - start : 0);
  const gap = at(times, after) - at(times, before) + (wraps ? end - start : 0);
  const part = before === after ? 0 : MathUtils.clamp(since / Math.max(gap, 1), 0, 1);
  return between(keys, under.length, before, after, part);
}

export function sampleNumber(track: Track, moment: Moment): number {
  return at(sample(track, moment), 0);
}

/** Whether some track within a part of the scene has more than one key to play. */
export function animates(part: unknown, sequence: number | null): boolean {
  if (typeof part !== "object" || part === null) return false;
  if (!("under" in part)) return Object.values(part).some((inner) => animates(inner, sequence));
  const { keys } = part as Track;
  const [first, past] = keys ? playedKeys(keys, sequence) : [0, 0];
  return past - first > 1;
}
