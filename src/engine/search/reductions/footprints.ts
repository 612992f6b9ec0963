import type { Offer } from '../../step/moves.js';
import type { Runtime } from '../../step/runtime.js';
import type { Accesses, Conflicts, Dependence } from './dependence.js';

/** A step, up to the values of its counters, with all that it was seen to touch and to lead to. */
export interface Footprint {
  readonly index: number;
  readonly offer: Offer;
  /** What the step itself touches. */
  own: Accesses;
  /** That, and what the steps that it can lead to touch. */
  future: Accesses;
  /** The version in which its future last grew. */
  grewAt: number;
  readonly causes: Set<Footprint>;
  /** Before the allowance is spent, a step also has the future that it has afterwards. */
  unspent?: Footprint;
}

type Threats = (footprint: Footprint) => boolean;

/** What is learnt of an instant's steps while it is explored. It only grows. */
export class Footprints {
  /** Rises with everything learnt. */
  version = 0;
  private readonly all: Footprint[] = [];
  private readonly byShape = new Map<number, Footprint>();
  /** By actor, each step's future for as long as that actor stands still. */
  private readonly narrowed = new Map<number, readonly Accesses[]>();
  private readonly threats = new Map<Conflicts, Threats>();

  constructor(
    private readonly runtime: Runtime,
    private readonly dependence: Dependence,
  ) {}

  of(offer: Offer, isSpent: boolean): Footprint {
    const shape = this.runtime.shapeOf(offer);
    const key = isSpent ? -1 - shape : shape;
    let footprint = this.byShape.get(key);
    if (!footprint) {
      const own = this.dependence.offering(offer.actor);
      footprint = { index: this.all.length, offer, own, future: own, grewAt: 0, causes: new Set(), unspent: undefined };
      this.all.push(footprint);
      this.byShape.set(key, footprint);
      const other = this.byShape.get(-1 - key);
      if (other) {
        const [unspent, spent] = isSpent ? [other, footprint] : [footprint, other];
        spent.unspent = unspent;
        this.leadsTo(unspent, spent);
      }
    }
    return footprint;
  }

  /** Takes over what was learnt in an instant that began with the timer. `offer` is the timer's in this one. */
  adopt(known: Footprints, offer: Offer): void {
    for (const { offer: step, own, causes } of known.all) {
      const footprint = this.of(step, true);
      this.touches(footprint, own);
      for (const cause of causes) this.leadsTo(this.of(cause.offer, true), footprint);
      if (step.actor === offer.actor) this.leadsTo(this.of(offer, true), footprint);
    }
  }

  touches(footprint: Footprint, accesses: Accesses): void {
    const own = footprint.own | accesses;
    if (own === footprint.own) return;
    footprint.own = own;
    this.version++;
    this.spread(footprint, own);
  }

  leadsTo(cause: Footprint, effect: Footprint): void {
    if (cause === effect || effect.causes.has(cause)) return;
    effect.causes.add(cause);
    this.version++;
    this.spread(cause, effect.future);
  }

  /**
   * Whether a step, or what follows from it, can meet these hazards while the actor stands still. Until `refresh`, it may
   * answer from what was known earlier.
   */
  threatens({ index, own, future }: Footprint, hazards: Accesses, actor: number): boolean {
    if (!(future & hazards)) return false;
    return Boolean(own & hazards || (this.futuresWithout(actor)[index] ?? 0n) & hazards);
  }

  /** As `threatens`. Sets of accesses can be long, so it remembers which footprints were harmless, until they grow. */
  threatsTo(conflicts: Conflicts, actor: number): Threats {
    let threats = this.threats.get(conflicts);
    if (!threats) {
      const harmlessAt: number[] = [];
      threats = (footprint) => {
        const { index, future, grewAt } = footprint;
        while (harmlessAt.length <= index) harmlessAt.push(-1);
        if ((harmlessAt[index] as number) >= grewAt) return false;
        if (future & conflicts.hazards) return this.threatens(footprint, conflicts.hazards, actor);
        harmlessAt[index] = this.version;
        return false;
      };
      this.threats.set(conflicts, threats);
    }
    return threats;
  }

  refresh(): void {
    this.narrowed.clear();
  }

  private spread(start: Footprint, accesses: Accesses): void {
    const pending = [start];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const future = next.future | accesses;
      if (future === next.future) continue;
      next.future = future;
      next.grewAt = this.version;
      for (const cause of next.causes) pending.push(cause);
    }
  }

  /** The actor's later steps can't come before its present one, and nor can a step that would start it. */
  private futuresWithout(actor: number): readonly Accesses[] {
    const known = this.narrowed.get(actor);
    if (known) return known;
    const futures = this.all.map(({ own }) => own);
    const pending = [...this.all];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const isBlocked = next.offer.actor === actor || next.offer.starts === actor;
      for (const cause of next.causes) {
        if (isBlocked && cause !== next.unspent) continue;
        const future = (futures[cause.index] as Accesses) | (futures[next.index] as Accesses);
        if (future === futures[cause.index]) continue;
        futures[cause.index] = future;
        pending.push(cause);
      }
    }
    this.narrowed.set(actor, futures);
    return futures;
  }
}
