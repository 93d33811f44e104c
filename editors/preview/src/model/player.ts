import type { Focus, Scene, Sequence } from "../scene";
import { lengthOf, momentAt, type Playhead } from "./animation/run";
import { animates, type Moment } from "./animation/tracks";
import { EMPTY_SCENE, followed, partAt } from "./updates";

/** How long a sequence that does not loop holds its last pose before it is repeated. */
const REST = 800;

/** Which sequence is shown, and how far it has come. */
export class Player {
  playhead: Playhead = { sequence: null, elapsed: 0, clockLead: 0 };
  speed = 1;
  repeats = true;
  private scene = EMPTY_SCENE;
  /** Whether the user has asked for no sequence. */
  private atRest = false;
  private lost?: { name: string; playhead: Playhead };
  private hasMotion?: boolean;

  constructor(public playing: boolean) {}

  get sequence(): Sequence | undefined {
    return partAt(this.scene.sequences, this.playhead.sequence);
  }

  get moment(): Moment {
    return momentAt(this.sequence, this.playhead);
  }

  /** Whether time passes. It stands still where nothing would come of it. */
  get moving(): boolean {
    const { scene, playhead } = this;
    if (!this.playing) return false;
    this.hasMotion ??= scene.nodes.some((node) => node.particles) || animates(scene, playhead.sequence);
    return this.hasMotion;
  }

  /** Keeps the sequence and the time through an edit, also if the sequence cannot be read for a while. */
  follow(scene: Scene): void {
    const { playhead, sequence } = this;
    const kept = playhead.sequence === null ? null : followed(playhead.sequence, this.scene.sequences, scene.sequences);
    const lost = this.lost ?? (sequence && kept === null ? { name: sequence.name, playhead } : undefined);
    const found = scene.sequences.findIndex(({ name }) => name === lost?.name);
    const stand = scene.sequences.findIndex(({ name }) => /^\s*stand[\s\d-]*$/i.test(name));
    if (lost && found >= 0) this.playhead = { ...lost.playhead, sequence: found };
    else if (kept !== null || this.atRest || !scene.sequences.length) this.playhead = { ...playhead, sequence: kept };
    else this.choose(Math.max(stand, 0));
    this.lost = found >= 0 ? undefined : lost;
    this.scene = scene;
    this.hasMotion = undefined;
  }

  choose(sequence: number | null): void {
    this.playhead = { sequence, elapsed: 0, clockLead: 0 };
    this.atRest = sequence === null;
    this.lost = undefined;
    this.hasMotion = undefined;
  }

  /** Chooses the sequence so many further down the list, going round its end. */
  skip(count: number): void {
    const { length } = this.scene.sequences;
    if (length) this.choose(((this.playhead.sequence ?? 0) + count + length) % length);
  }

  /** Stops at a time on the shared timeline. */
  seek(time: number): void {
    const { start, end } = this.moment;
    this.playing = false;
    this.playhead = { ...this.playhead, elapsed: Math.min(Math.max(time, start), end) - start, clockLead: 0 };
  }

  toggle(): void {
    this.playing = !this.playing;
    if (this.playing && !this.repeats && this.hasEnded(0)) this.playhead = { ...this.playhead, elapsed: 0 };
  }

  /** Shows what the cursor is on. */
  attend({ sequence, time, clock }: Focus): void {
    if (sequence !== null && sequence !== this.playhead.sequence) this.choose(sequence);
    if (time !== null) {
      this.seek(time);
    } else if (clock !== null) {
      this.playing = false;
      this.playhead = { ...this.playhead, clockLead: clock - this.playhead.elapsed };
    } else if (sequence !== null && !this.playing) {
      this.toggle();
    }
  }

  advance(milliseconds: number): void {
    this.playhead = { ...this.playhead, elapsed: this.playhead.elapsed + milliseconds * this.speed };
    if (!this.repeats && this.hasEnded(0)) this.seek(Infinity);
    else if (!this.sequence?.looping && this.hasEnded(REST)) this.playhead = { ...this.playhead, elapsed: 0 };
  }

  toggleRepeats(): void {
    const { time, start } = this.moment;
    this.repeats = !this.repeats;
    // The laps that have been played no longer count, so that this one is played to its end.
    this.playhead = { ...this.playhead, elapsed: time - start };
  }

  private hasEnded(since: number): boolean {
    return this.sequence !== undefined && this.playhead.elapsed >= lengthOf(this.sequence) + since;
  }
}
