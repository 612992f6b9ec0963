import { distance } from 'fastest-levenshtein';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import {
  type KeyParts,
  type KubeObject,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import { matchRemote } from '../../../model/remotes/address.js';
import { someVersionIn } from '../../../model/remotes/versions.js';
import type { Action, RemoteAuth } from '../../../model/world/action.js';
import type { Scenario, TimelineStep } from '../../../model/world/scenario.js';
import { memoize } from '../../engine/collections.js';
import { MINUTE, parseDuration } from '../../engine/duration.js';
import { valueAt } from '../../engine/json.js';
import {
  type ClusterEvidence,
  existenceOf,
  installs,
  isFluxKey,
  keyFor,
  liveAt,
  validName,
} from '../read/cluster-evidence.js';
import { stringAt } from '../read/values.js';
import { errorsOf } from './errors.js';
import { isChart, servesCharts } from './guess-spec.js';
import { addNeededKeys, manifestOf } from './manifests.js';
import { membersOf } from './members.js';
import { chartKeyOf, referencesOf, sourceNamedBy } from './references.js';

export interface RemoteDraft {
  readonly name: string;
  readonly url: string;
  readonly auth: RemoteAuth;
  readonly secret?: ObjectKey;
  readonly tags?: readonly string[];
  readonly refs?: readonly string[];
  /** It has none of what is asked of it. */
  readonly bare?: boolean;
}

/** A small cluster around the objects in question, into which a hypothesis can be injected. */
export interface Draft {
  readonly manifests: ReadonlyMap<ObjectKey, KubeObject>;
  /** The objects that are not applied by hand: each with the Kustomization or the release that brings it. */
  readonly shippedBy: ReadonlyMap<ObjectKey, ObjectKey>;
  /** Named by another object, but not there at the start. */
  readonly missing: ReadonlySet<ObjectKey>;
  /** By the key of the source that reads it. */
  readonly remotes: ReadonlyMap<ObjectKey, RemoteDraft>;
  readonly steps: readonly TimelineStep[];
  readonly profile: Scenario['cluster']['profile'];
  readonly rollout: number;
  readonly assume: readonly string[];
  readonly controllers: Scenario['controllers'];
}

const MOST_OBJECTS = 24;

/** The time at which a hypothesis's fault begins. The healthy cluster has settled by then. */
export const INJECTED = 5 * MINUTE;
/** When the user does what the evidence shows, such as a deletion or a commit. No timer is due then. */
export const ATTEMPT = 10.5 * MINUTE;
/** When a temporary fault ends: late enough for retries to have reached their longest backoff. */
export const MENDED = 40 * MINUTE;

/** The objects, and all that they refer to, as the evidence shows them. What it leaves out is taken to be healthy. */
export function draftAround(cluster: ClusterEvidence, seeds: readonly ObjectKey[]): Draft {
  const manifests = new Map<ObjectKey, KubeObject>();
  const shippedBy = new Map<ObjectKey, ObjectKey>();
  const visit = (key: ObjectKey, inherited: readonly string[]): void => {
    if (manifests.has(key) || manifests.size >= MOST_OBJECTS) return;
    const errors = [...inherited, ...errorsOf(cluster.objects.get(key))];
    const manifest = manifestOf(cluster, key, errors);
    manifests.set(key, manifest);
    // A chart reports what goes wrong with its repository, and a release what goes wrong with its chart.
    const chart = chartKeyOf(manifest);
    const passed = chart || isChart(key) ? [...errors, ...errorsOf(cluster.objects.get(chart ?? ''))] : [];
    if (chart) manifests.delete(chart);
    for (const other of referencesOf(manifest)) if (other !== chart) visit(other, servesCharts(other) ? passed : []);
    for (const member of membersOf(cluster, manifest, errors)) {
      visit(member, isFluxKey(member) ? [] : errors);
      if (manifests.has(member)) shippedBy.set(member, key);
    }
  };
  for (const key of seeds) visit((isChart(key) && releasesByChart(cluster).get(key)) || key, []);
  // What a mistyped reference may have meant is put beside it, so that the correction can be tried.
  const absent = [...manifests.keys()].filter((key) => existenceOf(cluster, key)?.exists === false);
  for (const key of absent) {
    for (const other of lookalikesOf(cluster, key)) {
      visit(other, []);
      const [own, meant] = [manifests.get(key), manifests.get(other)];
      if (own && own.kind === meant?.kind && fluxKindOf(key)?.isSource)
        manifests.set(key, { ...own, spec: meant.spec });
    }
  }
  addNeededKeys(cluster, manifests);
  const draft: Draft = {
    manifests,
    shippedBy,
    missing: new Set(),
    remotes: remotesOf(cluster, manifests),
    steps: suspensionsOf(manifests),
    profile: cluster.facts.profiles[0] ?? 'upstream',
    rollout: 0,
    assume: [],
    controllers: Object.fromEntries([...cluster.facts.flags].map(([name, args]) => [name, { args }])),
  };
  for (const [key, manifest] of manifests) {
    if (manifest.spec?.suspend === true)
      manifests.set(key, { ...manifest, spec: { ...manifest.spec, suspend: undefined } });
  }
  const separate = [...manifests.keys(), ...namespacesNeeded(draft)].filter(
    (key) => !shippedBy.has(key) && !seeds.includes(key),
  );
  return { ...draft, missing: new Set(separate.filter((key) => existenceOf(cluster, key)?.exists === false)) };
}

/** The objects that are shown, and differ from a wanted one in namespace, in kind, or by a slip in the name. */
export function lookalikesOf({ objects }: ClusterEvidence, wanted: ObjectKey): ObjectKey[] {
  const sortOf = (key: ObjectKey) =>
    fluxKindOf(key)?.isSource ? 'source' : parseKey(key).kind.replace('ConfigMap', 'Secret');
  const { name, namespace } = parseKey(wanted);
  const isNear = (other: KeyParts) =>
    other.name === name ||
    (other.namespace === namespace && distance(other.name, name) <= Math.min(2, name.length / 2));
  return [...objects.keys()]
    .filter((key) => key !== wanted && sortOf(key) === sortOf(wanted) && isNear(parseKey(key)))
    .slice(0, 2);
}

/** A suspended object is taken to have been reconciled once before it was suspended. */
function suspensionsOf(manifests: Draft['manifests']): TimelineStep[] {
  const suspended = [...manifests].filter(([key, { spec }]) => isFluxKey(key) && spec?.suspend === true);
  return suspended.map(([object]) => ({ at: MINUTE, action: { type: 'suspend', object } }));
}

/** A chart object is rebuilt through the release that makes it, if the evidence has that. */
const releasesByChart = memoize((cluster: ClusterEvidence) => {
  const makers = [...cluster.objects.values()].filter(({ key }) => installs(key) && fluxKindOf(key)?.creates);
  return new Map(makers.map((each) => [chartKeyOf(manifestOf(cluster, each.key, errorsOf(each))), each.key]));
});

const CLOUD_REGISTRIES: readonly (readonly [RegExp, RemoteAuth])[] = [
  [/\.dkr\.ecr\./, 'ecr'],
  [/gcr\.io|\.pkg\.dev/, 'gcr'],
  [/\.azurecr\.io/, 'acr'],
];

export const cloudAuthOf = (url: string): RemoteAuth | undefined =>
  CLOUD_REGISTRIES.find(([host]) => host.test(url))?.[1];

function remotesOf(cluster: ClusterEvidence, manifests: Draft['manifests']): Draft['remotes'] {
  const remotes = new Map<ObjectKey, RemoteDraft>();
  for (const [key, manifest] of manifests) {
    const { spec, metadata } = manifest;
    const address = fluxKindOf(key)?.address?.(manifest);
    if (address === undefined) continue;
    const holdsChart = [...manifests.values()].some((other) => other.spec?.chartRef && sourceNamedBy(other) === key);
    const url = holdsChart ? address.slice(0, address.lastIndexOf('/')) : address;
    const secretName = stringAt(spec, 'secretRef', 'name');
    const named = secretName === undefined ? undefined : keyFor('Secret', metadata.namespace, secretName);
    // Nothing shows what the remote would say to credentials that were never sent.
    const secret =
      named && existenceOf(cluster, named)?.exists === false && !url.startsWith('ssh:') ? undefined : named;
    const twin = [...remotes.values()].find((other) => matchRemote({ other }, url)?.path === '');
    const taken = [...remotes.values()].some(({ name }) => name === metadata.name);
    const name = twin?.name ?? validName(taken ? `${metadata.name}-${remotes.size}` : metadata.name);
    const auth = twin?.auth ?? (secret ? (url.startsWith('ssh://') ? 'ssh' : 'password') : 'none');
    const scanned = valueAt(liveAt(cluster, key)?.object, 'status', 'lastScanResult', 'latestTags');
    const tags = spec?.image ? (Array.isArray(scanned) ? scanned.map(String) : tagsWanted(manifests)) : undefined;
    remotes.set(key, { name, url, auth, secret, tags });
  }
  return remotes;
}

function tagsWanted(manifests: Draft['manifests']): string[] {
  const ranges = [...manifests.values()].flatMap(({ spec }) => stringAt(spec, 'policy', 'semver', 'range') ?? []);
  return [...new Set(['1.0.0', ...ranges.flatMap((range) => someVersionIn(range) ?? [])])];
}

export function withSteps(draft: Draft, ...steps: TimelineStep[]): Draft {
  return { ...draft, steps: [...draft.steps, ...steps] };
}

export function withAction(draft: Draft, at: number, ...actions: Action[]): Draft {
  return withSteps(draft, ...actions.map((action) => ({ at, action })));
}

export function withManifest(draft: Draft, key: ObjectKey, manifest: KubeObject, shipper?: ObjectKey): Draft {
  const shippedBy = shipper ? new Map(draft.shippedBy).set(key, shipper) : draft.shippedBy;
  return { ...draft, manifests: new Map(draft.manifests).set(key, manifest), shippedBy };
}

export function withMissing(draft: Draft, key: ObjectKey, missing = true): Draft {
  const keys = missing ? [...draft.missing, key] : [...draft.missing].filter((other) => other !== key);
  return { ...draft, missing: new Set(keys) };
}

export function withRemote(draft: Draft, { name }: RemoteDraft, change: Partial<RemoteDraft>): Draft {
  const changed = [...draft.remotes].map(
    ([key, remote]) => [key, remote.name === name ? { ...remote, ...change } : remote] as const,
  );
  return { ...draft, remotes: new Map(changed) };
}

export const withOpenRemotes = (draft: Draft): Draft =>
  [...draft.remotes.values()].reduce(
    (open, remote) => withRemote(open, remote, { auth: 'none', secret: undefined }),
    draft,
  );

/** The objects that are applied by hand at the start. */
export const appliedByHand = (draft: Draft): ObjectKey[] =>
  [...draft.manifests.keys()].filter((key) => !draft.shippedBy.has(key) && !draft.missing.has(key));

/** The namespaces of what is shipped, which no step of the timeline would create. */
export function namespacesNeeded(draft: Draft): ObjectKey[] {
  const written = new Set(['', 'default', ...appliedByHand(draft).map((key) => parseKey(key).namespace)]);
  const wanted = [...draft.manifests].flatMap(([key, { spec }]) => [
    draft.shippedBy.has(key) ? parseKey(key).namespace : '',
    valueAt(spec, 'install', 'createNamespace') === true ? '' : (stringAt(spec, 'targetNamespace') ?? ''),
    stringAt(spec, 'storageNamespace') ?? '',
  ]);
  return [...new Set(wanted)].filter((name) => !written.has(name)).map((name) => objectKey('Namespace', '', name));
}

/** The longest that an object of the draft sleeps between two reconciles. */
export function longestInterval({ manifests }: Draft): number {
  const intervals = [...manifests.values()].map(({ spec }) => parseDuration(stringAt(spec, 'interval') ?? '') ?? 0);
  return Math.max(MINUTE, ...intervals);
}
