import { posix } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import type { JsonObject } from '../../../src/engine/json.js';
import type { Tree } from '../remotes/archives.js';
import type { Variation } from './variation.js';
import { VARIATIONS } from './variations.js';

export const CLUSTER = 'clusters/prod';

export interface App {
  readonly shape: 'plain' | 'overlay' | 'base';
  readonly variations: readonly string[];
  /** It depends on the app before it. */
  readonly waits: boolean;
}

/** The apps of each repository. Variations are dealt from shuffled packs, so that all are used before one is again. */
export function drawRepositories(count: number, seed: number, only = /./): App[][] {
  const names = Object.keys(VARIATIONS).filter((name) => only.test(name));
  const app = fc.record({
    shape: fc.constantFrom('plain', 'plain', 'overlay', 'base'),
    size: fc.constantFrom(1, 1, 1, 1, 2),
    waits: fc.constantFrom(false, false, false, false, true),
  });
  const drawn = fc.sample(fc.array(app, { minLength: 1, maxLength: 3 }), { seed, numRuns: count, unbiased: true });
  const numRuns = Math.ceil((6 * count) / names.length);
  const pack = fc
    .sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed, numRuns, unbiased: true })
    .flat();
  return drawn.map((apps) => apps.map(({ size, ...rest }) => ({ ...rest, variations: pack.splice(0, size) })));
}

const manifests = (data: string): string => `apiVersion: v1
kind: ConfigMap
metadata:
  name: config
  namespace: NS
data:
  mode: plain
${data}---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: NS
spec:
  replicas: 0
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: web:v1
          args: [a]
`;

function filesOf(shape: App['shape'], variations: readonly Variation[]): Tree {
  const all = <Key extends keyof Variation>(key: Key) => variations.flatMap((one) => one[key] ?? []);
  const text = variations.reduce((result, { edit }) => edit?.(result) ?? result, manifests(all('data').join('')));
  const listed: Tree = Object.assign({ 'app.yaml': text }, ...all('listed'));
  const hasBase = shape === 'base' || all('base').length > 0;
  const overlay = (resources: string[], lines: readonly unknown[]): string =>
    [`resources: ${JSON.stringify(resources)}`, ...lines, ''].join('\n');
  const within = (folder: string, files: Tree) =>
    Object.entries(files).map(([path, one]) => [posix.join(folder, path), one]);
  const hasTop = hasBase || shape === 'overlay' || all('top').length > 0;
  return Object.fromEntries([
    ...within(hasBase ? 'base' : 'top', listed),
    ...within('top', Object.assign({}, ...all('beside'))),
    ...(hasBase ? [['base/kustomization.yaml', overlay(Object.keys(listed), all('base'))]] : []),
    ...(hasTop ? [['top/kustomization.yaml', overlay(hasBase ? ['../base'] : Object.keys(listed), all('top'))]] : []),
  ]);
}

const documents = (objects: readonly object[]): string => objects.map((one) => stringify(one)).join('---\n');
export const namespaceNamed = (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

function kustomization(namespace: string, name: string, spec: JsonObject) {
  const sourceRef = { kind: 'GitRepository', name: 'fleet' };
  return {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace },
    spec: { interval: '1h', prune: true, sourceRef, ...spec },
  };
}

/** What a bootstrap applies. Each repository has a namespace for these, so that many can share a cluster. */
export const syncOf = (namespace: string, url: string) => [
  {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'GitRepository',
    metadata: { name: 'fleet', namespace },
    spec: { interval: '1h', url, ref: { branch: 'main' } },
  },
  kustomization(namespace, 'root', { path: `./${CLUSTER}` }),
];

/** The repository's files. Every namespace in them starts with `namespace`. */
export function treeOf(apps: readonly App[], namespace: string, url: string): Tree {
  const ignored = apps.flatMap(({ variations }) => variations.flatMap((name) => VARIATIONS[name]?.ignore ?? []));
  const files = apps.flatMap(({ shape, variations: names, waits }, index) => {
    const [name, variations] = [`app${index}`, names.flatMap((one) => VARIATIONS[one] ?? [])];
    const dependsOn = waits && index > 0 ? [{ name: `app${index - 1}` }] : undefined;
    const spec = Object.assign({ path: './DIR/top', dependsOn }, ...variations.map((one) => one.spec));
    const own = Object.entries(filesOf(shape, variations)).map(([path, text]) => [`${name}/${path}`, text] as const);
    const entry = [
      `${CLUSTER}/${name}.yaml`,
      documents([namespaceNamed('NS'), kustomization(namespace, name, spec)]),
    ] as const;
    return [entry, ...own].map(([path, text]) => [
      path,
      text.replaceAll('NS', `${namespace}-${name}`).replaceAll('DIR', name),
    ]);
  });
  return {
    ...Object.fromEntries(files),
    ...(ignored.length > 0 && { '.sourceignore': ignored.join('\n') }),
    [`${CLUSTER}/flux-system/gotk-sync.yaml`]: documents(syncOf(namespace, url)),
  };
}
