// The controller fails until a Secret comes, which it does not watch. Its retries are at 10s, 30s, 70s, 110s, 150s...
import { defineController, defineKind, leadsTo, objects, type Scenario } from 'stuckcheck';

const Login = defineKind<{ status?: { done: boolean } }>('example.com/v1', 'Login');
const logins = defineController({
  for: Login,
  backoff: { base: '10s', cap: '40s' },
  *reconcile(key, api) {
    const login = yield* api.live.get(Login, key);
    if (!login) return;
    if (!(yield* api.live.get('Secret', key))) return { error: 'no Secret' };
    yield* api.status.patch(login, { status: { done: true } });
  },
});
const hasSecret = objects('Secret', () => true);
const isDone = objects(Login, ({ status }) => status?.done === true);

export default {
  controllers: [logins],
  timeline: [
    { apply: [Login.object({ metadata: { name: 'a' } })] },
    { at: '375s..385s', apply: [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' } }] },
  ],
  properties: [leadsTo('done-soon', hasSecret, isDone, { within: '16s' })],
} satisfies Scenario;
