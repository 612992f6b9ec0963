import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import { type JsonObject, valueAt } from '../../engine/json.js';
import { ATTEMPT } from '../causes/cause.js';
import { observation } from '../observations.js';
import { isFluxKey, lastChangeOf, liveOf, type Picture } from '../picture.js';
import { type Draft, draftAround, withAction, withManifest } from '../rebuild/draft.js';
import type { State } from '../state.js';
import type { Suspect } from './suspect.js';

function isBehind(object: JsonObject | undefined): boolean {
  const [generation, observed] = [
    valueAt(object, 'metadata', 'generation'),
    valueAt(object, 'status', 'observedGeneration'),
  ];
  return typeof generation === 'number' && typeof observed === 'number' && observed !== generation;
}

/** Nothing ever reconciles these, or nothing is meant to for now. */
function isLeftAlone({ kind, spec, metadata }: JsonObject): boolean {
  const isStatic = kind === 'HelmRepository' && valueAt(spec, 'type') === 'oci';
  return isStatic || valueAt(spec, 'suspend') === true || valueAt(metadata, 'deletionTimestamp') !== undefined;
}

/** Objects that show no failure, and whose controller has not acted on their latest change. */
export function unobservedChanges(picture: Picture, states: ReadonlyMap<ObjectKey, State>): Suspect[] {
  return [...picture.dossiers.values()].flatMap((dossier): Suspect[] => {
    const { key } = dossier;
    const live = liveOf(dossier);
    if (!live || !isFluxKey(key) || states.get(key)?.failing || !isBehind(live.object) || isLeftAlone(live.object))
      return [];
    const quotes = [live.quoteAt('metadata', 'generation'), live.quoteAt('status', 'observedGeneration')];
    const draft = (): Draft => {
      const around = draftAround(picture, [key]);
      const manifest = around.manifests.get(key);
      if (!manifest) return around;
      const before: KubeObject = { ...manifest, spec: { ...manifest.spec, interval: '7m' } };
      const change = {
        type: 'patch',
        object: key,
        merge: { spec: { interval: manifest.spec?.interval ?? '5m' } },
      } as const;
      return withAction(withManifest(around, key, before), ATTEMPT, change);
    };
    return [
      {
        key,
        symptom: 'was changed, and its controller has not acted on that',
        victims: [],
        observations: [observation(quotes, ({ objects }) => isBehind(objects.get(key)))],
        background: dossier.logs
          .filter(({ failed }) => failed)
          .slice(-1)
          .map(({ quote }) => quote),
        unobserved: true,
        failedAt: lastChangeOf(live),
        draft,
        isOver: ({ objects }) => !isBehind(objects.get(key)),
      },
    ];
  });
}
