import { check, defineController, defineKind, never, objects, replay } from 'stuckcheck';
import { expect, it } from 'vitest';

const App = defineKind('example.com/v1', 'App');

const counting = (options, result) =>
  defineController({
    for: App,
    ...options,
    async reconcile(key, api) {
      const app = await api.get(App, key);
      if (!app) return;
      app.status = { passes: (app.status?.passes ?? 0) + 1 };
      await api.status.update(app);
      return result;
    },
  });

const scenario = (controller, known = []) => ({
  controllers: [controller],
  timeline: [{ apply: [App.object({ metadata: { name: 'a' } })] }],
  properties: [
    never(
      'third-pass',
      objects(App, ({ status }) => status?.passes === 3),
    ),
  ],
  known,
});

it('reports what a count that rises within one instant breaks on its way', async () => {
  const result = await check(scenario(counting()));
  expect(result).toMatchObject({ verdict: 'violated', complete: false, findings: [{ property: 'third-pass' }] });
  expect(result.findings[0].trace.prefix.at(-1).text).not.toMatch(/passes to 4/);
  expect(result.notes).toEqual([expect.stringMatching(/grow without bound/)]);
});

it('does so for one that rises on a timer, and is incomplete even if the finding is known', async () => {
  const slowly = counting({ predicate: (before) => !before }, { requeueAfter: '1m' });
  const result = await replay(scenario(slowly, [{ property: 'third-pass' }]));
  expect(result).toMatchObject({ complete: false, findings: [{ property: 'third-pass', known: true }] });
  expect(result.findings[0].trace.prefix.at(-1).time).toBe('2m');
});
