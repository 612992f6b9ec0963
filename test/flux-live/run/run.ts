import { CRD_KIND, groupKindOf, keyOf, parseKey } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { SECOND } from '../../../src/engine/duration.js';
import { appliedManifests } from '../../../src/scenario/scenario-manifests.js';
import { eventually } from '../../live/real-server.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Lease } from '../cluster/controllers.js';
import { type Measurement, measure } from '../judge/measure.js';
import { withAddresses } from '../prepare/addresses.js';
import { withEncryption } from '../prepare/encryption.js';
import { Isolation } from '../prepare/isolation.js';
import { isFlux } from '../prepare/manifests.js';
import { controllersFor, isRestarted } from '../prepare/needs.js';
import { openRemotes } from '../remotes/remotes.js';
import { installRejections } from './rejections.js';
import { Stage } from './stage.js';
import { play } from './timeline.js';
import { Workloads } from './workloads.js';

/** A state counts once it has lasted, so the watch goes on for a little. */
const AFTERWARDS = 2 * SECOND;
let runs = 0;

/** The namespaces that exist from the start, as far as the scenario can tell. */
function namespacesOf(scenario: Scenario): Set<string> {
  const text = JSON.stringify([scenario.timeline, scenario.remotes]);
  const secrets = scenario.timeline.flatMap(({ action }) => (action.type === 'issueToken' ? action.secret : []));
  return new Set([
    ...['default', 'kube-system', 'flux-system'].filter((name) => text.includes(name)),
    ...appliedManifests(scenario).flatMap(({ metadata }) => metadata.namespace ?? []),
    ...[...secrets, ...scenario.cluster.provides.objects].map(parseKey).map(({ namespace, name }) => namespace || name),
  ]);
}

async function furnish({ cluster: { api }, isolation }: Stage, given: Scenario): Promise<void> {
  const namespaces = [...namespacesOf(given)].map((name) => isolation.prefix + name);
  for (const name of namespaces) {
    if ((await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })).code >= 300) continue;
    await eventually(name, async () => (await api.send('GET', `ServiceAccount/${name}/default`)).code === 200);
  }
  for (const { kind, namespace, name } of given.cluster.provides.objects.map((key) => parseKey(isolation.key(key))))
    await api.create({ apiVersion: 'v1', kind, metadata: { name, namespace } });
}

/** Deleting a namespace costs a hundred requests. It is enough that nothing in it is reconciled again. */
async function clear(stage: Stage): Promise<void> {
  const { api } = stage.cluster;
  stage.isOver = true;
  for (const ending of stage.endings) await ending();
  const objects = [...stage.live.values()];
  const reconciled = objects.filter((object) => isFlux(groupKindOf(object))).map(keyOf);
  for (const key of reconciled) await api.merge(key, { spec: { suspend: true } }, 'flux');
  for (const key of reconciled) {
    await api.send('DELETE', key);
    await api.merge(key, { metadata: { finalizers: null } }, 'flux');
  }
  for (const crd of objects.filter((object) => groupKindOf(object) === CRD_KIND)) await api.send('DELETE', keyOf(crd));
  for (const { port } of stage.remotes.values()) port.shut();
}

/** Runs a scenario on the real controllers until `end`, and says what they showed. */
export async function runForReal(
  cluster: Cluster,
  given: Scenario,
  end: number,
  onStage?: (stage: Stage) => void,
): Promise<Measurement> {
  const isolation = new Isolation(`z${++runs}z-`, given);
  const leases = new Map<string, Lease>();
  try {
    for (const name of controllersFor(given)) {
      leases.set(
        name,
        await cluster.controllers.lease(name, given.controllers[name]?.args ?? [], isRestarted(given, name)),
      );
    }
    const shards = new Map([...leases].map(([name, { labels }]) => [name, labels]));
    const { scenario, remotes } = await openRemotes(cluster, given, (addresses) =>
      withEncryption(isolation.apply(withAddresses(given, addresses), shards)),
    );
    const stage = new Stage(cluster, scenario, isolation, remotes, leases);
    try {
      stage.observe();
      onStage?.(stage);
      new Workloads(stage);
      await furnish(stage, given);
      const rejections = await installRejections(stage);
      stage.start = performance.now();
      const played = await play(stage, rejections, end);
      await stage.until(end + AFTERWARDS);
      return await measure(stage, given, played, end);
    } finally {
      await clear(stage);
    }
  } finally {
    for (const lease of leases.values()) lease.release();
  }
}
