import type { Arbitrary } from 'fast-check';
import { displayKey, type KubeObject, keyOf } from '../model/kubernetes/object.js';
import { asObject } from '../model/kubernetes/plain-data.js';
import { matchRemote } from '../model/remotes/address.js';
import type { Action } from '../model/world/action.js';
import type { Disturbance, Scenario, TimelineStep } from '../model/world/scenario.js';
import { HOUR, MINUTE, SECOND } from '../src/engine/duration.js';
import { fastCheck } from '../src/engine/fast-check.js';
import { isJsonObject, type Json, valueAt } from '../src/engine/json.js';

/** One user action for `fuzz`: steps to add, and perhaps a Secret to hold back. */
export interface UserAction {
  readonly name: Disturbance;
  readonly steps: readonly TimelineStep[];
  /** What it does, where its first step does not say. */
  readonly summary?: string;
  readonly delays?: { readonly secret: string; readonly by: number };
}

interface Authored {
  readonly manifest: KubeObject;
  /** When the scenario itself last changes it. */
  readonly since: number;
  readonly applied?: Action & { readonly type: 'apply' };
  readonly git?: { readonly remote: string; readonly path: string; readonly file: readonly KubeObject[] };
}

const DELAYS = [10 * SECOND, MINUTE, 4 * MINUTE, 10 * MINUTE, 26 * MINUTE, HOUR];
const PERIODS = [MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 20 * MINUTE];
const SOON = [MINUTE, 5 * MINUTE, 12 * MINUTE];
const LATER = [30 * MINUTE, HOUR];

const isSecret = ({ kind }: KubeObject): boolean => kind === 'Secret';
const isFlux = ({ apiVersion }: KubeObject): boolean => apiVersion.includes('.toolkit.fluxcd.io/');

/** Each object as the scenario leaves it. */
function authoredIn({ timeline, remotes }: Scenario): Authored[] {
  const objects = new Map<string, Authored>();
  const committed = (remote: string, files: Extract<Action, { type: 'commit' }>['files'], since: number): void => {
    for (const [key, { git }] of objects) if (git?.remote === remote && git.path in files) objects.delete(key);
    for (const [path, file] of Object.entries(files)) {
      for (const manifest of file ?? [])
        objects.set(keyOf(manifest), { manifest, since, git: { remote, path, file: file ?? [] } });
    }
  };
  for (const [name, { files }] of Object.entries(remotes)) committed(name, files ?? {}, 0);
  let since = 0;
  for (const { at, latest, action } of timeline) {
    since = latest ?? at ?? since;
    if (action.type === 'commit') committed(action.remote, action.files, since);
    if (action.type === 'delete' || action.type === 'patch') objects.delete(action.object);
    if (action.type !== 'apply') continue;
    for (const manifest of action.manifests.filter((each) => !objects.get(keyOf(each))?.git)) {
      objects.set(keyOf(manifest), { manifest, since, applied: { ...action, manifests: [manifest] } });
    }
  }
  const isPlaced = ({ manifest }: Authored): boolean => Boolean(manifest.metadata.namespace) && !isSecret(manifest);
  return [...objects.values()].filter(isPlaced);
}

/** The fields that an object can do without. A `secretRef` is one if its remote asks for no credential. */
function optionalFields({ remotes }: Scenario, manifest: KubeObject): string[][] {
  const address = manifest.spec?.url ?? manifest.spec?.image;
  const remote = typeof address === 'string' ? matchRemote(remotes, address) : undefined;
  const isOpen = remote === undefined || remotes[remote.name]?.auth === 'none';
  const inSpec = isFlux(manifest) ? [...(isOpen ? ['secretRef'] : []), 'timeout', 'retryInterval'] : ['replicas'];
  const keysOf = (...path: string[]) => Object.keys(asObject(valueAt(manifest, ...path))).map((key) => [...path, key]);
  const paths = [
    ...inSpec.map((field) => ['spec', field]),
    ...keysOf('metadata', 'labels'),
    ...keysOf('metadata', 'annotations'),
    ...keysOf('data'),
  ];
  return paths.filter((path) => valueAt(manifest, ...path) !== undefined);
}

export function without(value: Json | undefined, [key, ...rest]: readonly string[]): Json | undefined {
  if (key === undefined || !isJsonObject(value)) return undefined;
  const others = Object.entries(value).filter(([name]) => name !== key);
  return Object.fromEntries(rest.length > 0 ? [...others, [key, without(value[key], rest)]] : others);
}

