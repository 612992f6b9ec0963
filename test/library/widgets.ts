import { check, defineController, defineKind, replay } from 'stuckcheck';

export const Widget = defineKind<{ spec: { size: number }; status?: Record<string, unknown> }>(
  'example.com/v1',
  'Widget',
);

export const widget = (name = 'a', size = 1) => Widget.object({ metadata: { name }, spec: { size } });

/** One Widget, and a controller with this reconciler. */
export const withReconciler = (reconcile, options = {}, rest = {}) => ({
  controllers: [defineController({ for: Widget, reconcile, ...options })],
  timeline: [{ apply: [widget()] }],
  ...rest,
});

export const checking = (...parts: Parameters<typeof withReconciler>) =>
  check(withReconciler(...parts), { remedies: false });

/** Replays, with `expect` steps at the end. */
export const expecting = (scenario, ...expectations) =>
  replay({ ...scenario, timeline: [...scenario.timeline, ...expectations.map((expect) => ({ at: '1h', expect }))] });
