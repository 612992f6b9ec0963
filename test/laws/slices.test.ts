import fc from 'fast-check';
import { defineController, eventuallyAlways, generationChanged, leadsTo, never, objects, watch } from 'stuckcheck';
import { expect, it } from 'vitest';
import { Modelled } from '../../model/custom/needs.js';
import { inOwnTurn } from '../../model/custom/promises.js';
import { analyse } from '../../src/analysis/analyse.js';
import { extensionOf } from '../../src/custom/own-code.js';
import { readOwnScenario } from '../../src/custom/read-own-scenario.js';
import { Widget, widget } from '../library/widgets.js';

const numRuns = Number(process.env.LAWS_RUNS ?? 20);
const seed = Number(process.env.LAWS_SEED ?? 1);
const maxStates = 20_000;

/** Both searches of one design. Without `code`, nothing is known of what it reaches, so all objects are searched together. */
async function bothWays(design, interruptions: 1 | 'all' = 'all') {
  const { scenario, code } = await readOwnScenario(design, {});
  const search = (isSliced, modelled = new Modelled()) => {
    try {
      const extension = extensionOf(scenario, code, modelled);
      const options = { remedies: false, interruptions, maxStates };
      return analyse(scenario, 'check', options, isSliced ? extension : { ...extension, code: undefined }).result;
    } catch (error) {
      if (!modelled.revised) throw error;
      return search(isSliced, new Modelled(modelled.revised));
    }
  };
  return inOwnTurn(() => ({ together: search(false), sliced: search(true) }));
}

const broken = ({ findings }) => [...new Set(findings.map(({ property }) => property))].sort();
const isSliced = ({ bounds }) => bounds.plan.startsWith('each object');

const oneOf = fc.constantFrom;
const call = fc.record({
  does: oneOf(
    'get',
    'get live',
    'list',
    'list live',
    'apply',
    'apply',
    'own',
    'delete',
    'status',
    'remember',
    'recall',
  ),
  on: oneOf('own', 'own', 'own', 'a', 'b'),
  // The default order has the flag in time, so what is done without it must be learnt by the search.
  when: oneOf('always', 'always', 'without the flag'),
});
const program = fc.array(call, { minLength: 1, maxLength: 2 });
const designs = fc.record({
  programs: fc.tuple(program, program),
  hasBystander: fc.boolean(),
  wakes: oneOf('nobody', 'nobody', 'owner', 'namesake', 'a', 'listed'),
  process: oneOf({}, {}, { workers: 2 }, { leaderElection: true }, { resync: '10m' }),
  later: oneOf(undefined, { delete: 'Widget/b' }, { apply: [widget('a', 2)] }, { apply: [mapOf('a', 1)] }),
  faults: oneOf({}, {}, {}, { restart: 1 }, { apiError: 1 }, { stall: 1 }, { slowCall: 1 }, { any: 1 }),
  isAboutBoth: oneOf(false, false, true),
});

function mapOf(name, value) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, labels: { of: name } }, data: { value: `${value}` } };
}

/** Each call reads a number up to 2, or writes one more than it has read. The status has the highest that was read. */
function* follow(calls, own, api) {
  let seen = 0;
  for (const { does, on, when } of calls) {
    if (when !== 'always' && (yield* api.live.get('Secret', { name: 'flag' }))) continue;
    const name = on === 'own' ? own.metadata.name : on;
    const reader = does.endsWith('live') ? api.live : api;
    if (does.startsWith('get')) seen = Number((yield* reader.get('ConfigMap', { name }))?.data.value ?? 0);
    else if (does.startsWith('list')) seen = (yield* reader.list('ConfigMap', { labels: { of: name } })).length;
    else if (does === 'status') seen = (yield* api.get(Widget, { name }))?.status ? 1 : 0;
    else if (does === 'recall') seen = yield* api.recall();
    else if (does === 'remember') yield* api.remember(1);
    else if (does === 'delete') {
      const found = yield* api.live.get('ConfigMap', { name });
      if (found && !own.status) yield* api.delete(found);
    } else if (seen < 2 && !own.status) yield* api.apply(mapOf(name, seen + 1), does === 'own' ? { owner: own } : {});
  }
  if (seen > (own.status?.seen ?? -1)) yield* api.status.patch(own, { status: { seen } });
}

