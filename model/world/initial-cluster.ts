import { marked, observed } from '../flux/common/conditions.js';
import { crdsToStore } from '../kubernetes/cluster/installed-kinds.js';
import { store } from '../kubernetes/cluster/server.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { formatApiVersion, type KubeObject, keyOf, type ObjectKey, objectKey, parseKey } from '../kubernetes/object.js';
import type { Cluster } from '../runtime/definition.js';
import type { Scenario } from './scenario.js';

const INSTALLER = { actor: 'cluster' };
const NAMESPACES = ['default', 'kube-system', 'flux-system'];

function k3sCrd(kind: string, group: string): KubeObject {
  const singular = kind.toLowerCase();
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${singular}s.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, singular, plural: `${singular}s` },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

/** Source: the CRD list of a k3s cluster in fluxcd/source-controller#831. */
export function profileObjects({ cluster }: Scenario): KubeObject[] {
  if (cluster.profile !== 'k3s') return [];
  return [
    k3sCrd('Addon', 'k3s.cattle.io'),
    k3sCrd('HelmChart', 'helm.cattle.io'),
    k3sCrd('HelmChartConfig', 'helm.cattle.io'),
  ];
}

function namespacesWrittenTo({ timeline }: Scenario): string[] {
  return timeline.flatMap(({ action }) => {
    if (action.type === 'issueToken') return [parseKey(action.secret).namespace];
    if (action.type !== 'apply' && action.type !== 'replace') return [];
    return action.manifests.flatMap(({ metadata }) => metadata.namespace || []);
  });
}

function create(cluster: Cluster, key: ObjectKey, manifest?: KubeObject): void {
  const { group, kind, namespace, name } = parseKey(key);
  const metadata = { name, namespace: namespace || undefined };
  const body = manifest ?? { apiVersion: formatApiVersion(group, 'v1'), kind, metadata };
  if (!storedObject(cluster.tx, key)) store(cluster, INSTALLER, key, { verb: 'create', body, manager: 'cluster' });
}

/** Applies those of a release's CRDs that the scenario deals with. An `apply` in the timeline can replace them. */
export function installCrds(cluster: Cluster, flux: string): void {
  for (const body of crdsToStore(cluster.world, flux)) {
    const key = keyOf(body);
    // An upgrade is taken to migrate the stored objects, so that a version can go.
    if (storedObject(cluster.tx, key)) {
      const status = { storedVersions: [] };
      store(cluster, INSTALLER, key, { verb: 'mergePatch', subresource: 'status', body: { status } });
    }
    store(cluster, INSTALLER, key, { verb: 'apply', body, manager: 'kubectl', force: true });
  }
}

/** What is there before the timeline starts. */
export function setUpCluster(cluster: Cluster): void {
  const { scenario, models } = cluster.world;
  for (const name of new Set([...NAMESPACES, ...namespacesWrittenTo(scenario)]))
    create(cluster, objectKey('Namespace', '', name));
  installCrds(cluster, scenario.flux);
  for (const manifest of profileObjects(scenario)) create(cluster, keyOf(manifest), manifest);
  for (const key of scenario.cluster.provides.objects) {
    create(cluster, key);
    const object = storedObject(cluster.tx, key);
    if (object?.metadata.generation !== undefined) {
      const ready = marked(object, 'Ready', 'True', { reason: 'Provided', message: 'assumed to be ready' });
      const body = { status: observed(ready).status };
      store(cluster, INSTALLER, key, { verb: 'mergePatch', subresource: 'status', body, manager: 'cluster' });
    }
    for (const model of models) model.provide?.(key, cluster);
  }
}
