import { type Party, reconcilesOf } from '../../../model/custom/reach.js';
import type { ObjectKey } from '../../../model/kubernetes/object.js';

const RECONCILES = reconcilesOf('');

/** Who can affect whom. It only grows. */
export class Influence {
  /** How many links there are. */
  size = 0;
  private readonly sources = new Map<Party, Set<Party>>();
  private readonly upstream = new Map<Party, readonly ObjectKey[]>();

  get parties(): Party[] {
    return [...this.sources.keys()];
  }

  has(party: Party): boolean {
    return this.sources.has(party);
  }

  link(party: Party, source: Party): void {
    const sources = this.sources.get(party) ?? new Set();
    if (sources.has(source)) return;
    this.sources.set(party, sources.add(source));
    this.size++;
    this.upstream.clear();
  }

  /** The keys whose reconciles can affect it, through any number of others. Sorted. */
  keysBehind(start: Party): readonly ObjectKey[] {
    const known = this.upstream.get(start);
    if (known) return known;
    const parties = new Set([start]);
    for (const party of parties) for (const source of this.sources.get(party) ?? []) parties.add(source);
    const keys = [...parties].flatMap((party) => (party.startsWith(RECONCILES) ? party.slice(RECONCILES.length) : []));
    this.upstream.set(start, keys.sort());
    return keys;
  }

  /**
   * Sees to it that some key's slice has all that is behind each party. Only there does it act as in the whole: the
   * garbage collector, for one, deletes an object of two owners only in a slice that has both.
   */
  gather(): void {
    for (const party of this.parties) {
      const keys = this.keysBehind(party);
      // What is behind one of them is behind the party too, so it is enough to count.
      if (keys.some((key) => this.keysBehind(reconcilesOf(key)).length === keys.length)) continue;
      for (const key of keys) this.link(reconcilesOf(key), party);
    }
  }
}
