// external-secrets/external-secrets#169: each refresh writes its time to the status, and that write starts the next.
import { defineController, defineKind, defineService, type Scenario } from 'stuckcheck';
import { emit, setup } from 'xstate';

const ExternalSecret = defineKind<{ status?: { refreshTime: string } }>('external-secrets.io/v1', 'ExternalSecret');
const REFRESH_INTERVAL = 6 * 3600_000;

const vault = defineService('vault', setup({}).createMachine({ on: { login: { actions: emit({ type: 'ok' }) } } }));

/** The fix looks at the time of the last refresh first. */
const operator = (fixed: boolean) =>
  defineController({
    for: ExternalSecret,
    owns: ['Secret'],
    async reconcile(key, api) {
      const secret = await api.get(ExternalSecret, key);
      if (!secret) return;
      const left = secret.status ? Date.parse(secret.status.refreshTime) + REFRESH_INTERVAL - api.now().getTime() : 0;
      if (fixed && left > 0) return { requeueAfter: `${left}ms` };
      await api.call(vault, { type: 'login' });
      await api.apply({ kind: 'Secret', metadata: key }, { owner: secret });
      await api.status.patch(secret, { status: { refreshTime: api.now().toISOString() } });
      return { requeueAfter: `${REFRESH_INTERVAL}ms` };
    },
  });

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [operator(fixed)],
  services: [vault],
  timeline: [{ apply: [ExternalSecret.object({ metadata: { name: 'credentials' } })] }],
});

export default scenario(false);
