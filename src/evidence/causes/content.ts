import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { isBuiltin } from '../../../model/kubernetes/resource-type.js';
import { prebuiltFile } from '../../../model/remotes/prebuilt.js';
import type { Action, RejectRule } from '../../../model/world/action.js';
import { MINUTE } from '../../engine/duration.js';
import { jsonEqual } from '../../engine/json.js';
import { withoutDefaults } from '../defaults.js';
import { isFluxKey, keyFor, liveOf } from '../picture.js';
import { cluesOf } from '../rebuild/clues.js';
import { type Draft, longestInterval, withAction, withManifest, withSteps } from '../rebuild/draft.js';
import { definitionOf, manifestInGit } from '../rebuild/manifests.js';
import { homeOf } from '../rebuild/members.js';
import {
  installs,
  reverted,
  revised,
  shippedBy,
  takesValues,
  withNewValues,
  withoutMember,
} from '../rebuild/revise.js';
import { commitOf, fileOf, remoteOf } from '../rebuild/to-scenario.js';
import { ATTEMPT, type Cause, type CauseFamily, getCommand, IN_FULL, MENDED, named, STRIKES } from './cause.js';

const SSA = 'kustomize.toolkit.fluxcd.io/ssa';

const byHand = (draft: Draft, manifest: KubeObject): Draft =>
  withAction(draft, 0, { type: 'apply', manifests: [manifest], clientSide: true });

export function rejecting(draft: Draft, rule: RejectRule, at: number, until?: number): Draft {
  return withSteps(draft, { at, ...(until === undefined ? {} : { until }), action: { type: 'reject', rule } });
}

/** What a Kustomization or a release installs is changed, or is there already. */
export const changedContent: CauseFamily = ({ picture, suspect: { key }, draft }) => {
  if (!installs(key)) return [];
  const changed: Cause = {
    text: `${named(key)} was changed after it had been installed.`,
    idea: 'changed',
    plant: (draft) => revised(draft, key, STRIKES),
  };
  const each = shippedBy(draft, key).flatMap((member): Cause[] => {
    const live = draft.manifests.get(member) as KubeObject;
    const inGit = manifestInGit(picture, member) ?? live;
    const asInGit = (draft: Draft): Draft => withManifest(draft, member, inGit);
    const there = {
      text: `${named(member)} was made by hand before ${named(key)} came to install it.`,
      check: getCommand(member, IN_FULL),
      beyond: ['changed'],
    };
    const added = (draft: Draft): Draft => byHand(revised(withoutMember(draft, member), key, STRIKES, draft), live);
    const edited = liveOf(picture.dossiers.get(member)) && !jsonEqual(live, inGit);
    const commit: Cause = {
      text: `A commit changed ${named(member)} from what the cluster has.`,
      plant: (draft) =>
        revised(withManifest(draft, member, withoutDefaults(live, inGit)), key, STRIKES, asInGit(draft)),
    };
    return [
      ...(edited ? [commit] : []),
      {
        ...there,
        idea: `there ${member}`,
        beyond: ['changed', commit.text],
        plant: (draft) => byHand(asInGit(draft), live),
      },
      { ...there, idea: `there ${member}`, rare: true, plant: added },
      {
        ...there,
        text: `${there.text} The change that added it has since been taken back.`,
        rare: true,
        beyond: [`there ${member}`],
        plant: (draft) => reverted(added(draft), key, ATTEMPT),
      },
    ];
  });
  return [changed, ...each];
};

/** An object that the evidence does not show is marked in Git as one that Flux treats differently. */
export const markedMembers: CauseFamily = ({ picture, suspect: { key }, draft }) =>
  (parseKey(key).kind === 'Kustomization' ? shippedBy(draft, key) : [])
    .filter((member) => !picture.dossiers.get(member)?.sightings.length)
    .flatMap((member) =>
      ['IfNotPresent', 'Ignore'].map(
        (policy): Cause => ({
          text: `${named(member)} is marked ${SSA}: ${policy} in Git.`,
          rare: true,
          plant: (draft) => {
            const manifest = draft.manifests.get(member) as KubeObject;
            const metadata = { ...manifest.metadata, annotations: { [SSA]: policy } };
            return withManifest(draft, member, { ...manifest, metadata });
          },
        }),
      ),
    );

/** A Kustomization's folder can't be built: it is empty, uses a variable that nothing sets, or kustomize refuses it. */
export const brokenBuilds: CauseFamily = ({ picture, suspect: { key }, draft }) => {
  const [manifest, remote] = [draft.manifests.get(key), remoteOf(draft, key)];
  if (manifest?.kind !== 'Kustomization' || !remote) return [];
  const folder = `The folder of ${named(key)}`;
  const commit = (content: readonly KubeObject[]) => (draft: Draft) =>
    withAction(draft, STRIKES, { type: 'commit', remote: remote.name, files: { [fileOf(manifest)]: content } });
  const metadata = { name: 'settings', namespace: homeOf(manifest) };
  const unset = { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { value: ['$', '{UNSET}'].join('') } };
  const refusal = cluesOf(picture.dossiers.get(key)).findLast((clue) => clue.startsWith('kustomize build failed'));
  const refused = (draft: Draft): Draft => {
    const [path, content] = prebuiltFile(manifest, { error: 'kustomize build failed: the files are invalid' });
    return withAction(draft, STRIKES, { type: 'commit', remote: remote.name, files: { [path]: content } });
  };
  return [
    { text: `${folder} has no manifests left.`, plant: commit([]) },
    ...(manifest.spec?.postBuild
      ? [{ text: `${folder} uses a variable that nothing sets.`, plant: commit([unset]) }]
      : []),
    ...(refusal
      ? [
          {
            text: `${folder} has files that kustomize cannot build, for the reason in the message.`,
            rare: true,
            foreignWords: true,
            plant: refused,
          },
        ]
      : []),
  ];
};

