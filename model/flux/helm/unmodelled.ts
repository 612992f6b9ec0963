import { valueAt } from '../../../src/engine/json.js';
import { displayKey, groupKindOf, type KubeObject, keyOf } from '../../kubernetes/object.js';
import { entries, field, HELM_RELEASE, isOn } from './spec.js';

type Gap = readonly [path: string, used: (release: KubeObject) => boolean, instead: string];

const given = (path: string, instead: string): Gap => [
  path,
  (release) => field(release, ...path.split('.')) !== undefined,
  instead,
];
const enabled = (path: string, instead: string): Gap => [path, (release) => isOn(release, ...path.split('.')), instead];

const GAPS: readonly Gap[] = [
  given('kubeConfig', 'the other cluster is taken to accept everything'),
  given('postRenderers', "the chart's objects are applied as they are"),
  given('commonMetadata', "the chart's objects are applied as they are"),
  given('healthCheckExprs', 'objects are judged by kstatus alone'),
  enabled('test.enable', 'the tests are taken to pass'),
  enabled('upgrade.preserveValues', 'each upgrade uses the composed values alone'),
  [
    'dependsOn.readyExpr',
    (release) => entries(release, 'dependsOn').some(({ readyExpr }) => readyExpr !== undefined),
    'the dependency must be Ready instead',
  ],
  [
    'driftDetection.ignore.target selectors',
    (release) =>
      entries(release, 'driftDetection', 'ignore').some(
        ({ target }) => valueAt(target, 'labelSelector') ?? valueAt(target, 'annotationSelector'),
      ),
    'the rule applies whatever the labels and annotations',
  ],
];

export function unmodelled(manifest: KubeObject): string[] {
  const name = displayKey(keyOf(manifest));
  if (manifest.metadata.annotations?.['helm.sh/hook-weight'] !== undefined) {
    return [`${name}: helm.sh/hook-weight is not modelled, so the hooks of one event start together.`];
  }
  if (groupKindOf(manifest) !== HELM_RELEASE) return [];
  return GAPS.filter(([, used]) => used(manifest)).map(
    ([path, , instead]) => `${name}: spec.${path} is not modelled, so ${instead}.`,
  );
}
