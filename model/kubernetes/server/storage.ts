import { type GroupKind, type KubeObject, type ObjectKey, parseKey } from '../object.js';
import { compareText } from '../plain-data.js';

export interface StoredChange {
  readonly revision: number;
  readonly key: ObjectKey;
  readonly before: KubeObject | null;
  readonly after: KubeObject | null;
}

const HISTORY_LENGTH = 1000;

/** etcd and the watch cache in front of it: one revision counter for all kinds, and a history that is compacted. */
export class Storage {
  private readonly kinds = new Map<GroupKind, Map<ObjectKey, KubeObject>>();
  private readonly watchers = new Set<() => void>();
  private history: StoredChange[] = [];
  private frozenAt: number | undefined;
  revision = 1;

  /** The revision that the watch cache has reached. */
  get cached(): number {
    return this.frozenAt ?? this.revision;
  }

  /** The oldest revision that can still be read or watched from. */
  get oldest(): number {
    return this.revision - this.history.length;
  }

  get(key: ObjectKey, revision = this.revision): KubeObject | null {
    const later = this.since(revision).find((change) => change.key === key);
    return later ? later.before : (this.kinds.get(parseKey(key).groupKind)?.get(key) ?? null);
  }

  /** The objects of a kind, in the order of their creation. */
  all(kind?: GroupKind): KubeObject[] {
    const maps = kind ? [this.kinds.get(kind)] : [...this.kinds.values()];
    return maps.flatMap((objects) => [...(objects?.values() ?? [])]);
  }

  /** The objects of a kind as of a revision, sorted by key. */
  list(kind: GroupKind, revision: number): [ObjectKey, KubeObject][] {
    const objects = new Map(this.kinds.get(kind));
    for (const { key, before } of this.since(revision).reverse()) {
      if (!key.startsWith(`${kind}/`)) continue;
      if (before) objects.set(key, before);
      else objects.delete(key);
    }
    return [...objects].sort(([a], [b]) => compareText(a, b));
  }

  commit(key: ObjectKey, after: KubeObject | null): void {
    const { groupKind } = parseKey(key);
    const objects = this.kinds.get(groupKind) ?? new Map<ObjectKey, KubeObject>();
    const change = { revision: ++this.revision, key, before: objects.get(key) ?? null, after };
    this.kinds.set(groupKind, objects);
    if (after) objects.set(key, after);
    else objects.delete(key);
    this.history.push(change);
    if (this.history.length > 2 * HISTORY_LENGTH) this.compact(this.revision - HISTORY_LENGTH);
    if (this.frozenAt === undefined) this.announce();
  }

  /** Replays what the cache has after a revision, then follows it. Returns the function that stops it. */
  watch(after: number, listener: (change: StoredChange) => void): () => void {
    let seen = after;
    // A listener may write, so each call catches up from the history rather than trusting the order of calls.
    const catchUp = (): void => {
      for (let next = this.changeAt(seen + 1); next && this.watchers.has(catchUp); next = this.changeAt(seen + 1)) {
        seen++;
        listener(next);
      }
    };
    this.watchers.add(catchUp);
    catchUp();
    return () => void this.watchers.delete(catchUp);
  }

  compact(upTo = this.revision): void {
    this.history = this.since(Math.min(upTo, this.cached));
  }

  freeze(): void {
    this.frozenAt ??= this.revision;
  }

  thaw(): void {
    this.frozenAt = undefined;
    this.announce();
  }

  private changeAt(revision: number): StoredChange | undefined {
    return revision <= this.cached ? this.history[revision - this.oldest - 1] : undefined;
  }

  private since(revision: number): StoredChange[] {
    return this.history.slice(Math.max(0, revision - this.oldest));
  }

  private announce(): void {
    for (const catchUp of [...this.watchers]) catchUp();
  }
}
