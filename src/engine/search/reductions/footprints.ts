/** A step, up to the values of its counters, with all that it and the steps it can lead to were seen to touch. */
export interface Footprint {
  readonly reads: Set<number>;
  readonly writes: Set<number>;
  readonly causes: Set<Footprint>;
}

/** What is learnt of an instant's steps while it is explored. It only grows. */
export class Footprints {
  /** Rises with everything learnt. */
  version = 0;
  private readonly byShape = new Map<number, Footprint>();

  of(shape: number, actor: number): Footprint {
    let footprint = this.byShape.get(shape);
    if (!footprint) {
      footprint = { reads: new Set([actor]), writes: new Set(), causes: new Set() };
      this.byShape.set(shape, footprint);
    }
    return footprint;
  }

  touches(footprint: Footprint, access: 'reads' | 'writes', slots: Iterable<number>): void {
    for (const slot of slots) {
      if (footprint[access].has(slot)) continue;
      this.version++;
      const pending = [footprint];
      for (let next = pending.pop(); next; next = pending.pop()) {
        if (next[access].has(slot)) continue;
        next[access].add(slot);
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
