import type { JsonObject } from '../../../src/engine/json.js';
import type { Address, Fact } from '../../../src/engine/system.js';
import { type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { cells } from '../../runtime/cell.js';
import type { Cluster, Family } from '../../runtime/definition.js';
import { isFact } from '../../runtime/facts.js';
import type { Manifests } from '../../world/action.js';

export type ReleaseStatus =
  | `pending-${'install' | 'upgrade' | 'rollback'}`
  | 'deployed'
  | 'superseded'
  | 'failed'
  | 'uninstalling'
  | 'uninstalled';

export type TestHooks = Readonly<Record<string, { readonly phase?: 'Succeeded' | 'Failed' }>>;

/** A revision as `status.history` shows it. */
export type Snapshot = {
  readonly name: string;
  readonly namespace: string;
  /** A counter. */
  readonly version: number;
  readonly status: ReleaseStatus;
  readonly chartName: string;
  readonly chartVersion: string;
  readonly configDigest: string;
  /** Of what was released, and for which HelmRelease. */
  readonly digest: string;
  /** Unset until it has been tested. */
  readonly testHooks?: TestHooks;
};

/** A revision as Helm stores it. */
export type Revision = Snapshot & {
  readonly manifests: Manifests;
  readonly hooks: Manifests;
  /** The objects for which the chart names no namespace. */
  readonly floating: readonly ObjectKey[];
  readonly config: JsonObject;
  readonly serverSide: boolean;
  /** A digest of the post-renderers that made it. Helm stores only their output. */
  readonly postRenderers?: string;
};

const FAMILY = 'helm-storage';

/** Each release's revisions, newest first. Helm keeps them in Secrets, and knows a release by name and namespace alone. */
export const STORAGE_FAMILIES: Readonly<Record<string, Family>> = { [FAMILY]: cells({ shared: true }) };

export const storageAddress = (cluster: string, namespace: string, name: string): Address =>
  `${FAMILY} ${cluster} ${namespace}/${name}`;
export const THIS_CLUSTER = 'local';

export const isPending = ({ status }: Snapshot): boolean => status.startsWith('pending-');
export const wasDeployed = ({ status }: Snapshot): boolean => status === 'deployed' || status === 'superseded';
export const failedTest = ({ testHooks = {} }: Snapshot): boolean =>
  Object.values(testHooks).some(({ phase }) => phase === 'Failed');
export const fullName = ({ namespace, name, version }: Snapshot): string => `${namespace}/${name}.v${version}`;

/** The values with which a message names a revision. */
export function releaseAndChart(snapshot: Snapshot | undefined): { release: string; chart: string } {
  return { release: fullName(snapshot as Snapshot), chart: `${snapshot?.chartName}@${snapshot?.chartVersion}` };
}

export const historyEntry = ({
  manifests,
  hooks,
  floating,
  config,
  serverSide,
  postRenderers,
  ...snapshot
}: Revision): Snapshot => snapshot;

/** Keeps what any decision can read: the two newest, the deployed one, and the targets of a rollback. */
export function bounded<Entry extends Snapshot>(history: readonly Entry[]): Entry[] {
  const previous = history.slice(1).filter(wasDeployed);
  const targets = [previous[0], previous.find((entry) => !failedTest(entry))];
  return history.filter((entry, index) => index < 2 || targets.includes(entry) || entry.status === 'deployed');
}

/** A namespace that is being deleted loses its Secrets, and so its releases, whatever else is still in it. */
export function dropWithNamespace(fact: Fact, { tx }: Cluster): void {
  if (!isFact(fact, 'write') || !fact.object.startsWith('Namespace/')) return;
  if (fact.after && !fact.after.metadata.deletionTimestamp) return;
  for (const at of tx.list(storageAddress(THIS_CLUSTER, parseKey(fact.object).name, ''))) tx.reset(at);
}
