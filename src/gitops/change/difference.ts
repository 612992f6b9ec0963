import { createdBy, referencedBy } from '../../../model/flux/kinds.js';
import { keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import { type Json, jsonEqual } from '../../engine/json.js';
import { filesReadFor, type Survey } from '../assume/survey.js';
import { type Applied, type BuildOutcome, gapsOf } from '../build/walk.js';
import type { ChangedFiles } from './changed-files.js';

type ByKey = ReadonlyMap<ObjectKey, readonly Applied[]>;

/** A gap or a build error without its line numbers, which any edit above it shifts. */
export const withoutLines = (text: string): string => text.replace(/(?<=\.\w+):\d+/g, '');

/** How the objects of two commits differ. */
export class Difference {
  readonly before: ByKey;
  readonly after: ByKey;
  readonly created: readonly ObjectKey[];
  /** Their manifest is another, or their owner is. */
  readonly updated: readonly ObjectKey[];
  readonly removed: readonly ObjectKey[];
  /** Only the base has them, but Flux leaves them as they are, because what applied them can no longer be built. */
  readonly held: ReadonlySet<ObjectKey>;
  /** Those created, updated or removed, with what controllers create for them. */
  readonly changed: ReadonlySet<ObjectKey>;
  /** The objects whose build or chart comes out otherwise in more than its objects, as by failing. */
  readonly rebuilt: ReadonlySet<ObjectKey>;

  constructor(
    readonly base: Survey,
    readonly head: Survey,
    readonly files: ChangedFiles,
  ) {
    const byKey = ({ all }: Survey): ByKey => groupBy(all, ({ manifest }) => head.scoped(keyOf(manifest)));
    const [before, after] = [byKey(base), byKey(head)];
    this.before = before;
    this.after = after;
    this.created = [...after.keys()].filter((key) => !before.has(key));
    const held = heldIn(head, before, after);
    this.held = held;
    this.removed = [...before.keys()].filter((key) => !after.has(key) && !held.has(key));
    this.updated = [...after.keys()].filter((key) => before.has(key) && !isSame(before.get(key), after.get(key)));
    const written = [...this.created, ...this.updated, ...this.removed];
    const generated = written.flatMap((key) => this.versionsOf(key)).flatMap(({ manifest }) => createdBy(manifest));
    this.changed = new Set([...written, ...generated]);
    const [old, current] = [outcomesOf(base), outcomesOf(head)];
    this.rebuilt = new Set(
      [...old.keys(), ...current.keys()].filter((key) => !held.has(key) && old.get(key) !== current.get(key)),
    );
  }

  /** The object as each owner has it, in either commit. */
  versionsOf(key: ObjectKey): Applied[] {
    return [...(this.before.get(key) ?? []), ...(this.after.get(key) ?? [])];
  }

  /** Whether what the object applies or installs may be other than before, even where that can't be seen. */
  mayDeliverOther(key: ObjectKey): boolean {
    const sources = this.versionsOf(key).flatMap(({ manifest }) => referencedBy(manifest, 'source'));
    return this.rebuilt.has(key) || [key, ...sources].some((one) => this.changed.has(one));
  }

  /** The objects that the base has in its files too, where a failed build hides them. */
  get revealed(): Applied[] {
    const { base, head, files } = this;
    const failed = base.walk.builds.flatMap(({ kustomization, outcome }) =>
      outcome.type === 'failed' ? [keyOf(kustomization.manifest)] : [],
    );
    if (failed.length === 0) return [];
    const earlier = new Map([...files.before.files.values()].map((file) => [file.origin, file]));
    return head.walk.builds.flatMap(({ kustomization, outcome }) => {
      const key = keyOf(kustomization.manifest);
      const isHidden = failed.includes(key) || !this.before.has(key);
      if (!isHidden || !failed.some((one) => head.upstreamOf(key).has(one))) return [];
      const texts = filesReadFor(outcome).map((origin) => earlier.get(origin)?.read().toString());
      const words = new Set(texts.join('\n').split(/[^\w.-]+/));
      // The change may have an overlay put an old file's objects in a new namespace.
      const isOld = ({ by, location, manifest: { metadata } }: Applied): boolean =>
        by === key && !files.origins.has(location.file) && (!metadata.namespace || words.has(metadata.namespace));
      return head.objects.filter(isOld);
    });
  }
}

function heldIn({ walk }: Survey, before: ByKey, after: ByKey): Set<ObjectKey> {
  const stopped = walk.builds.filter(({ outcome }) => outcome.type === 'failed' || outcome.type === 'absent');
  const gone = [...before].flatMap(([key, versions]) =>
    after.has(key) ? [] : versions.map(({ by }) => ({ key, by })),
  );
  const byOwner = groupBy(gone, ({ by }) => by);
  const found = new Set(stopped.map(({ kustomization }) => keyOf(kustomization.manifest)));
  for (const owner of found) for (const { key } of byOwner.get(owner) ?? []) found.add(key);
  return new Set([...found].filter((key) => !after.has(key)));
}

function isSame(before: readonly Applied[] = [], after: readonly Applied[] = []): boolean {
  const isKept = ({ by, manifest }: Applied): boolean =>
    after.some((other) => other.by === by && jsonEqual(other.manifest as Json, manifest as Json));
  return before.length === after.length && before.every(isKept);
}

function outcomesOf({ walk, looks }: Survey): Map<ObjectKey, string> {
  const summary = (outcome: BuildOutcome): unknown[] => [
    outcome.type,
    gapsOf(outcome).map(withoutLines),
    outcome.type === 'built' && Boolean(outcome.listsNothing),
    outcome.type === 'failed' && [withoutLines(outcome.failure.message), outcome.failure.inputs],
  ];
  const entries = [
    ...walk.builds.map(({ kustomization, outcome }) => [keyOf(kustomization.manifest), summary(outcome)] as const),
    ...looks.map(({ into, gaps = [] }) => [into, gaps.map(withoutLines)] as const),
  ];
  return new Map([...groupBy(entries, ([key]) => key)].map(([key, same]) => [key, JSON.stringify(same)]));
}
