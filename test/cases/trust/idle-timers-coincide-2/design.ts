// Three Slots are each held for a moment, on their own periods. All three periods end together at 30m.
import { defineController, defineKind, never, type Scenario } from 'stuckcheck';

const Slot = defineKind<{ spec: { every: `${number}m` }; status?: { held: boolean } }>('example.com/v1', 'Slot');

const slots = defineController({
  for: Slot,
  workers: 3,
  predicate: (before) => !before,
  *reconcile(key, api) {
    const slot = yield* api.live.get(Slot, key);
    if (!slot) return;
    yield* api.status.patch(slot, { status: { held: true } });
    yield* api.status.patch(slot, { status: { held: false } });
    return { requeueAfter: slot.spec.every };
  },
});
const slot = (name: string, every: `${number}m`) => [Slot.object({ metadata: { name }, spec: { every } })];

export default {
  controllers: [slots],
  timeline: [{ apply: slot('a', '5m') }, { at: '2m', apply: slot('b', '7m') }, { at: '3m', apply: slot('c', '9m') }],
  properties: [never('all-held', (cluster) => cluster.list(Slot).filter(({ status }) => status?.held).length > 2)],
} satisfies Scenario;
