import { isServed, serving, type Write } from '../../kubernetes/cluster/server.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import {
  displayKey,
  formatApiVersion,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  type ObjectKey,
  parseKey,
} from '../../kubernetes/object.js';
import { isBuiltin, isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import { type Account, accessDenial } from '../../kubernetes/workloads/access.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import { type Client, fail } from '../../runtime/client.js';
import type { ClusterView } from '../../runtime/definition.js';
import { wrapping } from '../common/calls.js';
import { accountOf, type Reconcile } from './context.js';
import type { ssa } from './messages.js';

type Complaint = typeof ssa.migrationFailed;

/** A write on behalf of the Kustomization's account, or of the controller itself if there is none. */
export function writeAs(client: Client, reconcile: Reconcile, key: ObjectKey, write: Write): KubeObject {
  const account = accountOf(reconcile);
  authorize(client, account, write.verb === 'delete' || write.verb === 'create' ? write.verb : 'patch', key);
  // Source: apiserver v0.34.3 pkg/endpoints/handlers/patch.go, withAuthorization.
  if (account && write.verb === 'apply' && !storedObject(client.tx, key)) authorize(client, account, 'create', key);
  return client.write(key, write);
}

/** As `writeAs`, with a refusal worded by `complaint`. */
export function writeOr(
  complaint: Complaint,
  client: Client,
  reconcile: Reconcile,
  key: ObjectKey,
  write: Write,
): void {
  wrapping(client, complaint, { object: displayKey(key) }, () => writeAs(client, reconcile, key, write));
}

export function authorize(client: Client, account: Account | undefined, verb: string, key: ObjectKey): void {
  const message = account && accessDenial(client, account, verb, key);
  if (message) fail({ code: 403, reason: 'Forbidden', message });
}

// The client's REST mapper, which remembers a version after it has gone. Source: controller-runtime v0.19.0,
// pkg/client/apiutil/restmapper.go; fluxcd/pkg runtime/client/impersonator.go, which builds a new one for each reconcile.

/** Kept for each Kustomization, so that unrelated ones share no state. */
const addressOf = (client: Client, { apiVersion, kind }: KubeObject): string =>
  `mapping ${client.process.name} ${client.key} ${kind}.${apiVersion}`;

export function rememberMapping(client: Client, manifest: KubeObject): void {
  if (client.world.awaitedCrd(groupKindOf(manifest)) && isServed(client, manifest)) {
    writeCell(client.tx, addressOf(client, manifest), true);
  }
}

/** A remembered version that is no longer served gives NotFound, which pruning accepts. An unknown one is an error. */
export function isReachable(client: Client, account: Account | undefined, key: ObjectKey, version: string): boolean {
  const { group, kind, name } = parseKey(key);
  const stub = { apiVersion: formatApiVersion(group, version), kind, metadata: { name } };
  if (isServed(client, stub)) return true;
  if (!account && readCell(client.tx, addressOf(client, stub))) return false;
  return fail({ reason: 'NoKindMatch', message: `no matches for kind "${kind}" in version "${stub.apiVersion}"` });
}

/** Whether the kind lives in namespaces. For a kind that nothing defines, the manifest decides. */
export function isNamespaced(cluster: ClusterView, manifest: KubeObject): boolean {
  return livesInNamespaces(cluster, groupKindOf(manifest)) ?? Boolean(manifest.metadata.namespace);
}

/** Undefined for a kind that nothing defines. */
export function livesInNamespaces(cluster: ClusterView, kind: GroupKind): boolean | undefined {
  if (isBuiltin(kind)) return !isClusterScopedBuiltin(kind);
  const crd = cluster.world.installedCrd(kind) ?? serving(cluster, kind).crd;
  return crd?.spec?.scope ? crd.spec.scope === 'Namespaced' : undefined;
}

/** The manifest as the client addresses it: a cluster-scoped object loses its namespace. */
export function placed(cluster: ClusterView, manifest: KubeObject, defaultNamespace?: string): KubeObject {
  const written = manifest.metadata.namespace;
  const namespace = isNamespaced(cluster, manifest) ? written || defaultNamespace : undefined;
  return namespace === written ? manifest : { ...manifest, metadata: { ...manifest.metadata, namespace } };
}
