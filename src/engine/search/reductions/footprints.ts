/** A step, up to the values of its counters, with all that it and the steps it can lead to were seen to touch. */
export interface Footprint {
  readonly reads: Set<number>;
  readonly writes: Set<number>;
  readonly causes: Set<Footprint>;
  /** The version in which it last grew. */
  grewAt: number;
}

/** What is learnt of an instant's steps while it is explored. It only grows. */
export class Footprints {
  /** Rises with everything learnt. */
  version = 0;
  private readonly byShape = new Map<number, Footprint>();

  /** No step depends on another through the slot `ignored`. */
  constructor(private readonly ignored: number | undefined) {}

  /** Once the allowance is spent, a step's future has no faults in it. Before that it has both futures. */
  of(shape: number, actor: number, isSpent: boolean): Footprint {
    const key = isSpent ? -1 - shape : shape;
    let footprint = this.byShape.get(key);
    if (!footprint) {
      footprint = { reads: new Set([actor]), writes: new Set(), causes: new Set(), grewAt: 0 };
      this.byShape.set(key, footprint);
      const other = this.byShape.get(-1 - key);
      if (other && isSpent) this.leadsTo(other, footprint);
      else if (other) this.leadsTo(footprint, other);
    }
    return footprint;
  }

  touches(footprint: Footprint, access: 'reads' | 'writes', slots: Iterable<number>): void {
    for (const slot of slots) {
      if (slot === this.ignored || footprint[access].has(slot)) continue;
      this.version++;
      const pending = [footprint];
      for (let next = pending.pop(); next; next = pending.pop()) {
        if (next[access].has(slot)) continue;
        next[access].add(slot);
        next.grewAt = this.version;
        pending.push(...next.causes);
      }
    }
  }

  leadsTo(cause: Footprint, effect: Footprint): void {
    if (cause === effect || effect.causes.has(cause)) return;
    effect.causes.add(cause);
    this.touches(cause, 'reads', effect.reads);
    this.touches(cause, 'writes', effect.writes);
  }
}
