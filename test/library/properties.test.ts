import {
  always,
  check,
  eventuallyAlways,
  fuzz,
  leadsTo,
  never,
  objects,
  replay,
  requests,
  sometimes,
} from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { Widget, widget, withReconciler } from './widgets.js';

/** Marks a Widget as working, and a minute later as done. One of size 0 is never done. */
function* reconcile(key, api) {
  const object = yield* api.live.get(Widget, key);
  if (!object || (object.status && object.spec.size === 0)) return;
  const phase = object.status ? 'done' : 'working';
  yield* api.status.patch(object, { status: { phase } });
  return phase === 'done' ? undefined : { requeueAfter: '1m' };
}

const scenario = (property, ...steps) =>
  withReconciler(
    reconcile,
    { predicate: (before) => !before },
    {
      timeline: steps.length > 0 ? steps : [{ apply: [widget()] }],
      properties: [property].flat(),
    },
  );
const inPhase = (phase) => objects(Widget, ({ status }) => status?.phase === phase);
const stuck = { apply: [widget('a'), widget('b', 0)] };
const anyIs = (phase) => (cluster) => cluster.list(Widget).some(({ status }) => status?.phase === phase);

describe('properties of a cluster', () => {
  it.each([
    [
      'holds',
      always(
        'p',
        objects(Widget, ({ spec }) => spec.size === 1),
      ),
    ],
    ['violated', always('p', (cluster) => !anyIs('working')(cluster))],
    ['holds', never('p', inPhase('failed'))],
    ['violated', never('p', inPhase('working'))],
    [
      'holds',
      never(
        'p',
        requests(Widget, ({ verb }) => verb === 'delete'),
      ),
    ],
    [
      'violated',
      never(
        'p',
        requests(
          Widget,
          ({ verb, subresource, actor }) => `${actor} ${verb} ${subresource}` === 'widget-controller patch status',
        ),
      ),
    ],
    ['holds', sometimes('p', inPhase('done'))],
    ['violated', sometimes('p', inPhase('failed'))],
    [
      'violated',
      sometimes(
        'p',
        requests('Secret', () => true),
      ),
    ],
    ['holds', eventuallyAlways('p', anyIs('done'))],
    ['violated', eventuallyAlways('p', inPhase('working'))],
    [
      'holds',
      eventuallyAlways(
        'p',
        requests(Widget, () => false),
      ),
    ],
    ['holds', leadsTo('p', inPhase('working'), inPhase('done'))],
    ['violated', leadsTo('p', inPhase('done'), inPhase('working'))],
    [
      'holds',
      leadsTo(
        'p',
        requests(Widget, ({ actor }) => actor === 'user'),
        anyIs('done'),
        { within: '1m' },
      ),
    ],
    ['violated', leadsTo('p', inPhase('working'), inPhase('done'), { within: '59s' })],
    [
      'holds',
      leadsTo(
        'p',
        inPhase('working'),
        requests(Widget, ({ after }) => after?.status?.phase === 'done'),
      ),
    ],
  ])('%s, case %#, in every mode', async (verdict, property) => {
    const results = [
      await check(scenario(property), { remedies: false }),
      await replay(scenario(property), { remedies: false }),
      await fuzz(scenario(property), { remedies: false, runs: 5, seed: 1 }),
    ];
    expect(results.map((result) => result.verdict)).toEqual([verdict, verdict, verdict]);
  });

  it('keeps an obligation for each object, until the object goes', async () => {
    const finishes = leadsTo('finishes', inPhase('working'), inPhase('done'));
    expect((await check(scenario(finishes, stuck))).findings.map(({ object }) => object)).toEqual(['Widget/default/b']);
    expect(await check(scenario(finishes, stuck, { at: '1h', delete: 'Widget/b' }))).toHold();
  });

  it('sees a state that lasts for one step', async () => {
    const timeline = [{ apply: [widget()] }, { delete: 'Widget/a' }];
    expect(await check(scenario(never('p', inPhase('working')), ...timeline))).toViolate('p');
  });

  it('can be switched off, or known', async () => {
    const property = never('p', inPhase('working'));
    expect(await check(scenario([property, { p: false }]))).toHold();
    const known = await check({ ...scenario(property), known: [{ property: 'p' }] });
    expect(known).toHold();
    expect(known).toViolate('p');
  });
});
