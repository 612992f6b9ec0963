import type { Cluster } from '../../runtime/definition.js';
import { store } from '../cluster/server.js';
import { type KubeObject, keyOf } from '../object.js';
import { awaitsAddress } from './kstatus.js';

const ACTOR = 'cloud-controller-manager';
/** From the range that is kept for documentation. */
export const ADDRESS = '192.0.2.1';

/** Stands for the cloud's controller, if the cluster has one. */
export function giveAddress(cluster: Cluster, service: KubeObject): void {
  if (cluster.world.scenario.cluster.loadBalancers === false || !awaitsAddress(service)) return;
  const body = { status: { loadBalancer: { ingress: [{ ip: ADDRESS }] } } };
  store(cluster, { actor: ACTOR }, keyOf(service), { verb: 'mergePatch', subresource: 'status', manager: ACTOR, body });
}
