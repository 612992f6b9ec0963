import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';

/** An object from one write to the next. It has no `object` once it is gone. */
export interface Version {
  readonly at: number;
  readonly object?: KubeObject;
}

/** Every version of a timeline's objects, under the names that the scenario gives them. */
export class History {
  readonly versions = new Map<ObjectKey, Version[]>();

  add(at: number, object: KubeObject, isGone: boolean): void {
    const versions = this.versions.get(keyOf(object)) ?? [];
    versions.push({ at, object: isGone ? undefined : object });
    this.versions.set(keyOf(object), versions);
  }

  objectAt(key: ObjectKey, time = Number.POSITIVE_INFINITY): KubeObject | undefined {
    return this.versions.get(key)?.findLast(({ at }) => at <= time)?.object;
  }

  objectsAt(time = Number.POSITIVE_INFINITY): KubeObject[] {
    return [...this.versions.keys()].flatMap((key) => this.objectAt(key, time) ?? []);
  }
}
