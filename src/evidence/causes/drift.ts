import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import { MINUTE } from '../../engine/duration.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';
import { keyFor } from '../picture.js';
import { type Draft, longestInterval, withAction, withManifest } from '../rebuild/draft.js';
import { homeOf } from '../rebuild/members.js';
import { referencesOf } from '../rebuild/references.js';
import { shippedBy } from '../rebuild/revise.js';
import { type Cause, type CauseFamily, getCommand, IN_FULL, named, STRIKES } from './cause.js';
import { rejecting } from './content.js';

/** What a release installed no longer matches its chart, and the release looks out for that. */
export const drift: CauseFamily = ({ suspect: { key }, draft }) => {
  const release = draft.manifests.get(key);
  if (release?.kind !== 'HelmRelease') return [];
  const corrects = valueAt(release.spec, 'driftDetection', 'mode') === 'enabled';
  const gated = draft.controllers['helm-controller']?.args?.some((arg) => arg.includes('DetectDrift=true'));
  return [
    ...(gated || corrects ? shippedBy(draft, key).map(editedByHand) : []),
    ...(corrects ? uncorrectable(key, release) : []),
  ];
};

function editedByHand(member: ObjectKey): Cause {
  return {
    text: `${named(member)} was changed in the cluster, so that it differs from its chart.`,
    check: getCommand(member, IN_FULL),
    rare: true,
    plant: (draft) => {
      const manifest = draft.manifests.get(member) as KubeObject;
      const part = manifest.data ? 'data' : 'spec';
      const own = altered(manifest[part]) === undefined ? { ...manifest, [part]: { value: 'chart' } } : manifest;
      const merge = { [part]: altered(own[part]) ?? null };
      const edit: Action = { type: 'patch', object: member, manager: 'kubectl-edit', merge };
      return withAction(withManifest(draft, member, own), STRIKES, edit);
    },
  };
}

/** A merge patch that changes the first number or text in a value. */
function altered(value: Json | undefined): Json | undefined {
  if (typeof value === 'number') return value + 1;
  if (typeof value === 'string') return `${value}edit`;
  for (const [field, child] of Object.entries(isJsonObject(value) ? value : {})) {
    const change = altered(child);
    if (change !== undefined) return { [field]: change };
  }
  return undefined;
}

function uncorrectable(key: ObjectKey, release: KubeObject): Cause[] {
  const member = keyFor('ConfigMap', homeOf(release), `${release.metadata.name}-content`);
  const { name, namespace } = parseKey(member);
  const refused: Cause = {
    text: `An object of ${named(key)} has drifted, and the API server refuses the correction.`,
    check: `flux events --for HelmRelease/${release.metadata.name} -n ${release.metadata.namespace}`,
    rare: true,
    plant: (draft) => {
      const shipped = withManifest(
        draft,
        member,
        { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace } },
        key,
      );
      const refusing = rejecting(shipped, { verb: 'create', object: member, code: 403 }, STRIKES);
      return withAction(refusing, STRIKES, { type: 'delete', object: member });
    },
  };
  const dependencies = referencesOf(release).filter((other) => other.startsWith('HelmRelease.'));
  const afterWaiting = dependencies.map(
    (dependency): Cause => ({
      ...refused,
      text: `${refused.text} Before that, ${named(dependency)} was not ready for a while.`,
      idea: `${refused.text} waited`,
      beyond: [refused.text],
      plant: (draft) => failingForAWhile(refused.plant(draft), dependency),
    }),
  );
  return [refused, ...afterWaiting];
}

function failingForAWhile(draft: Draft, object: ObjectKey): Draft {
  const taking = (valuesFrom: Json): Action => ({ type: 'patch', object, merge: { spec: { valuesFrom } } });
  const broken = withAction(draft, STRIKES - MINUTE, taking([{ kind: 'Secret', name: 'never-created' }]));
  const mended = taking(draft.manifests.get(object)?.spec?.valuesFrom ?? null);
  return withAction(broken, STRIKES + longestInterval(draft) + MINUTE, mended);
}
