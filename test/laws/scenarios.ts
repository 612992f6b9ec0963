import { always, defineController, defineKind, eventuallyAlways, leadsTo, objects } from 'stuckcheck';
import { Widget, widget } from '../library/widgets.js';
import { configMap, flux, GIT, kustomization, seconds } from '../scenarios/small-clusters.js';
import type { Addition, FluxSketch, OwnSketch, Sketch } from './sketches.js';

const CHARTS = 'https://charts.example.com';
const NOTHING: Addition = { unrelated: 0, dependents: 0, addsProperty: false };

const timeOf = ({ at, width }) => (width ? `${seconds(at)}..${seconds(at + width)}` : seconds(at));
const names = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
/** Each waits for the one before it, so the last one's slice holds them all. */
const chain = (first: string, rest: string[], make) =>
  rest.map((name, index) => make(name, { dependsOn: [{ name: rest[index - 1] ?? first }] }));

function gitParts({ hasDependent }, sourceSpec, interval, dependents: string[]) {
  const source = flux('source', 'GitRepository', 'fleet', { url: GIT, ref: { branch: 'main' }, ...sourceSpec });
  const app = kustomization('app', { interval });
  const others = [...(hasDependent ? ['next'] : []), ...dependents];
  const commit = (data, namespace = 'default') => ({
    commit: { remote: 'origin', files: { 'app/map.yaml': [configMap('app', data, { namespace })] } },
  });
  const files = Object.fromEntries(['app', ...others].map((name) => [`${name}/map.yaml`, [configMap(name, {})]]));
  return {
    remote: { url: GIT, files },
    objects: [source, app, ...chain('app', others, kustomization)],
    actions: {
      break: commit({}, 'absent'),
      mend: commit({ a: '1' }),
      commit: commit({ a: '2' }),
      restart: { restart: 'kustomize-controller' },
      suspend: { suspend: 'Kustomization/app' },
      resume: { resume: 'Kustomization/app' },
    },
  };
}

function helmParts(_, sourceSpec, interval, dependents: string[]) {
  const source = flux('source', 'HelmRepository', 'charts', { url: CHARTS, ...sourceSpec });
  const chart = { spec: { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } } };
  const release = (name, spec) => flux('helm', 'HelmRelease', name, { chart, ...spec });
  return {
    remote: { url: CHARTS, charts: { web: ['1.0.0'] } },
    objects: [source, release('app', { interval }), ...chain('app', dependents, release)],
    actions: {
      edit: { patch: { object: 'HelmRelease/app', merge: { spec: { values: { replicas: 2 } } } } },
      publish: { publish: { remote: 'origin', chart: 'web', version: '1.1.0' } },
      restart: { restart: 'helm-controller' },
    },
  };
}

function fluxScenario(sketch: FluxSketch, { unrelated, dependents }: Addition) {
  const { secret, recoversWithin } = sketch;
  const interval = seconds(sketch.interval);
  const sourceSpec = { interval, ...(secret && { secretRef: { name: 'auth' } }) };
  const partsOf = sketch.family === 'git' ? gitParts : helmParts;
  const { remote, objects, actions } = partsOf(sketch, sourceSpec, interval, names('later', dependents));
  const [source, app] = objects;
  const isAdded = ({ metadata }) => metadata.name.startsWith('later');
  const strangers = names('other', unrelated).map((name) =>
    flux('source', 'HelmRepository', name, { url: `https://${name}.example.org` }),
  );
  const all = {
    ...actions,
    'delete source': { delete: `${source.kind}/${source.metadata.name}` },
    'apply source': { apply: [source] },
    'delete app': { delete: `${app.kind}/app` },
    'apply app': { apply: [app] },
    'restart source': { restart: 'source-controller' },
    down: { setRemote: { remote: 'origin', down: true } },
    up: { setRemote: { remote: 'origin', down: false } },
  };
  return {
    flux: sketch.flux,
    remotes: { origin: { ...remote, auth: secret ? 'password' : 'none' } },
    properties: recoversWithin ? [{ 'recovers-within': seconds(recoversWithin) }] : [],
    timeline: [
      { at: '0s', apply: [...objects.filter((each) => !isAdded(each)), ...strangers] },
      // Before any event, so that the last step is still the same, and after the start, which has races enough.
      ...(dependents ? [{ at: '30s', apply: objects.filter(isAdded) }] : []),
      ...(secret ? [{ at: timeOf(secret), issueToken: { remote: 'origin', secret: 'default/auth' } }] : []),
      ...sketch.events.map((event) => ({ at: timeOf(event), ...all[event.what] })),
    ],
  };
}