/** The API server refuses a write or a deletion, for good or for a while. */
export const refusedWrites: CauseFamily = ({ picture, suspect: { key }, draft }) => {
  const manifest = draft.manifests.get(key);
  if (draft.shippedBy.has(key)) {
    const text = `The API server refused to delete ${named(key)} at the time when it was taken out of Git.`;
    return [
      {
        text,
        plant: (draft) =>
          rejecting(draft, { verb: 'delete', object: key, code: 403 }, STRIKES, ATTEMPT + longestInterval(draft)),
      },
    ];
  }
  if (!manifest || !installs(key)) return [];
  // A refusal that says why will be repeated. A timeout or an overloaded server says nothing about the next try.
  const final = /invalid|forbidden|denied|immutable|not declared|not allowed/i.test(
    cluesOf(picture.dossiers.get(key)).join(),
  );
  return [
    ...(final ? shippedBy(draft, key) : []).flatMap((member) => refusalsOf(manifest, member)),
    halfDeleted(key, manifest),
  ];
};

function refusalsOf(manifest: KubeObject, member: ObjectKey): Cause[] {
  const key = keyOf(manifest);
  const text = `The API server refuses ${named(member)} as ${named(key)} sends it, for the reason in the message.`;
  const shared = { text, idea: `refused ${member}`, rare: true, foreignWords: true };
  const undeletable = (draft: Draft): Draft => rejecting(draft, { verb: 'delete', object: member, code: 403 }, STRIKES);
  const refusedAtInterval: Cause = {
    ...shared,
    text: `The values of ${named(key)} were changed. ${text.replace('refuses', 'refused')}`,
    plant: (draft) => {
      const until = STRIKES + longestInterval(draft) + MINUTE;
      return withNewValues(rejecting(draft, { verb: 'get', object: member, code: 403 }, STRIKES, until), key, STRIKES);
    },
  };
  return [
    { ...shared, plant: (draft) => rejecting(draft, { object: member, code: 422 }, 0) },
    {
      ...shared,
      plant: (draft) => revised(rejecting(draft, { verb: 'patch', object: member, code: 403 }, STRIKES), key, STRIKES),
    },
    {
      ...shared,
      text: text.replace('refuses', 'refused'),
      plant: (draft) =>
        revised(rejecting(draft, { verb: 'get', object: member, code: 403 }, STRIKES, 2 * STRIKES), key, STRIKES),
    },
    ...(takesValues(manifest) ? [refusedAtInterval] : []),
    {
      ...shared,
      text: `The API server refuses to let ${named(key)} delete ${named(member)}, for the reason in the message.`,
      plant: (draft) => withAction(undeletable(draft), ATTEMPT, ...commitOf(withoutMember(draft, member), key)),
    },
  ];
}

function halfDeleted(key: ObjectKey, manifest: KubeObject): Cause {
  const member = keyFor('ConfigMap', homeOf(manifest), `${parseKey(key).name}-content`);
  const content = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: parseKey(member).name, namespace: homeOf(manifest) },
  };
  const plant = (draft: Draft): Draft => {
    const refusing = rejecting(
      withManifest(draft, member, content, key),
      { verb: 'delete', object: member, code: 403 },
      STRIKES,
      STRIKES + 2 * MINUTE,
    );
    return withAction(withAction(refusing, STRIKES + MINUTE, { type: 'delete', object: key }), MENDED, {
      type: 'apply',
      manifests: [manifest],
    });
  };
  return {
    text: `${named(key)} was deleted and created again, and its clean-up in between failed half way.`,
    rare: true,
    plant,
  };
}

/** A kind that the messages call unknown was served once, and its CRD went while the controller was restarted. */
export const lostDefinitions: CauseFamily = ({ suspect: { key }, draft }) =>
  shippedBy(draft, key).flatMap((member): Cause[] => {
    const { kind, group, groupKind } = parseKey(member);
    if (isBuiltin(groupKind) || isFluxKey(member) || !group.includes('.')) return [];
    const version = draft.manifests.get(member)?.apiVersion.split('/')[1];
    const crd = definitionOf({ kind, group, version });
    const gone: Action[] = [
      { type: 'delete', object: keyOf(crd) },
      { type: 'restart', controller: 'kustomize-controller' },
    ];
    const text = `The CRD of ${kind}.${group} was deleted before the objects that use it.`;
    return [
      {
        text,
        check: 'kubectl get crds',
        rare: true,
        plant: (draft) => withAction(withAction(draft, 0, { type: 'apply', manifests: [crd] }), STRIKES, ...gone),
      },
    ];
  });
