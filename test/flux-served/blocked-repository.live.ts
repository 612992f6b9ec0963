// scenarios/blocked-repository.yaml, with seconds for its minutes.
import { expect, it } from 'vitest';
import { replay } from '../../src/api/index.js';
import { controller, definitions } from './controllers.js';
import { openRemote } from './remote.js';

const SECRET = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'charts-auth', namespace: 'infra' },
  stringData: { username: 'reader', password: 'not-a-real-password' },
};

async function replayed({ isReplaced, secretAt }) {
  const { url, requests } = await openRemote({ auth: 'password', charts: { redis: { '1.0.0': [] } } });
  const manifests = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'HelmRepository',
    metadata: { name: 'charts', namespace: 'infra' },
    spec: { url, interval: '5m', secretRef: { name: SECRET.metadata.name } },
  };
  const timeline = [
    { apply: definitions() },
    { at: secretAt, apply: SECRET },
    { at: '1s', apply: { manager: 'helm-controller', clientSide: true, manifests } },
    ...(isReplaced ? [{ at: '3s', every: '3s', replace: { manager: 'helm-controller', manifests } }] : []),
  ];
  // A violation must outlast three quiet times, and so at least one retry.
  const result = await replay({ controllers: [controller('source', '--max-retry-delay=10s')], quiet: '5s', timeline });
  return { ...result, requests };
}

it('shows the repository blocked when its Secret is late and something keeps replacing it', async () => {
  const { verdict, findings, requests, notes } = await replayed({ isReplaced: true, secretAt: '20s' });
  expect(verdict, notes.join('\n')).toBe('violated');
  expect(findings).toMatchObject([{ property: 'eventually-ready', object: 'HelmRepository/infra/charts' }]);
  expect(findings[0].explanation).toContain('not found');
  expect(requests).toEqual([]);
  // It was not merely waiting: it has tried again since the Secret came, and only put its finalizer back.
  const steps = findings[0].trace.prefix;
  const since = steps.slice(steps.findIndex(({ actor, text }) => actor === 'user' && text.includes('Secret/')));
  const writes = since.filter(({ actor, text }) => actor === 'source-controller' && /^patch HelmRepository/.test(text));
  expect(writes.length).toBeGreaterThanOrEqual(2);
});

it.for([
  { isReplaced: false, secretAt: '20s' },
  { isReplaced: true, secretAt: '0s' },
])('holds for the twin %j', async (twin) => {
  const { verdict, requests, notes } = await replayed(twin);
  expect(verdict, notes.join('\n')).toBe('holds');
  expect(requests.map(({ url }) => url.pathname)).toContain('/index.yaml');
});
