import { MathUtils, type Quaternion } from "three";
import type { Sequence } from "../../scene";
import { Pose, type Skeleton } from "./skeleton";
import { lapTime, type Moment } from "./tracks";

/** With the model, this is all that a frame depends on. */
export interface Playhead {
  sequence: number | null;
  /** Since the sequence began. It goes on counting through the laps of a looping one. */
  elapsed: number;
  /** How far the global sequences are ahead of that. */
  clockLead: number;
}

export function lengthOf(sequence: Sequence | undefined): number {
  return sequence ? sequence.end - sequence.start : 0;
}

export function momentAt(sequence: Sequence | undefined, playhead: Playhead): Moment {
  const { start = 0, end = 0, looping = true } = sequence ?? {};
  const { elapsed, clockLead } = playhead;
  const offset = looping ? lapTime(elapsed, end - start) : MathUtils.clamp(elapsed, 0, end - start);
  return { sequence: playhead.sequence, start, end, time: start + offset, clock: elapsed + clockLead };
}

/** Keeps the values that the last frame asked for. */
export class FrameCache<Key, Value> {
  private older = new Map<Key, Value>();
  private newer = new Map<Key, Value>();

  get(key: Key, make: () => Value): Value {
    const value = this.newer.get(key) ?? this.older.get(key) ?? make();
    this.newer.set(key, value);
    return value;
  }

  nextFrame(): void {
    [this.older, this.newer] = [this.newer, new Map<Key, Value>()];
  }
}

/**
 * One sequence through all time, as emitters need it. A looping sequence has always been playing, so its first frame
 * has a full fire. Any other begins and ends.
 */
export class Run {
  readonly poses = new FrameCache<number, Pose>();

  constructor(
    readonly skeleton: Skeleton,
    readonly sequence: Sequence | undefined,
    readonly playhead: Playhead,
    readonly camera: Quaternion,
  ) {}

  moment(elapsed: number): Moment {
    return momentAt(this.sequence, { ...this.playhead, elapsed });
  }

  pose(elapsed: number): Pose {
    return this.poses.get(elapsed, () => new Pose(this.skeleton, this.moment(elapsed), this.camera));
  }

  get loops(): boolean {
    return this.sequence?.looping ?? true;
  }

  isPlayingAt(elapsed: number): boolean {
    return this.loops || (elapsed >= 0 && elapsed <= lengthOf(this.sequence));
  }
}
