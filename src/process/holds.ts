import type { GroupKind } from '../../model/kubernetes/object.js';

/** Keeps news from a program. Without `process` or `kind`, it holds for all. */
export interface Hold {
  readonly process?: string | undefined;
  readonly kind?: GroupKind | undefined;
  /** The server's cache stays at this revision, which shows in the reads that accept any. */
  readonly revision?: number;
}

/** An open watch, which keeps its events while it is held. */
export interface HeldWatch {
  readonly process: string;
  readonly kind: GroupKind;
  /** `skips`: the events are lost, and the program must list again. */
  resume(skips: boolean): void;
}

const covers = (hold: Hold, process: string, kind: GroupKind): boolean =>
  (hold.process ?? process) === process && (hold.kind ?? kind) === kind;

/** The stalled watches and stale caches of one run. */
export class Holds {
  readonly watches = new Set<HeldWatch>();
  private readonly active = new Set<Hold>();

  get isAny(): boolean {
    return this.active.size > 0;
  }

  add(hold: Hold): Hold {
    this.active.add(hold);
    return hold;
  }

  isHeld(process: string, kind: GroupKind): boolean {
    return [...this.active].some((hold) => covers(hold, process, kind));
  }

  staleRevision(process: string, kind: GroupKind): number | undefined {
    return [...this.active].find((hold) => hold.revision !== undefined && covers(hold, process, kind))?.revision;
  }

  /** Says whether it was still there. */
  lift(hold: Hold, skips = false): boolean {
    if (!this.active.delete(hold)) return false;
    for (const { process, kind, resume } of [...this.watches])
      if (covers(hold, process, kind) && !this.isHeld(process, kind)) resume(skips);
    return true;
  }

  /** A program's stalled watches end with it. */
  dropFor(process: string): void {
    for (const hold of this.active) if (hold.process === process) this.active.delete(hold);
  }
}