const Lamp = defineKind<{ status?: { on: boolean } }>('example.com/v1', 'Lamp');
const Label = defineKind<{ status?: { seen: boolean } }>('example.com/v1', 'Label');
const ANSWERS = { error: { error: 'no Secret' }, poll: { requeueAfter: '45s' }, 'give up': undefined };

const lamps = defineController({
  for: Lamp,
  *reconcile(key, api) {
    const lamp = yield* api.live.get(Lamp, key);
    if (lamp) yield* api.status.patch(lamp, { status: { on: !lamp.status?.on } });
  },
});

/** It only reads the Widget. */
const labels = defineController({
  for: Label,
  *reconcile(key, api) {
    const label = yield* api.live.get(Label, key);
    const seen = (yield* api.live.get(Widget, { ...key, name: 'a' })) !== undefined;
    if (label && !label.status) yield* api.status.patch(label, { status: { seen } });
  },
});

/** It copies a Widget's size to a ConfigMap. */
const widgetsOf = ({ readsCache, ownsChild, skipsHandled, period, withoutSecret }: OwnSketch) =>
  defineController({
    for: Widget,
    owns: ownsChild ? ['ConfigMap'] : [],
    memory: {} as { handled?: number },
    backoff: { base: '5s', cap: '80s' },
    *reconcile(key, api) {
      const found = yield* (readsCache ? api : api.live).get(Widget, key);
      if (!found) return void (yield* api.remember({}));
      const again = period ? { requeueAfter: seconds(period) } : undefined;
      const { generation } = found.metadata;
      if (skipsHandled && (yield* api.recall()).handled === generation) return again;
      if (withoutSecret && !(yield* api.live.get('Secret', key))) return ANSWERS[withoutSecret];
      yield* api.apply({ kind: 'ConfigMap', metadata: key, data: { size: String(found.spec.size) } }, { owner: found });
      if (skipsHandled) yield* api.remember({ handled: generation });
      return again;
    },
  });

function ownScenario(sketch: OwnSketch, { unrelated, dependents }: Addition) {
  const { spins, within, withoutSecret, secret } = sketch;
  const sizeIn = (cluster, { metadata }) => cluster.get('ConfigMap', metadata)?.data?.size;
  const isCopied = objects(Widget, (each, cluster) => sizeIn(cluster, each) === String(each.spec.size));
  const isBehind = objects(Widget, (each, cluster) => sizeIn(cluster, each) !== String(each.spec.size));
  const actions = {
    'delete app': { delete: 'Widget/a' },
    'apply app': { apply: [widget('a', 3)] },
    'delete child': { delete: 'ConfigMap/a' },
    edit: { apply: [widget('a', 2)] },
    restart: { restart: 'widget-controller' },
  };
  const added = [
    ...names('other', unrelated).map((name) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name } })),
    ...names('later', Math.min(dependents, 2)).map((name) => Label.object({ metadata: { name } })),
  ];
  const aSecret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' } };
  return {
    controllers: [widgetsOf(sketch), ...(spins ? [lamps] : []), ...(dependents ? [labels] : [])],
    properties: [
      eventuallyAlways('copied', isCopied),
      ...(within ? [leadsTo('copied-soon', isBehind, isCopied, { within: seconds(within) })] : []),
    ],
    timeline: [
      { at: '0s', apply: [widget(), ...(spins ? [Lamp.object({ metadata: { name: 'l' } })] : []), ...added] },
      ...(withoutSecret ? [{ at: timeOf(secret), apply: [aSecret] }] : []),
      ...sketch.events.map((event) => ({ at: timeOf(event), ...actions[event.what] })),
    ],
  };
}

/** The scenario as a user would give it to `check`. */
export function scenarioOf(sketch: Sketch, addition = NOTHING) {
  const scenario = sketch.family === 'own' ? ownScenario(sketch, addition) : fluxScenario(sketch, addition);
  return {
    ...scenario,
    faults: sketch.fault ? { [sketch.fault]: 1 } : {},
    disturb: [],
    properties: [...scenario.properties, ...(addition.addsProperty ? [always('trivial', () => true)] : [])],
  };
}
