import { setTimeout as sleep } from 'node:timers/promises';
import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { hostOf } from '../../../model/remotes/address.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Listener } from '../cluster/api.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Lease } from '../cluster/controllers.js';
import type { Isolation } from '../prepare/isolation.js';
import { bodiesOf } from '../prepare/manifests.js';
import type { Remotes } from '../remotes/remotes.js';
import { History } from './history.js';

export interface LogLine {
  readonly at: number;
  /** The object that was being reconciled. */
  readonly object: ObjectKey;
  readonly message: string;
  readonly error: string;
}

/** One timeline's part of the cluster: its clock, its remotes, and all that its objects and controllers show. */
export class Stage {
  readonly history = new History();
  readonly log: LogLine[] = [];
  /** The objects as the server has them now, by the keys that the scenario gives them. */
  readonly live = new Map<ObjectKey, KubeObject>();
  readonly listeners: Listener[] = [];
  readonly endings: (() => unknown)[] = [];
  /** What went wrong in the test itself. Any of it makes the run void. */
  readonly faults: string[] = [];
  isOver = false;
  /** What happens before the start is infinitely long ago. */
  start = Number.POSITIVE_INFINITY;

  constructor(
    readonly cluster: Cluster,
    /** With the prefix and the remotes' real addresses. */
    readonly scenario: Scenario,
    readonly isolation: Isolation,
    readonly remotes: Remotes,
    readonly leases: ReadonlyMap<string, Lease>,
  ) {}

  get now(): number {
    return performance.now() - this.start;
  }

  async until(time: number): Promise<void> {
    await sleep(Math.max(0, time - this.now));
  }

  /** Lets work go on beside the timeline. */
  beside(work: Promise<unknown> | undefined): void {
    work?.catch((error) => this.faults.push(String(error)));
  }

  realKey(key: ObjectKey): ObjectKey {
    const object = this.live.get(key);
    return object ? keyOf(object) : this.isolation.key(key);
  }

  /** A text as it would be without the prefix, and with the scenario's hosts. */
  plain(text: string): string {
    let plain = this.isolation.plain(text);
    for (const { port, contents } of this.remotes.values())
      plain = plain.replaceAll(port.address, hostOf(contents.spec.url));
    return plain;
  }

  observe(): void {
    const { prefix } = this.isolation;
    const kinds = [
      ...this.cluster.fluxKinds,
      'Namespace',
      'Secret',
      'ConfigMap',
      ...bodiesOf(this.scenario).map(({ kind }) => kind),
    ];
    const listener: Listener = (object, isGone) => {
      if (!keyOf(object).includes(prefix)) return;
      const { managedFields: _managers, ...metadata } = object.metadata;
      const plain: KubeObject = JSON.parse(this.plain(JSON.stringify({ ...object, metadata })));
      this.history.add(this.now, plain, isGone);
      if (isGone) this.live.delete(keyOf(plain));
      else this.live.set(keyOf(plain), object);
      for (const other of this.listeners) other(object, isGone);
    };
    for (const kind of new Set(kinds))
      if (!/\.(kustomize\.config\.k8s\.io|stuckcheck)$/.test(kind))
        this.endings.push(this.cluster.api.watch(kind, listener));
    const reader = (line: string): void => {
      if (!line.includes(prefix) || !line.startsWith('{"level"') || !line.endsWith('}')) return;
      const { msg, error = '', controllerKind, controllerGroup, namespace, name } = JSON.parse(this.plain(line));
      this.log.push({
        at: this.now,
        object: `${controllerKind}.${controllerGroup}/${namespace}/${name}`,
        message: msg,
        error,
      });
    };
    for (const { controller } of this.leases.values()) {
      controller.readers.add(reader);
      this.endings.push(() => controller.readers.delete(reader));
    }
  }
}
