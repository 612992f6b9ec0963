import { groupKindOf, type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { allNeedsOf, hasKey } from '../../../model/kubernetes/workloads/needs.js';
import { SECOND } from '../../../src/engine/duration.js';
import { type JsonObject, valueAt } from '../../../src/engine/json.js';
import { objectIn } from '../cluster/api.js';
import type { Stage } from './stage.js';
import { type Phase, statusOf } from './workload-status.js';

const WORKLOADS = ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'ReplicaSet.apps', 'Job.batch', 'Pod'];
const MANAGER = 'kube-controller-manager';

interface Rollout {
  readonly pods: string;
  readonly began: number;
  unblocked?: number;
  shown?: string;
}

/** There is no kubelet, so this writes the status of workloads, claims and load balancers. */
export class Workloads {
  private readonly rollouts = new Map<string, Rollout>();
  private writes: Promise<unknown> = Promise.resolve();

  constructor(private readonly stage: Stage) {
    const timer = setInterval(() => this.look(), SECOND / 2);
    stage.endings.push(() => clearInterval(timer));
    stage.listeners.push((object) => object.apiVersion.includes('.fluxcd.io') || this.look());
  }

  private look(): void {
    for (const object of this.stage.live.values()) {
      const kind = groupKindOf(object);
      if (WORKLOADS.includes(kind)) this.roll(object);
      else if (kind === 'PersistentVolumeClaim' && object.status?.phase !== 'Bound')
        this.show(object, { phase: 'Bound', capacity: valueAt(object.spec, 'resources', 'requests') });
      else if (
        kind === 'Service' &&
        this.stage.scenario.cluster.loadBalancers !== false &&
        object.spec?.type === 'LoadBalancer' &&
        !valueAt(object.status, 'loadBalancer', 'ingress')
      )
        this.show(object, { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } });
    }
  }

  private roll(workload: KubeObject): void {
    const { now, scenario } = this.stage;
    const { uid = '', generation } = workload.metadata;
    const pods = JSON.stringify([workload.spec?.template, workload.spec?.replicas]);
    const known = this.rollouts.get(uid);
    const rollout: Rollout = known?.pods === pods ? known : { pods, began: now };
    this.rollouts.set(uid, rollout);
    if (rollout.unblocked === undefined && this.canStart(workload)) rollout.unblocked = now;
    const deadline = Number(workload.spec?.progressDeadlineSeconds ?? Number.POSITIVE_INFINITY) * SECOND;
    let phase: Phase = now - rollout.began > deadline ? 'overdue' : 'progressing';
    if (rollout.unblocked !== undefined)
      phase = now >= rollout.unblocked + scenario.cluster.rollout ? 'available' : 'progressing';
    if (rollout.shown === `${generation} ${phase}`) return;
    rollout.shown = `${generation} ${phase}`;
    if (workload.kind === 'Deployment') this.queue(() => this.replicaSet(workload, phase));
    this.show(workload, statusOf(workload, phase));
  }

  /** By the model's own rule, since a kubelet is not what is compared. */
  private canStart(workload: KubeObject): boolean {
    const { live, isolation, scenario } = this.stage;
    return allNeedsOf(workload).every((need) => {
      const key = isolation.plain(need.object);
      const holder = live.get(key);
      return (
        holder && (need.key === undefined || hasKey(holder, need) || scenario.cluster.provides.objects.includes(key))
      );
    });
  }

  /** Helm's own wait judges a Deployment by its ReplicaSet. */
  private async replicaSet({ metadata, spec }: KubeObject, phase: Phase): Promise<void> {
    const { api } = this.stage.cluster;
    const { name, namespace, uid = '', generation, annotations } = metadata;
    if (!annotations?.['meta.helm.sh/release-name']) return;
    const set: KubeObject = {
      ...{ apiVersion: 'apps/v1', kind: 'ReplicaSet' },
      metadata: {
        ...{ name: `${name}-${uid.slice(0, 5)}`, namespace },
        labels: valueAt(spec, 'template', 'metadata', 'labels') as Record<string, string>,
        annotations: { generation: String(generation) },
        ownerReferences: [{ apiVersion: 'apps/v1', kind: 'Deployment', name, uid, controller: true }],
      },
      spec: { replicas: spec?.replicas, selector: spec?.selector, template: spec?.template },
    };
    // The old pods' status must not show under the new template, even for a moment.
    if (phase !== 'available') await api.merge(keyOf(set), { status: statusOf(set, phase) }, MANAGER, 'status');
    const stored = objectIn(
      await api.send('PATCH', keyOf(set), { body: set, patch: 'apply-patch+yaml', query: { fieldManager: MANAGER } }),
    );
    if (stored) await api.merge(keyOf(set), { status: statusOf(stored, phase) }, MANAGER, 'status');
  }

  private show(object: KubeObject, status: JsonObject): void {
    this.queue(() => this.stage.cluster.api.merge(keyOf(object), { status }, MANAGER, 'status'));
  }

  private queue(write: () => Promise<unknown>): void {
    this.writes = this.writes.then(write);
    this.stage.beside(this.writes);
  }
}
