import { REQUESTED_AT } from '../../../model/flux/common/reconcile.js';
import { cliNounIn, fluxKindOf, isFluxGroup } from '../../../model/flux/kinds.js';
import { isWithin } from '../../../model/flux/releases.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { mergePatch } from '../../../model/kubernetes/patch/merge-patch.js';
import type { World } from '../../../model/runtime/definition.js';
import { haltedProcesses } from '../../../model/runtime/process.js';
import type { Action } from '../../../model/world/action.js';
import type { TimelineStep } from '../../../model/world/scenario.js';
import { type ObjectRemedy, type RemedySettings, settingsOfProperty } from '../../../properties/settings.js';
import { MINUTE, SECOND } from '../../engine/duration.js';
import { valueAt } from '../../engine/json.js';
import type { ClusterCase } from '../findings/findings.js';
import { factsIn } from '../findings/run-facts.js';
import { fluxNamespace, quoted } from './upgrade-command.js';

/** Something to try: actions with pauses, in milliseconds, between them. */
export interface Treatment {
  readonly action: string;
  readonly command: string;
  readonly steps: readonly (Action | number)[];
}

/** How often `flux reconcile` polls, and so how soon it can be typed again. */
const TYPING = 2 * SECOND;

export function named(key: ObjectKey): string {
  const { name, namespace } = parseKey(key);
  return `${quoted(name)}${namespace ? ` -n ${quoted(namespace)}` : ''}`;
}

/** With the group, since a bare kind can mean another resource. */
export function resource(key: ObjectKey): string {
  const { kind, group } = parseKey(key);
  const noun = fluxKindOf(key)?.plural ?? kind.toLowerCase();
  return `${quoted(group ? `${noun}.${group}` : noun)} ${named(key)}`;
}

export function patching(
  action: string,
  object: ObjectKey,
  patch: Pick<Action & { type: 'patch' }, 'merge' | 'json'>,
): Treatment {
  const body = quoted(JSON.stringify(patch.json ?? patch.merge));
  const command = `kubectl patch ${resource(object)} --type=${patch.json ? 'json' : 'merge'} -p ${body}`;
  return { action, command, steps: [{ type: 'patch', object, ...patch }] };
}

export function throughFlux(object: ObjectKey, world: World, release: string): Treatment[] {
  const kind = fluxKindOf(object);
  const noun = kind && world.installedCrd(kind.groupKind) && cliNounIn(kind, release);
  if (!kind || !noun) return [];
  const flux = (verb: string): string => `flux ${verb} ${noun} ${named(object)}`;
  const reconcile: Action = { type: 'reconcile', object };
  const flags = Object.entries(kind.reconcileFlags ?? {}).filter(([, from]) => isWithin(release, { from }));
  const withFlag = (flag: string): Treatment => {
    const annotations = { [REQUESTED_AT]: flag, [`reconcile.fluxcd.io/${flag}At`]: flag };
    const request: Action = { type: 'patch', object, manager: 'flux', merge: { metadata: { annotations } } };
    return { action: `reconcile-${flag}`, command: `${flux('reconcile')} --${flag}`, steps: [request] };
  };
  return [
    { action: 'reconcile', command: flux('reconcile'), steps: [reconcile] },
    {
      action: 'reconcile-twice',
      command: `${flux('reconcile')}; ${flux('reconcile')}`,
      steps: [reconcile, TYPING, reconcile],
    },
    {
      action: 'suspend-resume',
      command: `${flux('suspend')} && ${flux('resume')}`,
      steps: [{ type: 'suspend', object }, TYPING, { type: 'resume', object }],
    },
    ...flags.map(([flag]) => withFlag(flag)),
  ];
}

/** The object's manifest as the user has it by the end: the last applied, with their own later patches of its spec. */
export function lastApplyOf(object: ObjectKey, timeline: readonly TimelineStep[]) {
  let last: (Action & { readonly type: 'apply' }) | undefined;
  for (const { action } of timeline) {
    const writes = action.type === 'apply' || action.type === 'replace';
    const manifests = writes ? action.manifests.filter((manifest) => keyOf(manifest) === object) : [];
    if (manifests.length > 0)
      last = action.type === 'apply' ? { ...action, manifests } : { ...last, type: 'apply', manifests };
    const isOwnPatch =
      action.type === 'patch' && action.object === object && (action.manager ?? 'kubectl') === 'kubectl';
    const spec = isOwnPatch ? valueAt(action.merge, 'spec') : undefined;
    if (last && spec)
      last = { ...last, manifests: last.manifests.map((each) => mergePatch(each, { spec }) as KubeObject) };
  }
  return last;
}

/** Whatever made the object makes it again: a controller by itself, the user by applying it once more. */
function recreating({ cause, timeline }: ClusterCase, isManaged: boolean): Treatment {
  const object = cause.root.subject;
  const remove = `kubectl delete ${resource(object)}`;
  const deletion: Action = { type: 'delete', object };
  const last = lastApplyOf(object, timeline);
  if (!last || isManaged) return { action: 'recreate', command: remove, steps: [deletion] };
  return {
    action: 'recreate',
    command: `${remove} && kubectl apply -f <manifest of ${displayKey(object)}>`,
    steps: [deletion, MINUTE, last],
  };
}

