import type { KindNames } from '../../model/custom/kind-names.js';
import { judgeOf, type Reach } from '../../model/custom/reach.js';
import { byPath, type Selection } from '../../model/custom/selection.js';
import type { GroupKind, ObjectKey } from '../../model/kubernetes/object.js';
import type { Address } from '../../src/engine/system.js';
import type { Property } from './property.js';

/** The subject of a condition on the whole cluster. */
export const CLUSTER = 'cluster';

/** A key without its kind. */
export const nameIn = (key: ObjectKey): string => key.slice(key.indexOf('/'));

/** What users' properties have been seen to read, so that a slice of Flux's objects can hold it. */
export class PropertyReads {
  /** By the object that is judged, or by an empty key for what every slice must hold. */
  readonly objects = new Map<ObjectKey, Set<ObjectKey>>();
  /** The kinds that were listed, likewise. */
  readonly kinds = new Map<ObjectKey, Set<GroupKind>>();

  note(what: 'objects' | 'kinds', by: ObjectKey, read: string): void {
    this[what].set(by, (this[what].get(by) ?? new Set()).add(read));
  }
}

/** Notes what a condition reads while it is asked about one subject. */
export interface Reader {
  gets(key: ObjectKey): void;
  lists(kind: GroupKind, selection: Selection): void;
  peeks(at: Address): void;
}

/** The readers of one property. */
export class Readers {
  /** Whether what it says of one object has no bearing on another, which can then be left to another slice. */
  readonly isSeparable: boolean;
  private readonly reach: Reach | undefined;
  /** The kinds that the conditions of a `leadsTo` are over. */
  private readonly paired: readonly GroupKind[];

  constructor(
    private readonly property: Property,
    kinds: KindNames,
    private readonly reads: PropertyReads,
    reach?: Reach,
  ) {
    const { form, condition, consequence } = property;
    const conditions = form === 'leads-to' ? [condition, consequence] : [];
    this.paired = conditions.flatMap((each) => (typeof each === 'object' ? kinds.groupKind(each.kind) : []));
    this.isSeparable = form !== 'leads-to' || (reach !== undefined && this.paired.length === 2);
    // Objects are sliced only once every `sometimes` has happened.
    this.reach = form === 'sometimes' ? undefined : reach;
  }

  /** `judge` is the object in whose slice it is asked. */
  of(subject: ObjectKey, judge: ObjectKey = ''): Reader {
    const { property, reads, reach, paired, isSeparable } = this;
    let party = judgeOf(property.name, subject);
    const by = isSeparable ? judge : '';
    if (property.form === 'leads-to') {
      // An obligation is met by an object of the same name or, if either side is about the cluster, by any.
      const shared = judgeOf(property.name, isSeparable ? nameIn(subject) : CLUSTER);
      reach?.link(party, shared);
      party = shared;
      for (const kind of paired) {
        if (isSeparable) reach?.read(party, kind + nameIn(subject));
        else reach?.list(party, kind, { labels: [] }, byPath);
      }
    }
    return {
      gets: (key) => {
        reads.note('objects', by, key);
        reach?.read(party, key);
      },
      lists: (kind, selection) => {
        reads.note('kinds', by, kind);
        reach?.list(party, kind, selection, byPath);
      },
      peeks: (at) => reach?.link(party, at),
    };
  }
}
