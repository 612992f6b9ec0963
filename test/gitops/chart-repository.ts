import { spawnSync } from 'node:child_process';
import { analyse } from '../../src/analysis/analyse.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { kustomization, manifest, namespace, repository } from './repository.js';

export const hasHelm = !spawnSync('helm', ['version']).error;

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Values.name | default .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: { app: {{ .Values.app }} }
  template:
    metadata:
      labels: { app: {{ .Values.app }} }
    spec:
      containers: [{ name: main, image: {{ required "an image is needed" .Values.image | quote }} }]
`;
export const SCHEMA = JSON.stringify({ properties: { replicas: { type: 'integer' }, app: { enum: ['web', 'shop'] } } });

/** A chart with one Deployment, and with `files` beside it. */
export function chart(
  files = {},
  { name = 'web', folder = `charts/${name}`, ...metadata }: Record<string, unknown> = {},
) {
  const all = {
    'Chart.yaml': { apiVersion: 'v2', name, version: '1.0.0', ...metadata },
    'values.yaml': { replicas: 1, app: 'web', image: 'web:1' },
    'templates/deployment.yaml': DEPLOYMENT,
    ...files,
  };
  return Object.fromEntries(
    Object.entries(all)
      .filter(([, content]) => content)
      .map(([path, content]) => [`${folder}/${path}`, content]),
  );
}

const sourceRef = { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' };

export const release = (spec = {}, chartSpec = {}, name = 'web') =>
  manifest('helm.toolkit.fluxcd.io/v2', 'HelmRelease', `apps/${name}`, {
    spec: { interval: '30m', chart: { spec: { chart: './charts/web', sourceRef, ...chartSpec } }, ...spec },
  });

/** A cluster with one Kustomization, which applies the objects. */
export const apps = (objects, spec = {}) => ({
  'clusters/prod/apps.yaml': kustomization('apps', spec),
  'apps/all.yaml': [namespace('apps'), ...objects],
});

/** With `base`, `files` are a change to it. `text` is all that the result says. */
export async function check(files, base?, options = {}) {
  const { cluster } = repository(files, base);
  const scenario = await compileCluster(cluster, { ...(base && { base: 'main' }), ...options });
  const { result } = analyse(scenario, 'check', { remedies: false, interruptions: 0 });
  const why = [...result.findings.map(({ object, explanation }) => `${object}: ${explanation}`), ...result.notes].join(
    '\n',
  );
  return { scenario, result, verdict: result.verdict, why, text: JSON.stringify(result) };
}
