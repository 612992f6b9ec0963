import { installedCrds } from '../kubernetes/cluster/installed-kinds.js';
import { storedKeys, storedObject } from '../kubernetes/cluster/stored-object.js';
import { resolveName } from '../kubernetes/discovery.js';
import { CRD_KIND, objectKey, qualified } from '../kubernetes/object.js';
import { readCell, writeCell } from '../runtime/cell.js';
import type { Cluster } from '../runtime/definition.js';
import { type FactOf, note } from '../runtime/facts.js';

const CRD_ORDER = 'created crds';

const looksUpNames = ({ world }: Cluster): boolean =>
  world.scenario.timeline.some(({ action }) => action.type === 'kubectlGet');

/** Remembers the order in which CRDs were created. If two in a group claim one name, the earlier keeps it. */
export function recordCrdOrder({ object, before }: FactOf<'write'>, cluster: Cluster): void {
  if (before || !object.startsWith(`${CRD_KIND}/`) || !looksUpNames(cluster)) return;
  const earlier = (readCell<string[]>(cluster.tx, CRD_ORDER) ?? []).filter((key) => key !== object);
  writeCell(cluster.tx, CRD_ORDER, [...earlier, object]);
}

export function kubectlGet({ name, means }: { readonly name: string; readonly means: string }, cluster: Cluster): void {
  const { tx } = cluster;
  const keys = readCell<string[]>(tx, CRD_ORDER) ?? storedKeys(tx, CRD_KIND);
  const crds = [...installedCrds(cluster), ...keys.flatMap((key) => storedObject(tx, key) ?? [])];
  const { resources, warnings } = resolveName(crds, name);
  const reached = resources.map(({ plural, group }) => qualified(plural, group));
  const resolved = reached.includes(means);
  const [winner] = reached;
  const silently = warnings.length > 0 ? `It prints "${warnings.join(' ')}".` : 'It gives no warning.';
  const wrong = winner
    ? `kubectl get ${name} lists ${winner}, which comes first in discovery, and not ${means}. ${silently} The objects that were meant are all still there: kubectl get ${means} shows them.`
    : `kubectl get ${name} fails: the server doesn't have a resource type "${name}", and so does not reach ${means}.`;
  const atFault = winner && crds.some((crd) => crd.metadata.name === winner) ? winner : means;
  const text = resolved ? `kubectl get ${name} lists ${means}.` : wrong;
  note(tx, { kind: 'lookup', object: objectKey(CRD_KIND, '', atFault), resolved, text });
  const told = `${name} means ${winner ?? 'nothing'}`;
  note(tx, { kind: 'story', level: resolved ? 'detail' : 'error', actor: 'user', target: 'api-server', text: told });
}
