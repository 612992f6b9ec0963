import { updatePathOf } from '../../../model/flux/image-automation/markers.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { someVersionIn } from '../../../model/remotes/versions.js';
import type { Action, Manifests } from '../../../model/world/action.js';
import type { RemoteSpec, Scenario, TimelineStep } from '../../../model/world/scenario.js';
import { valueAt } from '../../engine/json.js';
import { stringAt } from '../read/values.js';
import { appliedByHand, type Draft, namespacesNeeded, type RemoteDraft } from './draft.js';
import { homeOf } from './members.js';
import { writtenForRelease } from './on-release.js';
import { sourceNamedBy } from './references.js';

export function toScenario(draft: Draft, flux: string, name: string): Scenario {
  const namespaces = namespacesNeeded(draft).filter((key) => !draft.missing.has(key));

  const actions = [...namespaces, ...appliedByHand(draft)].flatMap((key) => creationOf(draft, key));
  const tokens = actions.filter(({ type }) => type === 'issueToken');
  const manifests = actions.flatMap((action) => (action.type === 'apply' ? action.manifests : []));
  const setup: Action[] = manifests.length > 0 ? [...tokens, { type: 'apply', manifests }] : tokens;
  const early = (step: TimelineStep): boolean => step.at === 0;
  const later = draft.steps.filter((step) => !early(step)).sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  return writtenForRelease({
    name,
    flux,
    cluster: { profile: draft.profile, rollout: draft.rollout, provides: { objects: [], kinds: [] } },
    controllers: draft.controllers,
    assume: draft.assume,
    remotes: Object.fromEntries([...draft.remotes.values()].map((remote) => [remote.name, remoteSpec(draft, remote)])),
    timeline: [...draft.steps.filter(early), ...setup.map((action) => ({ at: 0, action })), ...later],
    faults: {},
    disturb: [],
    properties: {},
    known: [],
  });
}

/** What brings an object into being: a credential for the remote that asks for it, or else its manifest. */
export function creationOf(draft: Draft, key: ObjectKey): Action[] {
  const remote = [...draft.remotes.values()].find(({ secret }) => secret === key);
  if (remote) return [{ type: 'issueToken', remote: remote.name, secret: key }];
  const { kind, name } = parseKey(key);
  const manifest: KubeObject = draft.manifests.get(key) ?? { apiVersion: 'v1', kind, metadata: { name } };
  if (kind === 'Secret' && !manifest.data && !manifest.stringData) {
    // An empty Secret with an annotation is taken to have whatever keys its readers need.
    const annotations = { ...manifest.metadata.annotations, 'stuckcheck/keys': 'not shown' };
    return [{ type: 'apply', manifests: [{ ...manifest, metadata: { ...manifest.metadata, annotations } }] }];
  }
  return [{ type: 'apply', manifests: kind === 'ServiceAccount' ? [manifest, bindingFor(manifest)] : [manifest] }];
}

function bindingFor({ metadata: { name, namespace } }: KubeObject): KubeObject {
  return {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name: `${namespace}-${name}` },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  };
}

function remoteSpec(draft: Draft, remote: RemoteDraft): RemoteSpec {
  const { url, auth, tags, refs } = remote;
  const readers = [...draft.manifests.keys()].filter((key) => remoteOf(draft, key)?.name === remote.name);
  const charts: Record<string, Record<string, Manifests>> = {};
  const files: Record<string, Manifests> = {};
  for (const key of remote.bare ? [] : readers) {
    const manifest = draft.manifests.get(key);
    if (manifest?.kind === 'Kustomization') files[fileInGitOf(manifest)] = installedBy(draft, key);
    // An automation fails without its folder, and a dump does not show what Git holds.
    const updated = manifest && updatePathOf(manifest);
    if (updated) files[`${updated}/.keep`] = [];
    const chart = manifest && chartWantedBy(draft, manifest);
    if (chart) charts[chart.name] = { ...charts[chart.name], [chart.version]: installedBy(draft, key) };
  }
  if (tags) return { url, auth, tags: remote.bare ? [] : tags };
  const kinds = [...draft.remotes].filter(([, other]) => other.name === remote.name).map(([key]) => parseKey(key).kind);
  return kinds.includes('HelmRepository') || (kinds.includes('OCIRepository') && Object.keys(charts).length > 0)
    ? { url, auth, charts }
    : { url, auth, files, ...(refs && { refs }) };
}

/** The remote that an object's content comes from. */
export function remoteOf(draft: Draft, key: ObjectKey): RemoteDraft | undefined {
  const manifest = draft.manifests.get(key);
  return draft.remotes.get((manifest && sourceNamedBy(manifest)) ?? '');
}

export function fileInGitOf({ metadata, spec }: KubeObject): string {
  const folder = (stringAt(spec, 'path') ?? '').split('/').filter((part) => part !== '' && part !== '.');
  return [...folder, `${metadata.name}.yaml`].join('/');
}

export function chartWantedBy(draft: Draft, manifest: KubeObject): { name: string; version: string } | undefined {
  const { kind, spec } = manifest;
  const source = spec?.chartRef ? draft.manifests.get(sourceNamedBy(manifest) ?? '')?.spec : undefined;
  const own = kind === 'HelmChart' ? spec : (valueAt(spec, 'chart', 'spec') ?? source);
  const name = stringAt(own, 'chart') ?? stringAt(own, 'url')?.split('/').at(-1);
  const range = stringAt(own, 'version') ?? stringAt(own, 'ref', 'semver') ?? stringAt(own, 'ref', 'tag') ?? '*';
  return name === undefined ? undefined : { name, version: (range !== '*' && someVersionIn(range)) || '1.0.0' };
}

/** What a Kustomization or a release installs. One that the evidence says nothing of gets a ConfigMap. */
export function installedBy(draft: Draft, key: ObjectKey): Manifests {
  const members = [...draft.manifests].filter(([member]) => draft.shippedBy.get(member) === key);
  const owner = draft.manifests.get(key);
  if (members.length > 0 || owner?.kind !== 'Kustomization') return members.map(([, manifest]) => manifest);
  return [contentFor(owner)];
}

export const configMap = (name: string, namespace: string): KubeObject => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
});

const contentFor = (owner: KubeObject): KubeObject => configMap(`${owner.metadata.name}-content`, homeOf(owner));

/** The commit that leaves a Kustomization's folder as the draft has it. */
export function commitOf(draft: Draft, key: ObjectKey): Action[] {
  const [manifest, remote] = [draft.manifests.get(key), remoteOf(draft, key)];
  if (!manifest || !remote) return [];
  return [{ type: 'commit', remote: remote.name, files: { [fileInGitOf(manifest)]: installedBy(draft, key) } }];
}
