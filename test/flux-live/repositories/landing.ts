import { conditionOf } from '../../../model/flux/common/conditions.js';
import { displayKey, type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { type Json, valueAt } from '../../../src/engine/json.js';

/** What came of a repository, for real or in the model. */
export interface Landing {
  readonly verdict: string;
  /** What is compared of each object, as a text. */
  readonly objects: Readonly<Record<string, string>>;
  /** The messages of the Kustomizations that are not Ready. They are shown, and not compared. */
  readonly messages: readonly string[];
}

const COMPARED_KINDS = ['Kustomization', 'ConfigMap', 'Deployment'];

export const isReady = (object: KubeObject): boolean => conditionOf(object, 'Ready')?.status === 'True';

const sorted = (map: Json | undefined) => Object.entries(map ?? {}).sort();

function summaryOf(object: KubeObject): Json {
  if (object.kind === 'Kustomization') return isReady(object) ? 'Ready' : String(conditionOf(object, 'Ready')?.reason);
  const { labels, annotations } = object.metadata;
  const [container] = [valueAt(object.spec, 'template', 'spec', 'containers')].flat();
  const pod = ['image', 'args'].map((field) => valueAt(container, field) ?? null);
  return [sorted(labels), sorted(annotations), sorted(object.data), ...pod];
}

export function landingOf(verdict: string, all: readonly KubeObject[]): Landing {
  const objects = all.filter(({ kind }) => COMPARED_KINDS.includes(kind));
  const failing = objects.filter((object) => object.kind === 'Kustomization' && !isReady(object));
  return {
    verdict,
    objects: Object.fromEntries(
      objects.map((object) => [displayKey(keyOf(object)), JSON.stringify(summaryOf(object))]),
    ),
    messages: failing.map((object) => `${object.metadata.name}: ${conditionOf(object, 'Ready')?.message}`),
  };
}

export function differencesBetween(model: Landing, real: Landing): string[] {
  const names = new Set([...Object.keys(model.objects), ...Object.keys(real.objects)]);
  return [...names]
    .filter((name) => model.objects[name] !== real.objects[name])
    .map((name) => `${name} is ${model.objects[name] ?? 'absent'}; expected ${real.objects[name] ?? 'absent'}`);
}
