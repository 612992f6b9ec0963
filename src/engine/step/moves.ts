import { familyOf, restartsInStep } from '../counters.js';
import { LimitReached } from '../errors.js';
import type { LocalState } from '../state/machine-table.js';
import { Memo, type Read } from '../state/memo.js';
import type { Mark, Slots } from '../state/slots.js';
import { type Patch, patchOf } from '../state/vectors.js';
import type { Fact, Step } from '../system.js';
import { REFUSED, RunningTransaction } from './transaction.js';

/** One outcome of a step. It holds in every state that agrees on the slots that the step read. */
export interface Move {
  readonly label: string;
  readonly offer: Offer;
  readonly optional: boolean;
  /** In a confirmed run: the default order has another step first. */
  readonly isOutOfTurn?: boolean;
  /** The slots that it changes, and their new values. */
  readonly writes: ReadonlyMap<number, number>;
  /** Those slots, and the projections that change with them. */
  readonly touched: readonly number[];
  readonly patch: Patch;
  readonly facts: readonly Fact[];
  readonly marks: readonly Mark[];
  /** The counter families that may have gaps afterwards. */
  readonly families: readonly number[];
  /** The counter families that it starts again. */
  readonly restarts: readonly number[];
  /** The timers that it fires or cancels, even if it then arms them again. */
  readonly stops: readonly number[];
}

/** A step as tried in some state: what it read, and its outcomes. It has none if it was refused. */
export interface Attempt {
  readonly offer: Offer;
  readonly reads: readonly number[];
  /** Those of the reads that it made only aside. */
  readonly aside?: ReadonlySet<number>;
  readonly moves: readonly Move[];
  /** It may have optional outcomes besides these. */
  readonly isPartial?: boolean;
  /** How it used each channel. Without it, it used them whole. */
  readonly uses?: ReadonlyMap<number, number>;
}

export interface Offer extends Pick<Step, 'isDelivery' | 'wipes'> {
  /** The component or timer that takes the step. */
  readonly actor: number;
  readonly label: string;
  readonly role: Step['role'];
  readonly priority: number;
  readonly run: (tx: RunningTransaction) => void;
  /** The component that it starts. */
  readonly starts?: number;
  memo?: Memo<Attempt>;
  /** The local state that offers it, if a component does. */
  readonly local?: LocalState;
  /** The monitors don't look at its end. */
  readonly isUnmonitored?: boolean;
  /** Of the step with all its optional outcomes. */
  fullMemo?: Memo<Attempt>;
  shape?: number;
}

/** Picks the steps that nothing from outside happens to. */
export type Sparing = (offer: Offer) => boolean;

/** Choices multiply, and no other limit is looked at within a step. */
const MAX_OUTCOMES = 10_000;

/** Unless `isFull`, it may leave out the optional outcomes of a step that has others. */
export function attempt(offer: Offer, slots: Slots, read: (slot: number) => number, isFull = true): Attempt {
  const wantsAll = offer.role === 'optional' || (isFull && !isSpent(slots, read));
  if (!wantsAll) {
    offer.memo ??= new Memo();
    const usual = recall(offer.memo, offer, slots, read, false);
    // A label counts the choices that its step made, so one that names a choice must come from the full step.
    if (!usual.isPartial || usual.moves.every(({ label }) => label === offer.label)) return usual;
  }
  offer.fullMemo ??= new Memo();
  return recall(offer.fullMemo, offer, slots, read, true);
}

function recall(memo: Memo<Attempt>, offer: Offer, slots: Slots, read: Read, isFull: boolean): Attempt {
  const run = (): Attempt => execute(offer, slots, read, isFull);
  return slots.plain ? run() : memo.recall(read, run);
}

/** Whether a crash leaves nothing of what is in this slot. */
export function isWipedBy(slots: Slots, wipes: Offer['wipes'], index: number): boolean {
  const slot = slots.at(index);
  return slot.kind === 'mark' || wipes?.((slot.kind === 'timer' ? slot.owner : slot).address) === true;
}

/** Whether the system's allowance of optional steps is used up. */
export function isSpent(slots: Slots, read: (slot: number) => number): boolean {
  const { allowance } = slots;
  return (
    allowance !== undefined && (slots.system.allowance?.isSpent(slots.local(allowance, read(allowance.index))) ?? false)
  );
}

