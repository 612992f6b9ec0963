/** A step, up to the values of its counters, with all that it and the steps it can lead to were seen to touch. */
export interface Future {
  readonly reads: Set<number>;
  readonly writes: Set<number>;
  readonly causes: Set<Future>;
}

/** What is learnt of an instant's steps while it is explored. It only grows. */
export class Futures {
  /** Rises with everything learnt. */
  version = 0;
  private readonly byShape = new Map<number, Future>();

  of(shape: number, actor: number): Future {
    let future = this.byShape.get(shape);
    if (!future) {
      future = { reads: new Set([actor]), writes: new Set(), causes: new Set() };
      this.byShape.set(shape, future);
    }
    return future;
  }

  touches(future: Future, access: 'reads' | 'writes', slots: Iterable<number>): void {
    for (const slot of slots) {
      if (future[access].has(slot)) continue;
      this.version++;
      const pending = [future];
      for (let next = pending.pop(); next; next = pending.pop()) {
        if (next[access].has(slot)) continue;
        next[access].add(slot);
        pending.push(...next.causes);
      }
    }
  }

  leadsTo(cause: Future, effect: Future): void {
    if (cause === effect || effect.causes.has(cause)) return;
    effect.causes.add(cause);
    this.touches(cause, 'reads', effect.reads);
    this.touches(cause, 'writes', effect.writes);
  }
}
