import { type Attempt, attempt, type Move, memoised, type Offer, patchFor } from '../../step/moves.js';
import type { Runtime } from '../../step/runtime.js';
import { inDefaultOrder } from '../../step/space.js';
import { CALL_PRIORITY } from '../../system.js';

type Read = (slot: number) => number;

/** Several moves taken as one. */
interface FusedMove extends Move {
  readonly parts: readonly Move[];
}

export const movesIn = (move: Move): readonly Move[] => ('parts' in move ? (move as FusedMove).parts : [move]);

/** A longer chain is cut, so that one which never ends shows as a cycle. */
const MAX_PARTS = 500;

/** Picks further steps that follow at once on the step that makes them possible. */
export type Hurries = (offer: Offer) => boolean;

const NONE: Hurries = () => false;
const memos = new WeakMap<Hurries, WeakMap<Offer, Offer['memo']>>();

/**
 * A step together with what it sets off at once: each call and cache update that follows, in the default order.
 * Nothing else can come in between, so this leaves out orders, and only a verdict that says so may rest on it.
 */
export function attemptFused(runtime: Runtime, offer: Offer, read: Read, hurries = NONE): Attempt {
  const byOffer = memos.get(hurries) ?? new WeakMap<Offer, Offer['memo']>();
  const memo = byOffer.get(offer) ?? new Map();
  memos.set(hurries, byOffer.set(offer, memo));
  return memoised(memo, read, () => {
    const first = attempt(offer, runtime.slots, read);
    const reads = new Set(first.reads);
    const moves = first.moves.map((head) => runOn(runtime, head, read, reads, hurries));
    return { offer, reads: [...reads], moves };
  });
}

function runOn(runtime: Runtime, head: Move, readStart: Read, reads: Set<number>, hurries: Hurries): FusedMove {
  const { slots } = runtime;
  const parts: Move[] = [];
  const writes = new Map<number, number>();
  const read: Read = (slot) => (slot < 0 ? slots.readDerived(slot, read) : (writes.get(slot) ?? readStart(slot)));
  const actor = slots.at(head.offer.actor);
  // A timer only wakes its owner, whose step comes with it.
  const owner = actor.kind === 'timer' ? actor.owner.index : undefined;
  const follows = (offer: Offer): boolean =>
    offer.role !== 'optional' &&
    (offer.priority <= CALL_PRIORITY || (offer.actor === owner && parts.length === 1) || hurries(offer));
  for (let next: Move | undefined = head; next && parts.length < MAX_PARTS; ) {
    parts.push(next);
    for (const [slot, value] of next.writes) writes.set(slot, value);
    next = undefined;
    const offers = [...writes].flatMap(([slot, value]) => runtime.offers(slot, value)).filter(follows);
    for (const offer of offers.sort(inDefaultOrder)) {
      const tried = attempt(offer, slots, read);
      for (const slot of tried.reads) reads.add(slot);
      next = tried.moves.find(({ optional }) => !optional);
      if (next) break;
    }
  }
  for (const slot of [...writes.keys()]) reads.add(slot);
  const changed = (slot: number): boolean => read(slot) !== readStart(slot);
  const net = new Map([...writes].filter(([slot]) => changed(slot)));
  const marks = parts.flatMap((part) => part.marks);
  return {
    ...head,
    parts,
    marks,
    facts: parts.flatMap(({ facts }) => facts),
    writes: net,
    patch: patchFor(net, marks),
    touched: [...new Set(parts.flatMap(({ touched }) => touched))].filter(changed),
    families: [...new Set(parts.flatMap(({ families }) => families))],
    restarts: parts.flatMap(({ restarts }) => restarts),
    stops: parts.flatMap(({ stops }) => stops),
  };
}