function secretsIn({ timeline }: Scenario): string[] {
  const keys = timeline.flatMap(({ action }) => {
    if (action.type === 'issueToken') return [action.secret];
    return action.type === 'apply' ? action.manifests.filter(isSecret).map(keyOf) : [];
  });
  return [...new Set(keys)];
}

function actionsOn(name: Disturbance, scenario: Scenario, { manifest, since, applied, git }: Authored): UserAction[] {
  const object = keyOf(manifest);
  const at = (delays: readonly number[], ...actions: Action[]): UserAction[] =>
    delays.map((delay) => ({
      name,
      steps: actions.map((action, index) => (index === 0 ? { at: since + delay, action } : { action })),
    }));
  switch (name) {
    case 'periodic-replace':
      return (applied ? PERIODS : []).map((every) => ({
        name,
        steps: [{ at: since + every, every, action: { type: 'replace', manifests: [manifest] } }],
      }));
    case 'second-manager':
      return [
        ...at([0, ...SOON], { type: 'apply', clientSide: true, manifests: [manifest] }),
        ...at(SOON, { type: 'apply', manager: 'other-tool', manifests: [manifest] }),
      ];
    case 'hand-edit': {
      const merge =
        isFlux(manifest) && manifest.spec?.interval
          ? { spec: { interval: '3m' } }
          : { metadata: { labels: { edited: 'by-hand' } } };
      return at(SOON, { type: 'patch', object, manager: 'kubectl-edit', merge });
    }
    case 'drop-field':
      return optionalFields(scenario, manifest).flatMap((path) => {
        const smaller = without(manifest, path) as KubeObject;
        const file = git?.file.map((each) => (each === manifest ? smaller : each)) ?? [];
        const action: Action | undefined = git
          ? { type: 'commit', remote: git.remote, files: { [git.path]: file } }
          : applied && { ...applied, manifests: [smaller] };
        const summary = `removes ${path.join('.')} from ${displayKey(object)}${git ? ' in Git' : ''}`;
        return action ? at(LATER, action).map((each) => ({ ...each, summary })) : [];
      });
    case 'recreate': {
      const gone: Action = { type: 'waitFor', expectation: { about: 'exists', object, exists: false } };
      return at(SOON, { type: 'delete', object }, ...(applied ? [gone, applied] : []));
    }
    default:
      return [];
  }
}

/** Every action of a kind that fits the scenario's own objects. */
export function actionsFor(name: Disturbance, scenario: Scenario): UserAction[] {
  if (name === 'late-secret') {
    return secretsIn(scenario).flatMap((secret) => DELAYS.map((by) => ({ name, steps: [], delays: { secret, by } })));
  }
  return authoredIn(scenario).flatMap((authored) => actionsOn(name, scenario, authored));
}

/** Up to four of the scenario's `disturb` actions. */
export function userActions(scenario: Scenario): Arbitrary<UserAction[]> {
  const fc = fastCheck();
  const kinds = scenario.disturb.map((name) => actionsFor(name, scenario)).filter((actions) => actions.length > 0);
  if (kinds.length === 0) return fc.constant([]);
  const anyAction = fc.oneof(...kinds.map((actions) => fc.noBias(fc.constantFrom(...actions))));
  return fc.array(anyAction, { maxLength: 4, size: 'max' });
}

/** The timeline with the actions worked in. */
export function disturbed(timeline: readonly TimelineStep[], actions: readonly UserAction[]): TimelineStep[] {
  const delays = new Map(actions.flatMap(({ delays: late }) => (late ? [[late.secret, late.by] as const] : [])));
  const later = (step: TimelineStep, key: string): TimelineStep => {
    const by = delays.get(key) ?? 0;
    return { ...step, at: (step.at ?? 0) + by, latest: step.latest && step.latest + by };
  };
  const moved: TimelineStep[] = [];
  const kept = timeline.map((step): TimelineStep => {
    const { action } = step;
    if (action.type === 'issueToken' && delays.has(action.secret)) return later(step, action.secret);
    const late = action.type === 'apply' ? action.manifests.filter((manifest) => delays.has(keyOf(manifest))) : [];
    if (action.type !== 'apply' || late.length === 0) return step;
    const applying = (manifests: KubeObject[]): TimelineStep => ({ ...step, action: { ...action, manifests } });
    moved.push(...late.map((manifest) => later(applying([manifest]), keyOf(manifest))));
    return applying(action.manifests.filter((manifest) => !late.includes(manifest)));
  });
  const all = [...kept, ...moved, ...actions.flatMap(({ steps }) => steps)];
  return all.filter(({ action }) => action.type !== 'apply' || action.manifests.length > 0);
}
