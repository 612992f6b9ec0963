import type { Modelled } from '../../../model/custom/needs.js';
import { judgeOf, type Listed, type Party, type Reach, reconcilesOf } from '../../../model/custom/reach.js';
import { objectAddress } from '../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { World } from '../../../model/runtime/definition.js';
import { isFact } from '../../../model/runtime/facts.js';
import { keyReconciledAt } from '../../../model/runtime/worker.js';
import { ModelMistake } from '../../engine/errors.js';
import type { Slots } from '../../engine/state/slots.js';
import type { Attempt } from '../../engine/step/moves.js';
import type { Violation } from '../../engine/violation.js';
import { Influence } from './influence.js';

type Slice = readonly ObjectKey[];

/** What it takes to slice the objects of users' controllers. */
export interface OwnCode {
  readonly reach: Reach;
  readonly modelled: Modelled;
  /** Why these keys must be searched together whatever they read, if they must. */
  tie(keys: readonly ObjectKey[]): string | undefined;
}

/** What can hold up the timeline, or stop a process, affects every object. */
const EVERYONE: Party = 'everyone';

/**
 * Components through which no reconcile affects another. Any component that is not named here ties those that write it
 * to those that read it, so a new one is safe.
 */
const PASSED_OVER = new RegExp(
  `^(${[
    // Each holds a copy of one object, or is one key's own. `Reach` has who reads a copy and whom its events queue.
    'informer|queue|worker|watch-cache|fault slowCall',
    // They only rule out orders. Each slice has the whole budget of faults.
    'watch-order|faults',
    // model/runtime/neighbours.ts stands in for what others do to these.
    'process|fault stall',
    // Moments are only compared, so it makes no difference who takes those in between.
    'clock latest',
    // No reconcile writes these, or only a property reads them.
    'slice|step|timeline|obligation',
  ].join('|')})( |$)`,
);

/** Their steps write no object, and treat each key by itself. */
const PROCESS_STEPS = /^(informer|faults?|process|resync|lease|pause|obligation) /;

/** In the words of a plan, by a party's first word. */
const TIES: Readonly<Record<string, (name: string) => string>> = {
  service: (name) => `they share the service ${name}`,
  memory: (name) => `they share the memory of ${name.split(' ')[0]}`,
  pause: () => 'a pause stops all that their leader does',
  age: () => 'the ages of their times depend on each other',
  second: () => 'their times of creation depend on each other',
  [EVERYONE]: () => 'a wait or a Deployment ties them together',
  reconcile: (key) => `all of them can affect ${displayKey(key)}`,
  mappers: (key) => `what an event of ${displayKey(key)} queues depends on all of them`,
  judge: (name) => `the property ${name.split(' ')[0]} is about all of them`,
};

/** Slices for users' controllers, which can reach anything. docs/slices.md says why they are sound. */
export class OwnSlices {
  /** Those of objects, and those that were only queued. */
  readonly keys = new Set<ObjectKey>();
  private readonly influence = new Influence();
  private readonly versions = new Map<ObjectKey, Set<KubeObject>>();
  private readonly written = new Set<Party>();
  private readonly prefixes = new Set<string>();
  private readonly lists: Listed[] = [];
  private linksLearnt = 0;

  constructor(
    private readonly world: World,
    private readonly slots: Slots,
    readonly code: OwnCode,
  ) {
    for (const { deployment } of world.processes)
      if (deployment) this.influence.link(EVERYONE, objectAddress(deployment));
  }

  /** Grows with all that is learnt. */
  get knowledge(): number {
    return this.influence.size;
  }

  /** Says why all must be searched together from now on, if they must. */
  learn(attempts: Iterable<Attempt>): string | undefined {
    const { links, lists, woken } = this.code.reach;
    for (const list of lists.slice(this.lists.length)) {
      this.lists.push(list);
      for (const [key, versions] of this.versions) for (const version of versions) this.match(list, key, version);
    }
    for (const attempt of attempts) this.learnFrom(attempt);
    for (const [party, source] of links.slice(this.linksLearnt)) this.influence.link(party, source);
    this.linksLearnt = links.length;
    for (const key of woken) this.addKey(key);
    const because = this.tie();
    this.influence.gather();
    return because ?? this.tie();
  }

  sliceOf(key: ObjectKey): Slice {
    return this.influence.keysBehind(reconcilesOf(key));
  }

  /** Whether the slice has all that bears on it. If not, what it shows means nothing, and another slice is the judge. */
  canJudge(slice: Slice, { property, subject }: Violation): boolean {
    const judge = judgeOf(property.name, subject);
    const party = this.influence.has(judge) ? judge : objectAddress(subject);
    return this.influence.keysBehind(party).every((key) => slice.includes(key));
  }