/** The writes, and the marks that a loop could repeat. */
export function patchFor(writes: ReadonlyMap<number, number>, marks: readonly Mark[]): Patch {
  const remembered = marks.filter((mark) => mark.property.mode === 'eventually-always');
  if (remembered.length === 0) return patchOf(writes);
  return patchOf([...writes, ...remembered.map((mark) => [mark.index, 1] as const)]);
}

/** Runs the step once for each sequence of choices. */
function execute(offer: Offer, slots: Slots, readState: (slot: number) => number, isFull: boolean): Attempt {
  const reads = new Set<number>();
  let aside: Set<number> | undefined;
  let tx: RunningTransaction;
  const read = (slot: number): number => {
    if (!tx.isAside) aside?.delete(slot);
    else if (!reads.has(slot)) aside = (aside ?? new Set<number>()).add(slot);
    reads.add(slot);
    return readState(slot);
  };
  const moves: Move[] = [];
  const uses = new Map<number, number>();
  let isPartial = false;
  for (let plan: number[] | undefined = [], count = 0; plan; count++) {
    if (count === MAX_OUTCOMES) {
      throw new LimitReached('growth', `the step '${offer.label}' can go more than ${MAX_OUTCOMES} ways`);
    }
    tx = new RunningTransaction(slots, read, readState, plan, isFull, uses);
    restartsInStep.length = 0;
    try {
      offer.run(tx);
      const { monitors } = slots.system;
      if (monitors && !offer.isUnmonitored) for (const monitor of monitors) monitor(tx, tx);
      moves.push(moveOf(offer, tx, slots, read));
    } catch (error) {
      if (error !== REFUSED) throw error;
    }
    isPartial ||= tx.hasSkipped;
    plan = nextPlan(tx.choices);
  }
  return { offer, reads: [...reads], aside, moves, isPartial, uses: uses.size > 0 ? uses : undefined };
}

function nextPlan(choices: RunningTransaction['choices']): number[] | undefined {
  const last = choices.findLastIndex(({ taken, options }) => taken + 1 < options.length);
  if (last < 0) return undefined;
  return choices.slice(0, last + 1).map(({ taken }, index) => (index === last ? taken + 1 : taken));
}

function addFamiliesLost(before: readonly number[], after: readonly number[], families: Set<number>): void {
  for (let index = 0; index < before.length; index++) {
    const counter = before[index] as number;
    if (!after.includes(counter)) families.add(familyOf(counter));
  }
}

function marksOf(facts: readonly Fact[], slots: Slots): Mark[] {
  const marks: Mark[] = [];
  if (facts.length === 0) return marks;
  for (const property of slots.system.properties) {
    if (!property.judgeFact) continue;
    for (let index = 0; index < facts.length; index++) {
      const judgements = property.judgeFact(facts[index] as Fact);
      if (judgements.length > 0) marks.push(...judgements.map((judgement) => slots.mark(property, judgement)));
    }
  }
  return marks;
}

function labelOf({ label }: Offer, choices: RunningTransaction['choices']): string {
  const chosen = choices.flatMap(({ taken, options }, index) => (taken > 0 ? [`${index}:${options[taken]}`] : []));
  return chosen.length > 0 ? `${label} (${chosen.join(', ')})` : label;
}

function moveOf(offer: Offer, tx: RunningTransaction, slots: Slots, read: (slot: number) => number): Move {
  const writes = new Map<number, number>();
  const families = new Set<number>();
  const projections: number[] = [];
  tx.writes.forEach((value, index) => {
    const old = read(index);
    if (old === value) return;
    writes.set(index, value);
    const slot = slots.at(index);
    if (slot.kind !== 'component') return;
    if (!slots.plain) {
      slot.projections.forEach((projection) => {
        if (slots.projectionValue(projection, old) !== slots.projectionValue(projection, value))
          projections.push(projection.index);
      });
    }
    addFamiliesLost(slots.counters(old), slots.counters(value), families);
    addFamiliesLost(slots.counters(value), slots.counters(old), families);
  });
  const marks = marksOf(tx.facts, slots);
  return {
    label: labelOf(offer, tx.choices),
    offer,
    optional: tx.optional || offer.role === 'optional',
    writes,
    touched: [...writes.keys(), ...projections],
    patch: patchFor(writes, marks),
    facts: tx.facts,
    marks,
    families: [...families],
    restarts: [...restartsInStep],
    stops: tx.stops,
  };
}
