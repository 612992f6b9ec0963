import { objectAddress } from '../kubernetes/cluster/stored-object.js';
import type { GroupKind, KubeObject, ObjectKey } from '../kubernetes/object.js';
import { type FieldValues, type Selection, select } from './selection.js';

/** What can affect, or be affected: a component by its address, or one of the three below. */
export type Party = string;

export const reconcilesOf = (key: ObjectKey): Party => `reconcile ${key}`;
/** The mappers that are given the object's events. */
export const mappersOf = (key: ObjectKey): Party => `mappers ${key}`;
export const judgeOf = (property: string, subject: string): Party => `judge ${property} ${subject}`;

export interface Listed {
  readonly by: Party;
  readonly kind: GroupKind;
  matches(object: KubeObject): boolean;
}

const COUNTER_OR_TIME = /\d{10}|\d{4}-\d\d-\d\d/;

/** A search renumbers uids and times, so a term with one could match a version that was seen under another number. */
function withoutCounters({ namespace, labels, fields = {} }: Selection): Selection {
  const isSteady = (term: unknown): boolean => !COUNTER_OR_TIME.test(JSON.stringify(term));
  return {
    namespace,
    labels: labels.filter(isSteady),
    fields: Object.fromEntries(Object.entries(fields).filter(isSteady)),
  };
}

/** What users' code has been seen to reach, where the components that a step reads don't tell it. */
export class Reach {
  /** Each pair is a party and one that can affect it. */
  readonly links: (readonly [Party, Party])[] = [];
  readonly lists: Listed[] = [];
  /** The keys that events have queued. Some have no object. */
  readonly woken = new Set<ObjectKey>();
  /** By a process and a kind that it does not watch, the keys whose reconciles read that kind from the cache. */
  readonly informers = new Map<string, Set<ObjectKey>>();
  private readonly noted = new Set<string>();

  link(party: Party, source: Party): void {
    if (this.isNew(`${party}\n${source}`)) this.links.push([party, source]);
  }

  read(by: Party, key: ObjectKey): void {
    this.link(by, objectAddress(key));
  }

  /** A list depends on each object that matches in any version, whether or not it exists now. */
  list(by: Party, kind: GroupKind, given: Selection, valuesOf: FieldValues, source = ''): void {
    if (!this.isNew(`${by}\n${kind}\n${source}\n${JSON.stringify(given)}`)) return;
    const selection = withoutCounters(given);
    this.lists.push({ by, kind, matches: (object) => select([object], selection, valuesOf).length > 0 });
  }

  wake(key: ObjectKey, source: Party): void {
    this.woken.add(key);
    this.link(reconcilesOf(key), source);
  }

  needInformer(process: string, kind: GroupKind, by: ObjectKey): void {
    const name = `${process} ${kind}`;
    this.informers.set(name, (this.informers.get(name) ?? new Set<ObjectKey>()).add(by));
  }

  private isNew(note: string): boolean {
    return this.noted.size < this.noted.add(note).size;
  }
}