  /** The informers that the slice reads, and that a reconcile outside it can start. */
  informersAround(slice: Slice): string[] {
    const isWithin = (key: ObjectKey): boolean => slice.includes(key);
    return [...this.code.reach.informers]
      .flatMap(([name, [...keys]]) => (keys.some(isWithin) && !keys.every(isWithin) ? name : []))
      .sort();
  }

  /** Why there is nothing to be gained by slices, or they would not be sound. */
  private tie(): string | undefined {
    const { influence, keys } = this;
    if (keys.size < 2) return 'your controllers reconcile no more than one';
    const given = this.code.tie([...keys]);
    if (given) return given;
    const tying = influence.parties.filter((party) => influence.keysBehind(party).length === keys.size).sort();
    for (const [family, describe] of Object.entries(TIES)) {
      const party = tying.find((each) => each.split(' ', 1)[0] === family);
      if (party) return describe(party.slice(family.length + 1));
    }
    return undefined;
  }

  private addKey(key: ObjectKey): void {
    if (this.keys.has(key)) return;
    this.keys.add(key);
    this.influence.link(reconcilesOf(key), EVERYONE);
    this.influence.link(reconcilesOf(key), objectAddress(key));
    // No informer has an object that is left out of a slice.
    this.influence.link(objectAddress(key), reconcilesOf(key));
  }

  private learnFrom(attempt: Attempt): void {
    const { reads, aside, moves } = attempt;
    const facts = moves.flatMap((move) => move.facts);
    for (const fact of facts) if (isFact(fact, 'write') && fact.after) this.addVersion(fact.object, fact.after);
    // A property can be about a request that fails, so that counts as a write.
    const touched = facts.flatMap((fact) =>
      isFact(fact, 'request') || isFact(fact, 'lookup') ? objectAddress(fact.object) : [],
    );
    const party = this.partyOf(attempt, touched.length > 0);
    if (party === undefined) return;
    for (const slot of reads) if (!aside?.has(slot)) this.read(party, slot);
    for (const { writes } of moves) for (const slot of writes.keys()) touched.push(this.addressOf(slot));
    for (const address of touched) this.write(party, address);
  }

  /** Undefined for a step that carries nothing from one object to another. */
  private partyOf({ offer }: Attempt, hasRequests: boolean): Party | undefined {
    const address = offer.actor < 0 ? '' : this.addressOf(offer.actor);
    if (!address || PROCESS_STEPS.test(address)) return undefined;
    const key = keyReconciledAt(address);
    if (key) return reconcilesOf(key);
    if (!address.startsWith('step ')) return address;
    if (offer.label.endsWith('waitFor')) return EVERYONE;
    // Each manifest of a step is applied by itself.
    return hasRequests ? `${address} ${offer.label}` : undefined;
  }

  private read(party: Party, slot: number): void {
    const prefix = slot < 0 ? this.slots.prefixOf(slot) : undefined;
    const address = prefix ?? this.addressOf(slot);
    if (!address || PASSED_OVER.test(address)) return;
    this.influence.link(party, prefix === undefined ? address : `all ${prefix}`);
    if (prefix === undefined || this.prefixes.has(prefix)) return;
    this.prefixes.add(prefix);
    for (const each of this.written) if (each.startsWith(prefix)) this.influence.link(`all ${prefix}`, each);
  }

  private write(party: Party, address: string): void {
    if (!address || PASSED_OVER.test(address)) return;
    this.influence.link(address, party);
    if (this.written.has(address)) return;
    this.written.add(address);
    for (const prefix of this.prefixes) if (address.startsWith(prefix)) this.influence.link(`all ${prefix}`, address);
  }

  private addVersion(key: ObjectKey, version: KubeObject): void {
    const versions = this.versions.get(key) ?? new Set();
    if (versions.has(version)) return;
    this.versions.set(key, versions.add(version));
    if (this.world.reconciledKinds.includes(parseKey(key).groupKind)) this.addKey(key);
    for (const list of this.lists) this.match(list, key, version);
  }

  private match({ by, kind, matches }: Listed, key: ObjectKey, version: KubeObject): void {
    if (!key.startsWith(`${kind}/`)) return;
    try {
      if (!matches(version)) return;
    } catch (error) {
      // An index that fails on this version would fail the list, if a cache ever held it.
      if (!(error instanceof ModelMistake)) throw error;
    }
    this.influence.link(by, objectAddress(key));
  }

  /** Of a component, or of the owner of a timer or a projection. A mark has none. */
  private addressOf(index: number): string {
    const slot = index < 0 ? this.slots.ownerOf(index) : this.slots.at(index);
    return slot?.kind === 'timer' ? slot.owner.address : slot?.kind === 'component' ? slot.address : '';
  }
}
