import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { type JsonObject, valueAt } from '../../engine/json.js';
import { type ClusterEvidence, isFluxKey, lastChangeOf, liveOf } from '../read/cluster-evidence.js';
import type { States } from '../read/state.js';
import { ATTEMPT, type Draft, draftAround, withAction, withManifest } from '../rebuild/draft.js';
import { observation } from './observations.js';
import type { Symptom } from './symptom.js';

function isBehind(object: JsonObject | undefined): boolean {
  const generation = valueAt(object, 'metadata', 'generation');
  const observed = valueAt(object, 'status', 'observedGeneration');
  return typeof generation === 'number' && typeof observed === 'number' && observed !== generation;
}

/** A static object is never reconciled. Nor is any while it is suspended or being deleted. */
export function isLeftAlone({ kind, spec, metadata }: JsonObject): boolean {
  const isStatic =
    valueAt(spec, 'type') === 'oci' ||
    (String(kind).startsWith('Helm') && String(valueAt(spec, 'url')).startsWith('oci:')) ||
    ALL_FLUX_KINDS.some((each) => each.kind === kind && each.staticSince);
  return isStatic || valueAt(spec, 'suspend') === true || valueAt(metadata, 'deletionTimestamp') !== undefined;
}

/** Objects that show no failure, and whose controller has not acted on their latest change. */
export function unobservedChanges(cluster: ClusterEvidence, states: States): Symptom[] {
  return [...cluster.objects.values()].flatMap((evidence): Symptom | [] => {
    const { key } = evidence;
    const live = liveOf(evidence);
    if (!live || !isFluxKey(key) || states.get(key)?.failing || !isBehind(live.object) || isLeftAlone(live.object))
      return [];
    const quotes = [live.quoteAt('metadata', 'generation'), live.quoteAt('status', 'observedGeneration')];
    const draft = (): Draft => {
      const around = draftAround(cluster, [key]);
      const manifest = around.manifests.get(key);
      if (!manifest) return around;
      const before: KubeObject = { ...manifest, spec: { ...manifest.spec, interval: '7m' } };
      const merge = { spec: { interval: manifest.spec?.interval ?? '5m' } };
      return withAction(withManifest(around, key, before), ATTEMPT, { type: 'patch', object: key, merge });
    };
    return {
      key,
      description: 'was changed, and its controller has not acted on that',
      observations: [observation(quotes, ({ objects }) => isBehind(objects.get(key)))],
      background: [evidence.logs.findLast(({ failed }) => failed)?.quote ?? []].flat(),
      needs: ['unseen'],
      failedAt: lastChangeOf(live),
      draft,
      isOver: ({ objects }) => !isBehind(objects.get(key)),
    };
  });
}
