import { expect, it } from 'vitest';
import { groupKindOf } from '../../model/kubernetes/object.js';
import { builtinType } from '../../model/kubernetes/type-lookup.js';
import { parseScenario } from '../../src/scenario/load.js';
import { MANIFESTS } from '../live/manifests.js';
import { run } from '../scenarios/outcome.js';

const pod = { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a:1', resources: {} }] };
/** As `kubectl create --dry-run` writes them, with blanks where the server puts values of its own. */
const WITH_BLANKS = {
  'batch/v1 Job': [{}, { creationTimestamp: null }, { labels: {} }].map((metadata) => ({
    spec: { template: { metadata, spec: pod } },
  })),
  'v1 Service': [
    { spec: { type: 'NodePort', clusterIP: '', ports: [{ port: 80, nodePort: null }] }, status: { loadBalancer: {} } },
  ],
};

const manifests = Object.entries(MANIFESTS).flatMap(([title, all]) => {
  const [apiVersion, kind] = title.split(' ');
  const namespace = builtinType(groupKindOf({ apiVersion, kind })).namespaced ? 'apps' : undefined;
  const valid = [...all.slice(0, 2), ...(WITH_BLANKS[title] ?? [])];
  return valid.map((content, index) => ({ apiVersion, kind, metadata: { name: `a-${index}`, namespace }, ...content }));
});

it('applies valid manifests of each built-in kind, and then finds no drift and no unknown field', () => {
  const flux = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'fleet', namespace: 'apps' }, spec });
  const url = 'https://git.example.com/fleet';
  const sourceRef = { kind: 'GitRepository', name: 'fleet' };
  const apply = [
    flux('source.toolkit.fluxcd.io/v1', 'GitRepository', { url, interval: '1m' }),
    flux('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', { interval: '1m', prune: true, sourceRef }),
  ];
  const scenario = { remotes: { fleet: { url, files: { 'all.yaml': manifests } } }, timeline: [{ at: '0s', apply }] };
  const result = run(parseScenario(JSON.parse(JSON.stringify(scenario))), 'replay');
  expect(result.findings.map(({ explanation }) => explanation)).toEqual([]);
  expect(result.verdict).toBe('holds');
  expect(result.notes.join()).not.toContain('drops');
});
