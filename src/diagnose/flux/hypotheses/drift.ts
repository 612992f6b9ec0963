import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../../../../model/kubernetes/object.js';
import { asObject } from '../../../../model/kubernetes/plain-data.js';
import type { Action } from '../../../../model/world/action.js';
import { MINUTE } from '../../../engine/duration.js';
import { type Json, valueAt } from '../../../engine/json.js';
import type { Hypothesis, HypothesisFamily } from '../../hypotheses/hypothesis.js';
import { getCommand, IN_FULL } from '../../rebuild/commands.js';
import { type Draft, INJECTED, longestInterval, withAction, withManifest } from '../../rebuild/draft.js';
import { referred } from '../../rebuild/references.js';
import { shippedBy } from '../../rebuild/revise.js';
import { contentFor } from '../../rebuild/to-scenario.js';
import { refusing } from './content.js';

/** What a release installed no longer matches its chart, and drift detection is on. */
export const drift: HypothesisFamily = ({ symptom: { key }, draft }) => {
  const release = draft.manifests.get(key);
  if (release?.kind !== 'HelmRelease') return [];
  const corrects = valueAt(release.spec, 'driftDetection', 'mode') === 'enabled';
  const gated = draft.controllers['helm-controller']?.args?.some((arg) => arg.includes('DetectDrift=true'));
  return [
    ...(gated || corrects ? shippedBy(draft, key).map(editedByHand) : []),
    ...(corrects ? uncorrectable(key, release) : []),
  ];
};

function editedByHand(member: ObjectKey): Hypothesis {
  return {
    text: `${displayKey(member)} was changed in the cluster, so that it differs from its chart.`,
    check: getCommand(member, IN_FULL),
    rare: true,
    inject: (draft) => {
      const manifest = draft.manifests.get(member) as KubeObject;
      const part = manifest.data ? 'data' : 'spec';
      const own = altered(manifest[part]) === undefined ? { ...manifest, [part]: { value: 'chart' } } : manifest;
      const merge = { [part]: altered(own[part]) ?? null };
      const edit: Action = { type: 'patch', object: member, manager: 'kubectl-edit', merge };
      return withAction(withManifest(draft, member, own), INJECTED, edit);
    },
  };
}

/** A merge patch that changes the first number or text in a value. */
function altered(value: Json | undefined): Json | undefined {
  if (typeof value === 'number') return value + 1;
  if (typeof value === 'string') return `${value}edit`;
  for (const [field, child] of Object.entries(asObject(value))) {
    const change = altered(child);
    if (change !== undefined) return { [field]: change };
  }
  return undefined;
}

function uncorrectable(key: ObjectKey, release: KubeObject): Hypothesis[] {
  const content = contentFor(release);
  const member = keyOf(content);
  const refused: Hypothesis = {
    text: `An object of ${displayKey(key)} has drifted, and the API server refuses the correction.`,
    check: `flux events --for HelmRelease/${release.metadata.name} -n ${release.metadata.namespace}`,
    rare: true,
    inject: (draft) => {
      const shipped = withManifest(draft, member, content, key);
      const blocked = refusing(shipped, 'create', member);
      return withAction(blocked, INJECTED, { type: 'delete', object: member });
    },
  };
  const dependencies = referred(release, 'dependency');
  const afterWaiting = dependencies.map(
    (dependency): Hypothesis => ({
      ...refused,
      text: `${refused.text} Before that, ${displayKey(dependency)} was not ready for a while.`,
      idea: `${refused.text} waited`,
      beyond: [refused.text],
      inject: (draft) => failingForAWhile(refused.inject(draft), dependency),
    }),
  );
  return [refused, ...afterWaiting];
}

function failingForAWhile(draft: Draft, object: ObjectKey): Draft {
  const taking = (valuesFrom: Json): Action => ({ type: 'patch', object, merge: { spec: { valuesFrom } } });
  const broken = withAction(draft, INJECTED - MINUTE, taking([{ kind: 'Secret', name: 'never-created' }]));
  const mended = taking(draft.manifests.get(object)?.spec?.valuesFrom ?? null);
  return withAction(broken, INJECTED + longestInterval(draft) + MINUTE, mended);
}