/** An installer with no setting to force a change can still apply it once the object that refuses it is gone. */
function clearingTheWay({ cause, counterexample }: ClusterCase, nudges: readonly Treatment[]): Treatment[] {
  const { subject } = cause.root;
  const kind = fluxKindOf(subject);
  const refused = factsIn(counterexample.run.instants, 'request').findLast(
    ({ by, code, before, message }) => by === subject && code === 422 && before && message?.includes('immutable'),
  );
  const nudge = nudges.findLast(({ action }) => action === 'reconcile-force' || action === 'suspend-resume');
  if (!kind?.installs || kind.forceSettings || !refused || !nudge) return [];
  const command = `kubectl delete ${resource(refused.object)} && ${nudge.command}`;
  return [
    { action: 'delete-refusing', command, steps: [{ type: 'delete', object: refused.object }, TYPING, ...nudge.steps] },
  ];
}

/** By kind, the data that goes with an object and that no manifest brings back. */
const DATA: Readonly<Record<string, string>> = {
  PersistentVolumeClaim: 'the volume of',
  PersistentVolume: 'what is stored on',
  Namespace: 'everything in',
  CustomResourceDefinition: 'every object of',
};

/** The data that is lost if an object is deleted, in words. The models do not hold volumes, nor what an operator keeps. */
export function dataLostWith(object: KubeObject, world: World): string | undefined {
  const name = displayKey(keyOf(object));
  const { kind, group, groupKind } = parseKey(keyOf(object));
  if (Object.hasOwn(DATA, kind)) return `${DATA[kind]} ${name}`;
  const fluxKind = fluxKindOf(object);
  // What it applied goes with it, unless it is suspended or told not to prune.
  const uninstalls = fluxKind?.installs && object.spec?.prune !== false && !object.spec?.suspend;
  if (uninstalls) return `any volume claims that ${name} installed`;
  const isOperated = group.includes('.') && !group.endsWith('.k8s.io') && !isFluxGroup(group);
  const isModelled = world.processes.some(({ controllers }) => controllers.some((each) => each.kind === groupKind));
  return isOperated && !isModelled ? `whatever an operator keeps for ${name}` : undefined;
}

/** The release that the cluster runs once the timeline is over. */
export function lastReleaseIn({ timeline }: ClusterCase, { scenario }: World): string {
  return timeline.flatMap(({ action }) => (action.type === 'upgrade' ? [action.flux] : [])).at(-1) ?? scenario.flux;
}

function deploymentOf(controller: string, world: World): string {
  const isFlux = world.models.some(
    ({ isUsers, processes }) => !isUsers && processes?.some(({ name }) => name === controller),
  );
  return `deployment/${quoted(controller)}${isFlux ? ` -n ${quoted(fluxNamespace(world))}` : ''}`;
}

const FOR_OWN_PROPERTIES: RemedySettings = { remedies: ['recreate'] };

/** The remedies worth trying on a finding. */
export function treatmentsFor(entry: ClusterCase, world: World): Treatment[] {
  const { root } = entry.cause;
  const { subject } = root;
  const { instants, space, last } = entry.counterexample.run;
  const handled = [...factsIn(instants, 'write'), ...factsIn(instants, 'read').filter(({ managed }) => managed)];
  const manager = handled.findLast(
    ({ by, object, actor }) => by && by !== subject && object === subject && actor.endsWith('-controller'),
  )?.by;
  const isReconciled = factsIn(instants, 'result').some(({ by }) => by === subject);
  const { remedies, blamesApplier } = settingsOfProperty(root.property.name) ?? FOR_OWN_PROPERTIES;
  const isManagersFault = !isReconciled || blamesApplier;
  const agent = (isManagersFault && manager) || subject;
  const process = world.processes.find(({ controllers }) =>
    controllers.some(({ kind }) => kind === parseKey(agent).groupKind),
  );
  const treatments = throughFlux(agent, world, lastReleaseIn(entry, world));
  treatments.push(...clearingTheWay(entry, treatments));
  const halted = haltedProcesses(space.view(last.state));
  // A Deployment with no replicas has nothing to restart.
  if (process && !halted.includes(process.name)) {
    const command = `kubectl rollout restart ${deploymentOf(process.name, world)}`;
    treatments.push({ action: 'restart', command, steps: [{ type: 'restart', controller: process.name }] });
  }
  if (halted.length > 0) {
    const command = halted.map((name) => `kubectl scale --replicas=1 ${deploymentOf(name, world)}`).join(' && ');
    treatments.push({ action: 'start', command, steps: halted.map((controller) => ({ type: 'restart', controller })) });
  }
  if (!subject.includes('/')) return treatments;
  const extra = (valueAt(root.detail, 'extraFields') ?? []) as readonly (readonly (string | number)[])[];
  // From the back, so that removing one list item does not move the next.
  const json = [...extra].reverse().map((path) => ({ op: 'remove', path: pointer(path) }));
  const offered: Record<ObjectRemedy, Treatment | false> = {
    recreate: recreating(entry, manager !== undefined),
    'remove-finalizer': patching('remove-finalizer', subject, { merge: { metadata: { finalizers: null } } }),
    'remove-field': extra.length > 0 && patching('remove-field', subject, { json }),
    'reset-managed-fields':
      extra.length > 0 && patching('reset-managed-fields', subject, { merge: { metadata: { managedFields: [{}] } } }),
  };
  return [...treatments, ...remedies.flatMap((remedy) => offered[remedy] || [])];
}

export const pointer = (path: readonly (string | number)[]): string =>
  path.map((part) => `/${String(part).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
