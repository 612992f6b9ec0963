import { setTimeout as sleep } from 'node:timers/promises';
import { conditionOf } from '../../../model/flux/common/conditions.js';
import { type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { MINUTE, SECOND } from '../../../src/engine/duration.js';
import type { Cluster } from '../cluster/cluster.js';
import { namespaceNamed, syncOf } from './draw.js';
import { COMPARED_KINDS, isReady, type Landing, landingOf } from './landing.js';

/** Longer than a retry and than the wait for a dependency, so that whatever a retry cures has been cured. */
const QUIET = 40 * SECOND;
const LONGEST = 5 * MINUTE;

/** Bootstraps the repository that `url` serves, and waits until nothing has changed for a while. */
export async function landForReal({ api }: Cluster, namespace: string, url: string): Promise<Landing> {
  const objects = new Map<string, KubeObject>();
  const busy = new Set<string>();
  const stops = COMPARED_KINDS.map((kind) =>
    api.watch(kind, (object) => {
      if (object.metadata.namespace?.split('-')[0] !== namespace) return;
      // A retry passes through Unknown, so the last outcome is kept.
      const isBusy = object.kind === 'Kustomization' && !/True|False/.test(conditionOf(object, 'Ready')?.status ?? '');
      if (isBusy && !objects.has(keyOf(object))) busy.add(keyOf(object));
      if (isBusy) return;
      busy.delete(keyOf(object));
      objects.set(keyOf(object), object);
    }),
  );
  try {
    for (const body of [namespaceNamed(namespace), ...syncOf(namespace, url)]) {
      const { code, body: answer } = await api.create(body);
      if (code >= 300) throw new Error(JSON.stringify(answer));
    }
    const start = performance.now();
    for (let last = '', since = start; performance.now() - start < LONGEST; await sleep(SECOND)) {
      const all = [...objects.values()];
      const kustomizations = all.filter(({ kind }) => kind === 'Kustomization');
      const landing = landingOf(kustomizations.every(isReady) ? 'holds' : 'violated', all);
      const now = JSON.stringify(landing.objects);
      if (now !== last || busy.size > 0 || kustomizations.length < 2) [last, since] = [now, performance.now()];
      if (performance.now() - since > QUIET) return landing;
    }
    throw new Error('the real controllers did not come to rest');
  } finally {
    for (const stop of stops) stop();
    for (const key of objects.keys())
      if (key.startsWith('Kustomization')) await api.merge(key, { spec: { suspend: true } }, 'test');
  }
}
