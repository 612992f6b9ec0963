import { expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';
import { Masker } from '../../src/secrets/masker.js';
import { hideInMessage } from '../../src/secrets/messages.js';
import { withoutSecrets } from '../../src/secrets/placeholders.js';
import { helmRelease, manifest, secret } from '../gitops/repository.js';
import { base64 } from './planted.js';

it.each(['blocked-repository', 'secret-ref-stays'])(
  'leaves the report of %s as it is, beside everyday values',
  (name) => {
    const scenario = loadScenario(`scenarios/${name}.yaml`);
    const { result } = analyse(scenario, 'replay');
    const words = ['e', '1', 'true', 'Ready', 'False', 'main', 'admin', 'infra', 'charts', '5m', 'cures', 'violated'];
    const values = {
      components: ['source-controller', 'image-reflector-controller'],
      alertOn: ['ReconciliationSucceeded', 'AuthenticationFailed'],
      namespace: 'flux-system',
      tag: '0.26.0',
    };
    const everyday = [secret('default/a', { ...words }), helmRelease('default/b', { values })];
    expect(new Masker([scenario, everyday]).mask(result)).toEqual(result);
  },
  60_000,
);

it.each([
  ['https://me@example.com:pw@git.example.com/a', 'https://(hidden):(hidden)@git.example.com/a'],
  ['parse "https://me:p/w@git.example.com"', 'parse "https://(hidden):(hidden)/(hidden)@git.example.com"'],
  ['https://s3.example.com/a?X-Amz-Signature=abc&b=c', 'https://s3.example.com/a?X-Amz-Signature=(hidden)&b=c'],
  ['bad map[data:map[a:p]w] kind:Secret]: refused', 'bad map[data:map[(hidden)] kind:Secret]: refused'],
])('hides what %s gives away', (message, hidden) => {
  expect(hideInMessage(message)).toBe(hidden);
});

it.each([
  'ssh://git@git.example.com:22/a',
  'oci://registry.example.com:5000/a@sha256:abc',
  'Applied revision: main@sha1:abc, from https://git.example.com/a by me@example.com',
  'Apply failed with 1 conflict: .data.key',
])('leaves %s as it is', (message) => {
  expect(hideInMessage(message)).toBe(message);
});

it('saves equal secrets as equal, different ones as different, and invalid ones as invalid', () => {
  const object = 'Secret/default/s';
  const data = { a: base64('hunter2'), b: base64('hunter3'), c: 'hunter!' };
  const timeline = [
    { apply: [manifest('v1', 'Secret', 'default/s', { data })] },
    { patch: { object, merge: { stringData: { a: 'hunter3' }, data: { b: null } } } },
    { expect: { object, field: '.data.a', equals: base64('hunter2') } },
  ];
  const saved = parseScenario(saveScenario(withoutSecrets(parseScenario({ timeline }))));
  expect(saved.timeline.map(({ action }) => action)).toMatchObject([
    { manifests: [{ data: { a: base64('redacted-1'), b: base64('redacted-2'), c: 'redacted-3' } }] },
    { merge: { stringData: { a: 'redacted-2' }, data: { b: null } } },
    { expectation: { equals: base64('redacted-1') } },
  ]);
});

it('leaves a common word that is the value of a literal', () => {
  const overlay = { secretGenerator: [{ name: 'app', literals: ['DEBUG=False', 'TOKEN=swordfish'] }] };
  const masker = new Masker({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', ...overlay });
  expect(masker.mask('Ready=False: swordfish')).toBe('Ready=False: (hidden)');
});

it("hides a password among a chart's arguments, but not a name", () => {
  const args = ['--ingress.class=traefik', '--password=letmein'];
  const masker = new Masker([helmRelease('default/traefik', { values: { args } })]);
  expect(masker.mask('IngressRoute.traefik.io: letmein')).toBe('IngressRoute.traefik.io: (hidden)');
});
