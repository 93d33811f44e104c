// When particles are born, and how they set off. No birth depends on an earlier one, so any frame can come first.
import { MathUtils, Vector3 } from "three";
import type { Particles, SceneNode } from "../../scene";
import { at } from "../../shared/arrays";
import { FrameCache, type Run } from "./run";
import { intervalOf, keyArrays, playedKeys, sampleNumber } from "./tracks";

/** An emitter's tracks are read once in this many milliseconds. */
const TICK = 20;
const MOST_OF_ONE_EMITTER = 4000;
const MOST_OF_ALL_EMITTERS = 100_000;
const LONGEST_LIFE_SECONDS = 60;

export interface Particle {
  born: number;
  /** These two are in the emitter's own space if it has `modelSpace`. */
  origin: Vector3;
  velocity: Vector3;
  gravity: number;
}

export function lifeOf(emitter: { lifeSeconds: number }): number {
  return 1000 * MathUtils.clamp(emitter.lifeSeconds, 0, LONGEST_LIFE_SECONDS);
}

/** Numbers from -1 to 1 that depend only on the seeds. */
function randomNumbers(...seeds: number[]): () => number {
  const stirred = (state: number) => Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
  let state = seeds.reduce((sum, seed) => stirred(stirred(sum ^ seed)), 0);
  return () => ((state = stirred(stirred(state))) | 0) / 2 ** 31;
}

export class Births {
  private readonly byTick = new FrameCache<number, Particle[]>();
  private readonly limit: number;

  constructor(
    private readonly node: SceneNode,
    private readonly emitter: Particles,
    private readonly run: Run,
    emitterCount: number,
  ) {
    this.limit = Math.min(MOST_OF_ONE_EMITTER, Math.ceil(MOST_OF_ALL_EMITTERS / emitterCount));
  }

  /** The oldest come first. */
  aliveAt(elapsed: number): Particle[] {
    this.byTick.nextFrame();
    const since = elapsed - lifeOf(this.emitter);
    const alive = [];
    for (let tick = Math.floor(elapsed / TICK); (tick + 1) * TICK > since && alive.length < this.limit; tick--) {
      for (const particle of this.byTick.get(tick, () => this.bornIn(tick).reverse())) {
        if (particle.born > since && particle.born <= elapsed) alive.push(particle);
      }
    }
    return alive.reverse();
  }

  private bornIn(tick: number): Particle[] {
    const from = tick * TICK;
    const random = randomNumbers(this.node.id ?? 0, tick);
    const times = this.emitter.squirt ? this.bursts(from) : this.flow(from);
    return times.map((born) => this.launched(born, from, random));
  }

  private emitsAt(elapsed: number): boolean {
    return this.run.isPlayingAt(elapsed) && sampleNumber(this.node.visibility, this.run.moment(elapsed)) > 0;
  }

  /** The whole multiples of the time between births, so that a steady rate gives an even flow. */
  private flow(from: number): number[] {
    const middle = from + TICK / 2;
    if (!this.emitsAt(middle)) return [];
    const asked = sampleNumber(this.emitter.emissionRate, this.run.moment(middle)) / 1000;
    const rate = MathUtils.clamp(asked, 0, this.limit / Math.max(lifeOf(this.emitter), TICK));
    const [before, after] = [Math.floor(from * rate), Math.floor((from + TICK) * rate)];
    return Array.from({ length: after - before }, (_, index) => (before + index + 1) / rate);
  }

  private bursts(from: number): number[] {
    const { keys } = this.emitter.emissionRate;
    if (!keys) return [];
    const { times, values } = keyArrays(keys);
    const { start, end } = intervalOf(keys, this.run.moment(from));
    const lead = keys.lap === null ? 0 : this.run.playhead.clockLead;
    const repeats = (keys.lap !== null || this.run.loops) && end > start;
    const births: number[] = [];
    for (let [key, past] = playedKeys(keys, this.run.playhead.sequence); key < past; key++) {
      const ahead = at(times, key) - start - lead - from;
      const wait = repeats ? MathUtils.euclideanModulo(ahead, end - start) : ahead;
      // Just after the key, since the very start of a lap shows the end of the one before.
      if (wait < 0 || wait >= TICK || !this.emitsAt(from + wait + 0.5)) continue;
      const count = Math.min(Math.floor(at(values, key)), this.limit - births.length);
      for (let index = 0; index < count; index++) births.push(from + wait);
    }
    return births;
  }

  private launched(born: number, from: number, random: () => number): Particle {
    const { emitter, node, run } = this;
    const moment = run.moment(born + 0.5);
    const origin = new Vector3(...node.pivot);
    origin.x += (random() * sampleNumber(emitter.length, moment)) / 2;
    origin.y += (random() * sampleNumber(emitter.width, moment)) / 2;
    const tilt = random() * sampleNumber(emitter.latitude, moment);
    const heading = emitter.lineEmitter ? Math.PI / 2 : random() * Math.PI;
    const speed = sampleNumber(emitter.speed, moment) * (1 + random() * sampleNumber(emitter.variation, moment));
    const velocity = new Vector3(
      Math.cos(heading) * Math.sin(tilt),
      Math.sin(heading) * Math.sin(tilt),
      Math.cos(tilt),
    );
    velocity.multiplyScalar(speed);
    const gravity = sampleNumber(emitter.gravity, moment);
    if (emitter.modelSpace) return { born, origin, velocity, gravity };

    // A flow's births share the poses at the ends of their tick. A burst needs just one, and that exactly.
    const [before, after] = emitter.squirt ? [born + 0.5, born + 0.5] : [from + 0.5, from + TICK];
    const [first, last] = [run.pose(before).joint(node), run.pose(after).joint(node)];
    const carried = (point: Vector3) =>
      point
        .clone()
        .applyMatrix4(first.matrix)
        .lerp(point.clone().applyMatrix4(last.matrix), (born - from) / TICK);
    const place = carried(origin);
    return { born, origin: place, velocity: carried(velocity.add(origin)).sub(place), gravity: gravity * last.scale.z };
  }
}
