import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

export const hasKustomize = !spawnSync('kustomize', ['version']).error;

const object = (apiVersion, kind, id, fields = {}) => {
  const [name, namespace] = id.split('/').reverse();
  const { metadata, ...rest } = fields as { metadata?: object };
  return { apiVersion, kind, metadata: { name, namespace, ...metadata }, ...rest };
};

export const manifest = object;
export const namespace = (name) => object('v1', 'Namespace', name);
export const configMap = (id, data = {}, metadata = {}) => object('v1', 'ConfigMap', id, { metadata, data });
export const secret = (id, stringData) => object('v1', 'Secret', id, { stringData });
export const overlay = (fields) => ({
  apiVersion: 'kustomize.config.k8s.io/v1beta1',
  kind: 'Kustomization',
  ...fields,
});
export const after = (...names) => ({ dependsOn: names.map((name) => ({ name })) });

export const kustomization = (name, spec = {}) =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name.includes('/') ? name : `flux-system/${name}`, {
    spec: {
      ...{ interval: '10m', retryInterval: '1m', timeout: '3m', path: `./${name}`, prune: true },
      sourceRef: { kind: 'GitRepository', name: 'flux-system' },
      ...spec,
    },
  });

export const gitRepository = (id, url, spec = {}) =>
  object('source.toolkit.fluxcd.io/v1', 'GitRepository', id, { spec: { interval: '1m', url, ...spec } });

export const helmRepository = (id) =>
  object('source.toolkit.fluxcd.io/v1', 'HelmRepository', id, {
    spec: { interval: '1h', url: 'https://charts.example.com' },
  });

export const helmRelease = (id, spec = {}, chart = id.split('/')[1]) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', id, {
    spec: {
      interval: '30m',
      chart: { spec: { chart, sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
      ...spec,
    },
  });

export const deployment = (id, app, pod = {}) =>
  object('apps/v1', 'Deployment', id, {
    spec: {
      selector: { matchLabels: { app } },
      template: { metadata: { labels: { app } }, spec: { containers: [{ name: 'main', image: 'web:1' }], ...pod } },
    },
  });

export const generator = (artifacts) =>
  object('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'flux-system/split', {
    spec: { sources: [{ alias: 'repo', kind: 'GitRepository', name: 'flux-system' }], artifacts },
  });

/** Text stays as it is, a list becomes documents, and null removes the file. */
export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    const documents = () =>
      [content].flat().map((document) => `---\n${stringify(document, { aliasDuplicateObjects: false })}`);
    if (content === null) rmSync(file);
    else writeFileSync(file, typeof content === 'string' ? content : documents().join(''));
  }
}

/** A folder that lasts as long as the test. With `base`, a Git repository whose working tree has `files` on top. */
export function repository(files, base?) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gitops-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  if (base) {
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: root });
    write(root, base);
    git('init', '--quiet', '--initial-branch=main');
    git('add', '--all');
    git('commit', '--quiet', '--no-gpg-sign', '--message=base');
  }
  write(root, files);
  return { root, cluster: join(root, 'clusters/prod') };
}
