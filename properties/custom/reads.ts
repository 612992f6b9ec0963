import type { GroupKind, ObjectKey } from '../../model/kubernetes/object.js';

/** What users' properties have been seen to read, so that a slice can hold it. */
export class PropertyReads {
  /** By the object that is judged, or by an empty key for what every slice must hold. */
  readonly objects = new Map<ObjectKey, Set<ObjectKey>>();
  /** The kinds that were listed, likewise. */
  readonly kinds = new Map<ObjectKey, Set<GroupKind>>();

  note(what: 'objects' | 'kinds', by: ObjectKey, read: string): void {
    this[what].set(by, (this[what].get(by) ?? new Set()).add(read));
  }
}
