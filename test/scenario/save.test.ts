import { expect, it } from 'vitest';
import { findScenarios } from '../../src/scenario/find-scenarios.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';
import { configMap, withSteps } from './samples.js';

const PLACES = ['file', 'location', 'locations'];
const meaning = (scenario: object) =>
  JSON.parse(
    JSON.stringify(scenario, (key, value) => {
      if (PLACES.includes(key)) return undefined;
      return value?.kind === 'Secret' && value.metadata ? value.metadata.name : value;
    }),
  );

it('loads every bundled scenario back as it was', () => {
  const files = findScenarios('scenarios');
  expect(files.length).toBeGreaterThanOrEqual(10);
  for (const file of files) {
    const saved = saveScenario(loadScenario(file));
    expect(meaning(parseScenario(saved)), file).toEqual(meaning(loadScenario(file)));
    expect(saveScenario(parseScenario(saved)), file).toBe(saved);
  }
});

it('loads every action and key back as it was', () => {
  const object = 'HelmRepository/infra/charts';
  const awkward = JSON.stringify([configMap('a', { a: 'yes', b: '0.30', c: 'x\n y\n', d: '\u001b[2J', '<<': 'e' })]);
  const scenario = parseScenario(`${withSteps(
    `{ at: 1s..2m, refused: denied, apply: { manifests: ${awkward}, manager: me, clientSide: true, force: false } }`,
    `{ at: 1.5s, every: 5m, until: 3d, replace: ${awkward} }`,
    `{ patch: { object: ${object}, merge: { spec: { secretRef: null } }, subresource: status } }`,
    `{ patch: { object: ${object}, json: [{ op: remove, path: /spec/secretRef }] } }`,
    ...['delete', 'reconcile', 'suspend', 'resume'].map((action) => `{ ${action}: ${object} }`),
    `{ commit: { remote: charts, files: { a.yaml: null, b.yaml: ${awkward} } } }`,
    '{ publish: { remote: charts, chart: redis, version: 1.10 } }',
    '{ publish: { remote: charts, tag: 2.0 } }',
    '{ setRemote: { remote: charts, auth: { ttl: 1h }, down: false, delay: 2s, revoke: true } }',
    '{ restart: { controller: source-controller, down: 1m, keepStorage: true } }',
    '{ upgrade: 2.1.0 }',
    '{ upgrade: { flux: 2.2, keepStorage: true } }',
    '{ stall: { kind: HelmChart, controller: helm-controller }, until: 1h }',
    `{ reject: { verb: patch, object: ${object}, field: .status, code: 409 } }`,
    '{ kubectlGet: { name: hc, means: helmcharts.source.toolkit.fluxcd.io } }',
    `{ waitFor: { object: ${object}, field: spec.suspend, equals: null } }`,
    '{ expect: { audit: stale } }',
  )}
cluster: { profile: k3s, rollout: 2m, provides: [Certificate.cert-manager.io, Issuer.cert-manager.io/a/b, Node/n] }
controllers: { kustomize-controller: { args: [--override-manager=flux] } }
faults: { restart: 1, any: 2 }
properties: { recovers-within: 5m, settles: false }
known: [{ property: settles }]
compiled:
  moved: { ConfigMap/a/b: Kustomization/c/d }
  change: { at: 1h, alters: [ConfigMap/a/b] }
  assumptions: [One.]
  unchecked: [Two.]
schedule: { prefix: [{ at: 750ms, timers: [a], steps: [b, c], livelock: [c] }], loop: { period: 15m, instants: [{ at: 91d }] } }
`);
  expect(meaning(parseScenario(saveScenario(scenario)))).toEqual(meaning(scenario));
});
