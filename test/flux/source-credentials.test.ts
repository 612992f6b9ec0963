import { describe, expect, it } from 'vitest';
import { faultsOf, flux, ready, run } from './source-stories.js';

const URL = 'oci://registry.example.com/helm';
const CHART = 'HelmChart/ns/web';

function charts(release: string, auth: unknown, steps: object[], spec: object = { secretRef: { name: 'auth' } }) {
  const apply = [
    flux('HelmRepository', 'charts', { type: 'oci', url: URL, ...spec }),
    flux('HelmChart', 'web', { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } }),
  ];
  return {
    flux: release,
    remotes: { registry: { url: URL, auth, charts: { web: ['1.0.0'] } } },
    timeline: [...steps, { at: '0s', apply }],
  };
}

const token = (at: string, every?: string) => ({ at, every, issueToken: { remote: 'registry', secret: 'ns/auth' } });
const handWritten = {
  at: '0s',
  apply: [
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'auth', namespace: 'ns' },
      stringData: { username: 'flux', password: 'hunter2' },
    },
  ],
};

describe('the shared auth cache', () => {
  it.each([
    [401, []],
    [403, [`eventually-ready ${CHART}`, `fresh-credentials ${CHART}`]],
    [400, [`eventually-ready ${CHART}`, `fresh-credentials ${CHART}`]],
  ])('when an expired token gets %i', (expiredStatus, findings) => {
    expect(faultsOf(charts('0.31.2', { ttl: '1h', expiredStatus }, [token('0s', '20m')])).sort()).toEqual(findings);
  });
});

it('is no stale credential if the Secret has no better one', () => {
  const story = charts('2.3.0', 'gcr', [token('0s'), ready('59m', CHART, 'True'), ready('2h', CHART, 'False', '401')]);
  expect(faultsOf(story)).toEqual([`eventually-ready ${CHART}`]);
});

it('refuses a revoked credential, and takes the next', () => {
  const revoke = { at: '1m', setRemote: { remote: 'registry', revoke: true } };
  const steps = [token('0s'), revoke, ready('6m', CHART, 'False', '401'), token('10m')];
  expect(faultsOf(charts('2.3.0', 'password', steps))).toEqual([]);
});

describe('a Secret written by hand', () => {
  it('is taken to be right, and the report says so without its value', () => {
    const result = run(charts('2.3.0', 'password', [handWritten]));
    expect(result.verdict).toBe('holds');
    expect(result.assumptions.join()).toContain('credentials given for registry');
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });

  it('is wrong where the timeline mints the right one', () => {
    expect(
      faultsOf(charts('2.3.0', 'password', [handWritten, ready('1m', CHART, 'False', '401'), token('2m')])),
    ).toEqual([]);
  });
});

it.each([
  [{ provider: 'aws' }, []],
  [{ provider: 'gcp' }, [`eventually-ready ${CHART}`]],
  [{ provider: 'aws', secretRef: { name: 'left-over' } }, [`eventually-ready ${CHART}`]],
])('logs in to ECR with %j', (spec, findings) => {
  expect(faultsOf(charts('2.3.0', 'ecr', [], spec))).toEqual(findings);
});

it("uses the pull Secret of an OCIRepository's account", () => {
  const account = {
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { name: 'puller', namespace: 'ns' },
    imagePullSecrets: [{ name: 'auth' }],
  };
  const timeline = [
    token('0s'),
    { at: '0s', apply: [account, flux('OCIRepository', 'app', { url: `${URL}/app`, serviceAccountName: 'puller' })] },
  ];
  expect(faultsOf({ remotes: { registry: { url: URL, auth: 'password', files: {} } }, timeline })).toEqual([]);
});