const MAPPERS = {
  namesake: ({ metadata }) => [{ name: metadata.name }],
  a: () => [{ name: 'a' }],
  listed: ({ metadata }, cache) => cache.list(Widget, { selector: `of=${metadata.name}` }).map((it) => it.metadata),
};

/** A property for each thing that can happen, so that the findings say what is reachable. */
function propertiesOf(isAboutBoth) {
  const has = (name, seen) => objects(Widget, (it) => it.metadata.name === name && it.status?.seen === seen);
  const lacks = (name, seen) => objects(Widget, (it) => it.metadata.name !== name || it.status?.seen !== seen);
  const seenBy = (cluster, name) => cluster.get(Widget, { name })?.status?.seen;
  return [
    ...['a', 'b'].flatMap((name) =>
      [0, 1, 2].flatMap((seen) => [
        never(`${name}-sees-${seen}`, has(name, seen)),
        eventuallyAlways(`${name}-ends-with-${seen}`, lacks(name, seen)),
      ]),
    ),
    eventuallyAlways(
      'map-outlives',
      objects('ConfigMap', ({ metadata }, it) => it.get(Widget, metadata) !== undefined),
    ),
    leadsTo(
      'prompt',
      objects(Widget, () => true),
      objects(Widget, ({ status }) => status !== undefined),
      { within: '2s' },
    ),
    ...(isAboutBoth ? [never('both-see-1', (it) => seenBy(it, 'a') === 1 && seenBy(it, 'b') === 1)] : []),
  ];
}

function scenarioOf({ programs, hasBystander, wakes, process, later, faults, isAboutBoth }) {
  const controller = defineController({
    for: Widget,
    predicate: generationChanged,
    ...process,
    memory: 0,
    owns: wakes === 'owner' ? ['ConfigMap'] : [],
    watches: MAPPERS[wakes] ? [watch('ConfigMap', MAPPERS[wakes])] : [],
    *reconcile(key, api) {
      const calls = programs['ab'.indexOf(key.name)];
      const own = calls && (yield* api.live.get(Widget, key));
      if (own) yield* follow(calls, own, api);
    },
  });
  const b = Widget.object({ metadata: { name: 'b', labels: { of: 'a' } }, spec: { size: 1 } });
  const flag = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'flag' } };
  const timeline = [
    { apply: [widget('a'), b, flag] },
    ...(later ? [{ at: '10s', ...later }] : []),
    ...(hasBystander ? [{ at: '1h', apply: [widget('c')] }] : []),
  ];
  return { controllers: [controller], timeline, faults, properties: propertiesOf(isAboutBoth) };
}

it('finds in slices what it finds with all objects together', async () => {
  const counts = { compared: 0, sliced: 0 };
  const agrees = async (design) => {
    const { together, sliced } = await bothWays(scenarioOf(design));
    if (!together.complete) return;
    counts.compared++;
    counts.sliced += Number(isSliced(sliced));
    expect(broken(sliced)).toEqual(broken(together));
  };
  await fc.assert(fc.asyncProperty(designs, agrees), { seed, numRuns, endOnFailure: true });
  if (process.env.LAWS_RUNS) console.log(counts);
  expect(counts.sliced).toBeGreaterThan(numRuns / 4);
}, 3_600_000);

const EXAMPLES = ['cached-discovery', 'leaderless-gap', 'refresh-loop', 'stale-list', 'stranded-entry'];

/** With one more object like the first that a controller reconciles. */
function withAnother(design) {
  const kinds = design.controllers.map((controller) => controller.for.kind ?? controller.for);
  const first = design.timeline.flatMap(({ apply = [] }) => apply).find(({ kind }) => kinds.includes(kind));
  const another = { ...first, metadata: { ...first.metadata, name: 'another' } };
  return { ...design, timeline: [...design.timeline, { at: '0s', apply: [another] }] };
}

it.each(EXAMPLES)('gives the example %s, with one more object, the same findings either way', async (name) => {
  const { scenario } = await import(`../../examples/${name}.ts`);
  for (const isFixed of [false, true]) {
    const { together, sliced } = await bothWays(withAnother(scenario(isFixed)), 1);
    if (together.complete) expect(broken(sliced)).toEqual(broken(together));
    if (!isFixed) expect(sliced.verdict).toBe('violated');
  }
});
