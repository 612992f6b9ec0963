import fc from 'fast-check';
import { perhapsWrong } from './mistakes.js';
import { type Manifest, withMetadata } from './objects.js';
import { actions, editions, fluxObject, handling, type Plot, patch, SECRET_ARRIVES, since, someOf } from './parts.js';

const URL = 'https://git.example.com/fleet';
const sourceRef = { kind: 'GitRepository', name: 'fleet' };
const APP = 'Kustomization/apps/app';

const configMap = (name: string, data: object): Manifest => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'apps' },
  data,
});

const settings = (flux: string): object[] => [
  { wait: true, timeout: '30s' },
  { wait: true, timeout: '30s', retryInterval: '20s' },
  { force: true },
  { prune: false },
  { dependsOn: [{ name: 'base' }] },
  { targetNamespace: 'apps' },
  { healthChecks: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', namespace: 'apps' }], timeout: '30s' },
  { postBuild: { substitute: { MODE: 'quick' } } },
  { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'variables' }] } },
  { commonMetadata: { labels: { owner: 'flux' } } },
  ...since(flux, '2.5.0', { deletionPolicy: 'Orphan' }),
];

/** Flux's own objects as Git holds them, where a mistake meets the CRD's schema. */
const children = (flux: string): Manifest[] => [
  fluxObject(flux, 'GitRepository', 'second', { url: URL, interval: '15s', timeout: '20s', ref: { branch: 'main' } }),
  fluxObject(flux, 'Kustomization', 'child', {
    interval: '40s',
    path: './child',
    prune: true,
    sourceRef,
    dependsOn: [{ name: 'base' }],
  }),
];

const VARIABLES = [`\${MODE}`, `x-\${MODE:=slow}`, `\${UNSET:-none}`, `x-\${MODE/q/Q}`, `$\${MODE}`, `x-\${MODE`];

const extras = (flux: string): fc.Arbitrary<Manifest[]> =>
  fc.oneof(
    { withCrossShrink: true },
    { weight: 3, arbitrary: fc.constant<Manifest[]>([]) },
    fc.constantFrom(...VARIABLES).map((mode) => [configMap('filled', { mode })]),
    fc.constantFrom(...children(flux)).chain((child) => fc.tuple(perhapsWrong(child, 2))),
  );

const ANNOTATIONS = [{ prune: 'disabled' }, { force: 'enabled' }, { ssa: 'Merge' }, { reconcile: 'disabled' }].map(
  (annotation) =>
    Object.fromEntries(Object.entries(annotation).map(([key, value]) => [`kustomize.toolkit.fluxcd.io/${key}`, value])),
);

export function kustomizations(flux: string): fc.Arbitrary<Plot> {
  const annotations = fc.option(fc.constantFrom(...ANNOTATIONS), { freq: 2, nil: undefined });
  return fc
    .tuple(editions, someOf(settings(flux), 3), extras(flux), annotations)
    .chain(([contents, chosen, extra, annotated]) => {
      const [first, ...later] = contents.map((objects) => ({
        'app/objects.yaml': objects.map((object, index) =>
          withMetadata(object, { namespace: 'apps', ...(index === 0 && annotated && { annotations: annotated }) }),
        ),
      }));
      const files = {
        ...first,
        ...(extra.length > 0 && { 'app/extra.yaml': extra }),
        'base/base.yaml': [configMap('base', { mode: 'a' })],
        'child/child.yaml': [configMap('child', { mode: 'a' })],
      };
      const spec = { interval: '40s', prune: true, sourceRef };
      const source = fluxObject(flux, 'GitRepository', 'fleet', { url: URL, interval: '15s', ref: { branch: 'main' } });
      const base = fluxObject(flux, 'Kustomization', 'base', { ...spec, path: './base' });
      const app = fluxObject(flux, 'Kustomization', 'app', { ...spec, path: './app', ...chosen });
      const commits = [...later, first, { 'app/objects.yaml': null }].map((changed) => ({
        commit: { remote: 'fleet', files: changed },
      }));
      const others = [
        ...[source, base, app].flatMap(handling),
        ...[{ path: './missing' }, { force: true }, { prune: false }, { wait: false }].map((it) => patch(APP, it)),
        ...[true, false].map((down) => ({ setRemote: { remote: 'fleet', down } })),
        { apply: [configMap('variables', { MODE: 'late' })] },
        SECRET_ARRIVES,
      ];
      return actions(commits, others).map((steps) => ({
        remotes: { fleet: { url: URL, refs: ['main', 'master'], files } },
        start: [source, base, app],
        actions: steps,
      }));
    });
}
