import { displayKey, type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../../model/kubernetes/object.js';
import { withPath } from '../../../../model/kubernetes/plain-data.js';
import { isBuiltin } from '../../../../model/kubernetes/type-lookup.js';
import { prebuiltFile } from '../../../../model/remotes/prebuilt.js';
import type { Action, Manifests } from '../../../../model/world/action.js';
import { MINUTE } from '../../../engine/duration.js';
import { jsonEqual } from '../../../engine/json.js';
import type { Hypothesis, HypothesisFamily } from '../../hypotheses/hypothesis.js';
import { installs, isFluxKey, liveAt } from '../../read/cluster-evidence.js';
import { getCommand, IN_FULL } from '../../rebuild/commands.js';
import { withoutDefaults } from '../../rebuild/defaults.js';
import {
  ATTEMPT,
  type Draft,
  INJECTED,
  longestInterval,
  MENDED,
  withAction,
  withManifest,
  withSteps,
} from '../../rebuild/draft.js';
import { errorsOf } from '../../rebuild/errors.js';
import { definitionOf, manifestInGit } from '../../rebuild/manifests.js';
import { homeOf } from '../../rebuild/members.js';
import { reverted, revised, shippedBy, takesValues, withNewValues, withoutMember } from '../../rebuild/revise.js';
import { commitOf, configMap, contentFor, fileInGitOf, remoteOf } from '../../rebuild/to-scenario.js';

const SSA = 'kustomize.toolkit.fluxcd.io/ssa';

const byHand = (draft: Draft, manifest: KubeObject): Draft =>
  withAction(draft, 0, { type: 'apply', manifests: [manifest], clientSide: true });

/** The API server forbids one verb on an object, from the time of injection. */
export function refusing(draft: Draft, verb: string, object: ObjectKey, until?: number): Draft {
  const action = { type: 'reject', rule: { verb, object, code: 403 } } as const;
  return withSteps(draft, { at: INJECTED, until, action });
}

/** What a Kustomization or a release installs is changed, or is there already. */
export const changedContent: HypothesisFamily = ({ cluster, symptom: { key }, draft }) => {
  if (!installs(key)) return [];
  const changed: Hypothesis = {
    text: `${displayKey(key)} was changed after it had been installed.`,
    idea: 'changed',
    inject: (draft) => revised(draft, key, INJECTED),
  };
  const each = shippedBy(draft, key).flatMap((member): Hypothesis[] => {
    const live = draft.manifests.get(member) as KubeObject;
    const inGit = manifestInGit(cluster, member) ?? live;
    const asInGit = (draft: Draft): Draft => withManifest(draft, member, inGit);
    const there = {
      text: `${displayKey(member)} was made by hand before ${displayKey(key)} came to install it.`,
      check: getCommand(member, IN_FULL),
      beyond: ['changed'],
    };
    const added = (draft: Draft): Draft => byHand(revised(withoutMember(draft, member), key, INJECTED, draft), live);
    const edited = liveAt(cluster, member) && !jsonEqual(live, inGit);
    const commit: Hypothesis = {
      text: `A commit changed ${displayKey(member)} from what the cluster has.`,
      inject: (draft) =>
        revised(withManifest(draft, member, withoutDefaults(live, inGit)), key, INJECTED, asInGit(draft)),
    };
    return [
      ...(edited ? [commit] : []),
      {
        ...there,
        idea: `there ${member}`,
        beyond: ['changed', commit.text],
        inject: (draft) => byHand(asInGit(draft), live),
      },
      { ...there, idea: `there ${member}`, rare: true, inject: added },
      {
        ...there,
        text: `${there.text} The change that added it has since been taken back.`,
        rare: true,
        beyond: [`there ${member}`],
        inject: (draft) => reverted(added(draft), key, ATTEMPT),
      },
    ];
  });
  return [changed, ...each];
};

/** An object that the evidence does not show is marked in Git as one that Flux treats differently. */
export const markedMembers: HypothesisFamily = ({ cluster, symptom: { key }, draft }) =>
  (parseKey(key).kind === 'Kustomization' ? shippedBy(draft, key) : [])
    .filter((member) => !cluster.objects.get(member)?.observed.length)
    .flatMap((member) =>
      ['IfNotPresent', 'Ignore'].map(
        (policy): Hypothesis => ({
          text: `${displayKey(member)} is marked ${SSA}: ${policy} in Git.`,
          rare: true,
          inject: (draft) => {
            const manifest = draft.manifests.get(member) as KubeObject;
            return withManifest(draft, member, withPath(manifest, ['metadata', 'annotations'], { [SSA]: policy }));
          },
        }),
      ),
    );

/** A Kustomization's folder can't be built: it is empty, uses a variable that nothing sets, or kustomize refuses it. */
export const brokenBuilds: HypothesisFamily = ({ cluster, symptom: { key }, draft }) => {
  const [manifest, remote] = [draft.manifests.get(key), remoteOf(draft, key)];
  if (manifest?.kind !== 'Kustomization' || !remote) return [];
  const folder = `The folder of ${displayKey(key)}`;
  const commit = (path: string, content: Manifests) => (draft: Draft) =>
    withAction(draft, INJECTED, { type: 'commit', remote: remote.name, files: { [path]: content } });
  const unset = { ...configMap('settings', homeOf(manifest)), data: { value: ['$', '{UNSET}'].join('') } };
  const refusal = errorsOf(cluster.objects.get(key)).findLast((error) => error.startsWith('kustomize build failed'));
  const refused = commit(...prebuiltFile(manifest, { error: 'kustomize build failed: the files are invalid' }));
  const usesUnset = `${folder} uses a variable that nothing sets.`;
  const unbuildable = `${folder} has files that kustomize cannot build, for the reason in the message.`;
  return [
    { text: `${folder} has no manifests left.`, inject: commit(fileInGitOf(manifest), []) },
    ...(manifest.spec?.postBuild ? [{ text: usesUnset, inject: commit(fileInGitOf(manifest), [unset]) }] : []),
    ...(refusal ? [{ text: unbuildable, rare: true, foreignWords: true, inject: refused }] : []),
  ];
};

/** The API server refuses a write or a deletion, for good or for a while. */
export const refusedWrites: HypothesisFamily = ({ cluster, symptom: { key }, draft }) => {
  const manifest = draft.manifests.get(key);
  if (draft.shippedBy.has(key)) {
    const text = `The API server refused to delete ${displayKey(key)} at the time when it was taken out of Git.`;
    const until = ATTEMPT + longestInterval(draft);
    return [{ text, inject: (draft) => refusing(draft, 'delete', key, until) }];
  }
  if (!manifest || !installs(key)) return [];
  // A refusal that says why will be repeated. A timeout or an overloaded server says nothing about the next try.
  const errors = errorsOf(cluster.objects.get(key)).join();
  const refused = /invalid|forbidden|denied|immutable|not declared|not allowed/i.test(errors)
    ? shippedBy(draft, key)
    : [];
  return [...refused.flatMap((member) => refusalsOf(manifest, member)), halfDeleted(key, manifest)];
};

function refusalsOf(manifest: KubeObject, member: ObjectKey): Hypothesis[] {
  const key = keyOf(manifest);
  const text = `The API server refuses ${displayKey(member)} as ${displayKey(key)} sends it, for the reason in the message.`;
  const shared = { text, idea: `refused ${member}`, rare: true, foreignWords: true };
  const refusedAtInterval: Hypothesis = {
    ...shared,
    text: `The values of ${displayKey(key)} were changed. ${text.replace('refuses', 'refused')}`,
    inject: (draft) => {
      const until = INJECTED + longestInterval(draft) + MINUTE;
      return withNewValues(refusing(draft, 'get', member, until), key, INJECTED);
    },
  };
  return [
    { ...shared, inject: (draft) => withAction(draft, 0, { type: 'reject', rule: { object: member, code: 422 } }) },
    { ...shared, inject: (draft) => revised(refusing(draft, 'patch', member), key, INJECTED) },
    {
      ...shared,
      text: text.replace('refuses', 'refused'),
      inject: (draft) => revised(refusing(draft, 'get', member, 2 * INJECTED), key, INJECTED),
    },
    ...(takesValues(manifest) ? [refusedAtInterval] : []),
    {
      ...shared,
      text: `The API server refuses to let ${displayKey(key)} delete ${displayKey(member)}, for the reason in the message.`,
      inject: (draft) =>
        withAction(refusing(draft, 'delete', member), ATTEMPT, ...commitOf(withoutMember(draft, member), key)),
    },
  ];
}

function halfDeleted(key: ObjectKey, manifest: KubeObject): Hypothesis {
  const content = contentFor(manifest);
  const member = keyOf(content);
  const inject = (draft: Draft): Draft => {
    const blocked = refusing(withManifest(draft, member, content, key), 'delete', member, INJECTED + 2 * MINUTE);
    const deleted = withAction(blocked, INJECTED + MINUTE, { type: 'delete', object: key });
    return withAction(deleted, MENDED, { type: 'apply', manifests: [manifest] });
  };
  const text = `${displayKey(key)} was deleted and created again, and its clean-up in between failed half way.`;
  return { text, rare: true, inject };
}

/** A kind that the messages call unknown was served once, and its CRD went while the controller was restarted. */
export const lostDefinitions: HypothesisFamily = ({ symptom: { key }, draft }) =>
  shippedBy(draft, key).flatMap((member): Hypothesis[] => {
    const { kind, group, groupKind } = parseKey(member);
    if (isBuiltin(groupKind) || isFluxKey(member) || !group.includes('.')) return [];
    const version = draft.manifests.get(member)?.apiVersion.split('/')[1];
    const crd = definitionOf(parseKey(member), version);
    const gone: Action[] = [
      { type: 'delete', object: keyOf(crd) },
      { type: 'restart', controller: 'kustomize-controller' },
    ];
    const text = `The CRD of ${kind}.${group} was deleted before the objects that use it.`;
    const inject = (draft: Draft): Draft =>
      withAction(withAction(draft, 0, { type: 'apply', manifests: [crd] }), INJECTED, ...gone);
    return [{ text, check: 'kubectl get crds', rare: true, inject }];
  });
