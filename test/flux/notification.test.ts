import { describe, expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { kustomization, manifest, repository } from '../gitops/repository.js';
import { faultsOf, field, ready, run } from './source-stories.js';

const object = (kind: string, spec: object) =>
  manifest(`notification.toolkit.fluxcd.io/${kind === 'Receiver' ? 'v1' : 'v1beta3'}`, kind, 'ns/a', { spec });
const receiver = (spec = {}) =>
  object('Receiver', {
    type: 'github',
    secretRef: { name: 'a' },
    resources: [{ kind: 'GitRepository', name: 'a' }],
    ...spec,
  });
const provider = (spec: object = { address: 'https://hooks.example.com' }) =>
  object('Provider', { type: 'slack', ...spec });
const alert = object('Alert', { providerRef: { name: 'a' }, eventSources: [{ kind: 'Kustomization', name: '*' }] });
const secret = (stringData: object) => manifest('v1', 'Secret', 'ns/a', { stringData });
const story = (flux: string, apply: object[], ...steps: object[]) => ({
  flux,
  timeline: [{ at: '0s', apply }, ...steps],
});
const explanations = (scenario: object) => run(scenario).findings.map(({ explanation }) => explanation);
const secretRef = { name: 'a' };

it.each(['0.17.2', '0.30.0', '0.36.0', '2.1.2', '2.4.0', '2.9.0'])('all three hold in any order on %s', (flux) => {
  const all = [
    alert,
    provider({ secretRef }),
    receiver(),
    secret({ token: 'x', address: 'https://hooks.example.com' }),
  ];
  expect(faultsOf(story(flux, all), 'check')).toEqual([]);
});

it("leaves a bare name to the scenario's own Provider", () => {
  const own = manifest('pkg.example.com/v1', 'Provider', 'ns/a');
  expect(
    faultsOf(story('2.9.0', [own, secret({ token: 'x' }), receiver()], { at: '1m', stall: { kind: 'Provider' } })),
  ).toEqual([]);
});

it('searches many Alerts and Providers that one Kustomization waits for', async () => {
  const pairs = [...'abcdefgh'].flatMap((name) => [
    manifest('notification.toolkit.fluxcd.io/v1beta2', 'Provider', `default/${name}`, { spec: provider().spec }),
    manifest('notification.toolkit.fluxcd.io/v1beta2', 'Alert', `default/${name}`, {
      spec: { ...alert.spec, providerRef: { name } },
    }),
  ]);
  const { cluster } = repository({
    'clusters/prod/apps.yaml': kustomization('apps', { wait: true }),
    'apps/all.yaml': pairs,
  });
  const scenario = await compileCluster(cluster, { flux: '2.1.2' });
  expect(analyse(scenario, 'check', { remedies: false, maxStates: 2000 }).result.verdict).toBe('holds');
});

describe('a Receiver', () => {
  it('retries until its Secret comes', () => {
    const steps = [
      ready('1m', 'Receiver/ns/a', 'False', `unable to read token from secret 'ns/a' error: secrets "a" not found`),
      { at: '2m', apply: [secret({ token: 'x' })] },
      field('5m', 'Receiver/ns/a', 'status.webhookPath', '/hook/digest'),
    ];
    expect(faultsOf(story('2.9.0', [receiver()], ...steps))).toEqual([]);
  });

  it('loses its path with its token, at the next interval', () => {
    const steps = [
      { at: '1m', delete: 'Secret/ns/a' },
      ready('9m', 'Receiver/ns/a', 'True'),
      { at: '11m', expect: { object: 'Receiver/ns/a', field: 'status.webhookPath', absent: true } },
    ];
    expect(faultsOf(story('2.9.0', [secret({ token: 'x' }), receiver()], ...steps))).toEqual([
      'eventually-ready Receiver/ns/a',
    ]);
  });

  it('takes a Secret that is not seen to have a token', () => {
    const result = run({ ...story('2.9.0', [receiver()]), cluster: { provides: ['Secret/ns/a'] } });
    expect(result.verdict).toBe('holds');
    expect(result.assumed).toContainEqual({ text: expect.stringContaining('key token'), objects: ['Secret/ns/a'] });
  });

  it('stalls on a filter that is not CEL', () => {
    const filtering = (resourceFilter: string) =>
      explanations(story('2.9.0', [secret({ token: 'x' }), receiver({ resourceFilter })]));
    expect(filtering("req.tag.contains('a'")).toEqual([expect.stringMatching(/InvalidCELExpression.*It has stalled/)]);
    expect(filtering("req.?tag.orValue('').lowerAscii().contains(res.metadata.name)")).toEqual([]);
  });
});

describe('a Provider', () => {
  it.each([
    [{}, 'parse "": empty url'],
    [{ address: 'hooks.example.com' }, 'invalid URI for request'],
    [{ secretRef: { name: 'b' } }, 'failed to read secret'],
    [{ secretRef }, 'no address found'],
    [{ address: 'https://example.com', certSecretRef: secretRef }, "no 'ca.crt' key"],
    [{ type: 'github', address: 'https://github.com/a/b', secretRef }, 'github token cannot be empty'],
  ])('with %j holds up its Alert, until both are static', (spec, message) => {
    const objects = [secret({ other: 'x' }), provider(spec), alert];
    expect(run(story('2.1.2', objects)).findings).toMatchObject([
      { object: 'Provider/ns/a', affects: ['Alert/ns/a'], explanation: expect.stringContaining(message) },
    ]);
    expect(faultsOf(story('2.2.0', objects))).toEqual([]);
  });

  it('loses its finalizer in an upgrade to 2.2, and has one again from 2.6', () => {
    const finalizers = (at: string, kind: string, has: boolean) => ({
      at,
      expect: {
        object: `${kind}/ns/a`,
        field: 'metadata.finalizers[0]',
        ...(has ? { equals: 'finalizers.fluxcd.io' } : { absent: true }),
      },
    });
    const steps = [
      ...[finalizers('1m', 'Alert', true), finalizers('1m', 'Provider', true), { at: '2m', upgrade: '2.2.0' }],
      ...[finalizers('3m', 'Alert', false), finalizers('3m', 'Provider', false), { at: '4m', upgrade: '2.6.0' }],
      ...[finalizers('5m', 'Alert', false), finalizers('5m', 'Provider', true), { at: '6m', delete: 'Provider/ns/a' }],
    ];
    expect(faultsOf(story('2.1.2', [provider(), alert], ...steps))).toEqual([]);
  });
});
