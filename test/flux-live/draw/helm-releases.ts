import fc from 'fast-check';
import type { Manifest } from './objects.js';
import {
  actions,
  editions,
  fluxObject,
  handling,
  type Plot,
  patch,
  SECRET_ARRIVES,
  type Step,
  since,
  someOf,
} from './parts.js';

const RELEASE = 'HelmRelease/apps/web';
const REGISTRY = 'oci://registry.example.com/charts';

const settings = (flux: string): object[] => [
  { install: { remediation: { retries: 1 } } },
  { install: { remediation: { remediateLastFailure: true } } },
  { install: { disableWait: true }, upgrade: { disableWait: true } },
  { upgrade: { remediation: { retries: 1 } } },
  { upgrade: { remediation: { retries: 1, strategy: 'uninstall' } } },
  { upgrade: { remediation: { remediateLastFailure: true }, cleanupOnFail: true } },
  { valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] },
  { valuesFrom: [{ kind: 'ConfigMap', name: 'values', valuesKey: 'other', optional: true }] },
  { valuesFrom: [{ kind: 'ConfigMap', name: 'values', valuesKey: 'hosts', targetPath: 'ingress.hosts' }] },
  { releaseName: 'shop' },
  { uninstall: { keepHistory: true } },
  ...since<object>(flux, '2.2.0', { driftDetection: { mode: 'enabled' } }, { driftDetection: { mode: 'warn' } }),
];

const values = (data: object): Manifest => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'values', namespace: 'apps' },
  data,
});

/** One way in which a release gets its chart. */
interface Supply {
  readonly url: string;
  readonly source: Manifest;
  readonly spec: object;
  readonly ask: (version: string) => Step;
}

function supplies(flux: string): Supply[] {
  const repository = (spec: { url: string; type?: string }): Supply => ({
    url: spec.url,
    source: fluxObject(flux, 'HelmRepository', 'charts', { ...spec, interval: '15s' }),
    spec: {
      chart: { spec: { chart: 'web', version: '1.0.0', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
    },
    ask: (version) => patch(RELEASE, { chart: { spec: { version } } }),
  });
  const reference = (): Supply => ({
    url: REGISTRY,
    source: fluxObject(flux, 'OCIRepository', 'web', {
      url: `${REGISTRY}/web`,
      interval: '15s',
      ref: { tag: '1.0.0' },
    }),
    spec: { chartRef: { kind: 'OCIRepository', name: 'web' } },
    ask: (tag) => patch('OCIRepository/apps/web', { ref: { tag } }),
  });
  return [
    repository({ url: 'https://charts.example.com' }),
    repository({ url: REGISTRY, type: 'oci' }),
    ...since(flux, '2.3.0', reference).map((make) => make()),
  ];
}

export function helmReleases(flux: string): fc.Arbitrary<Plot> {
  return fc
    .tuple(editions, someOf(settings(flux), 3), fc.constantFrom(...supplies(flux)))
    .chain(([contents, chosen, { url, source, spec, ask }]) => {
      const release = fluxObject(flux, 'HelmRelease', 'web', { interval: '40s', timeout: '12s', ...spec, ...chosen });
      const versions = Object.fromEntries(contents.map((objects, index) => [`${index + 1}.0.0`, objects]));
      const others = [
        ...[source, release].flatMap(handling),
        ...[{ values: { a: 1 } }, { values: null }, { releaseName: 'renamed' }].map((it) => patch(RELEASE, it)),
        ...[true, false].map((down) => ({ setRemote: { remote: 'charts', down } })),
        { apply: [values({ 'values.yaml': 'a: 2', hosts: 'a.example.com,b.example.com' })] },
        { delete: 'ConfigMap/apps/values' },
        ask('9.0.0'),
        SECRET_ARRIVES,
      ];
      return actions(['2.0.0', '3.0.0', '1.0.0'].map(ask), others).map((steps) => ({
        remotes: { charts: { url, charts: { web: versions } } },
        start: [values({ 'values.yaml': 'a: 1', hosts: 'a.example.com' }), source, release],
        actions: steps,
      }));
    });
}
