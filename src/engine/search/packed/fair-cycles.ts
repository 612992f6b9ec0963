import type { Budget } from '../../budget.js';
import { cyclicComponentsFrom, type Integers } from '../components.js';
import { tour, weakFairness } from '../graph.js';
import type { PackedStates } from './packed-states.js';
import type { StateIndex } from './state-table.js';

interface FairEdge {
  readonly to: number;
  readonly actor: number;
  readonly label: string;
}

/** A livelock: the state in which it starts, and the labels of one lap. */
export interface FairCycle {
  readonly entry: number;
  lap(): string[];
}

/** Finds livelocks among the states that have been expanded. The steps that must be taken are worked out again. */
export class FairCycles {
  private readonly index: StateIndex;
  private readonly successor: Int32Array;

  constructor(
    private readonly states: PackedStates,
    expanded: number,
    private readonly budget: Budget,
  ) {
    this.index = states.table.indexed(expanded);
    this.successor = new Int32Array(states.layout.words);
  }

  /** A fair cycle through one of the states, which are in ascending order. With `throughout`, it has no others. */
  through(wanted: Int32Array, throughout: boolean): FairCycle | undefined {
    const isWanted = new Uint8Array(this.states.table.size);
    for (const node of wanted) isWanted[node] = 1;
    const expand = (node: number, successors: Integers): void => {
      this.budget.tick();
      this.eachStep(node, (_, to) => {
        if (to >= 0 && (!throughout || isWanted[to])) successors.push(to);
      });
    };
    const isMember = new Uint8Array(isWanted.length);
    for (const members of cyclicComponentsFrom(wanted, expand)) {
      const entry = members.reduce((first, node) => (isWanted[node] && node < first ? node : first), isWanted.length);
      if (entry === isWanted.length) continue;
      for (const node of members) isMember[node] = 1;
      if (this.isFair(members, isMember)) return { entry, lap: () => this.lapFrom(entry, isMember) };
      for (const node of members) isMember[node] = 0;
    }
    return undefined;
  }

  /** Whether each component takes a step among these states, or has none to take in one of them. */
  private isFair(members: Int32Array, isMember: Uint8Array): boolean {
    const starved = new Set(this.states.slots.keys());
    const waits = new Uint8Array(starved.size);
    for (const node of members) {
      waits.fill(0);
      this.eachStep(node, (actor, to) => {
        waits[actor] = 1;
        if (to >= 0 && isMember[to]) starved.delete(actor);
      });
      for (const actor of starved) if (!waits[actor]) starved.delete(actor);
      if (starved.size === 0) return true;
    }
    return false;
  }

  private lapFrom(entry: number, isMember: Uint8Array): string[] {
    const { states } = this;
    const actors = [...states.slots.keys()];
    const edgesOf = (node: number): FairEdge[] => {
      states.load(node);
      return actors.flatMap((actor) =>
        states.movesOf(actor).flatMap(({ move, change }) => {
          const to = change.some(Boolean) ? this.after(change, 0) : node;
          return !move.optional && to >= 0 && isMember[to] ? [{ to, actor, label: move.label }] : [];
        }),
      );
    };
    const isObliged = (node: number, actor: number): boolean => {
      states.load(node);
      return states.forest.hasFair(states.leafOf(actor));
    };
    const wants = weakFairness<number, FairEdge>(actors, ({ actor }) => actor, isObliged);
    return tour(entry, edgesOf, wants).map(({ label }) => label);
  }

  /** The steps that must be taken. One that leads beyond the expanded states gets -1. */
  private eachStep(node: number, visit: (actor: number, to: number) => void): void {
    const { states } = this;
    const { forest, layout } = states;
    states.load(node);
    for (let actor = 0; actor < states.slots.length; actor++) {
      const leaf = states.leafOf(actor);
      if (forest.staysFairly(leaf)) visit(actor, node);
      for (let step = 0, at = forest.changesAt(leaf); step < forest.fairChanges(leaf); step++, at += layout.words)
        visit(actor, this.after(forest.data, at));
    }
  }

  private after(changes: Int32Array, at: number): number {
    const { successor } = this;
    const { state } = this.states;
    for (let word = 0; word < state.length; word++)
      successor[word] = (state[word] as number) ^ (changes[at + word] as number);
    return this.index(successor);
  }
}
