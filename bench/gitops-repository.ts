import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { JsonObject } from '../src/engine/json.js';

type Files = Record<string, readonly JsonObject[]>;

const APPS_PER_TEAM = 5;
/** The bootstrap's two, two layers of infrastructure, and two operators with a source each. */
const FIXED_OBJECTS = 8;

function manifest(apiVersion: string, kind: string, name: string, namespace?: string, spec?: JsonObject): JsonObject {
  return { apiVersion, kind, metadata: { name, namespace }, spec };
}

function kustomization(name: string, path: string, dependsOn: readonly string[], wait: boolean): JsonObject {
  return manifest('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, 'flux-system', {
    ...{ interval: '1h', retryInterval: '2m', timeout: '5m', path, prune: true, wait },
    sourceRef: { kind: 'GitRepository', name: 'flux-system' },
    dependsOn: dependsOn.map((dependency) => ({ name: dependency })),
  });
}

function chartSource(name: string, namespace: string): JsonObject {
  const spec = { interval: '12h', url: `https://charts.example.com/${name}` };
  return manifest('source.toolkit.fluxcd.io/v1', 'HelmRepository', name, namespace, spec);
}

function release(name: string, namespace: string): JsonObject {
  return manifest('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, namespace, {
    interval: '30m',
    chart: { spec: { chart: name, version: '1.x', sourceRef: { kind: 'HelmRepository', name } } },
    install: { remediation: { retries: 3 } },
    values: { replicas: 2 },
  });
}

function infrastructure(): Files {
  const operator = (name: string): JsonObject[] => [
    manifest('v1', 'Namespace', name),
    chartSource(name, name),
    release(name, name),
  ];
  return {
    'clusters/production/infrastructure.yaml': [
      kustomization('controllers', './infrastructure/controllers', [], true),
      kustomization('configs', './infrastructure/configs', ['controllers'], false),
    ],
    'infrastructure/controllers/cert-manager.yaml': operator('cert-manager'),
    'infrastructure/controllers/ingress.yaml': operator('ingress'),
    'infrastructure/configs/issuer.yaml': [
      manifest('cert-manager.io/v1', 'ClusterIssuer', 'acme', undefined, { selfSigned: {} }),
    ],
  };
}

/** Three Flux objects. Every other app is an overlay, and every third waits for the one before it. */
function app(team: string, index: number): Files {
  const name = `${team}-app-${index}`;
  const folder = `apps/${team}/${name}`;
  const dependsOn = ['configs', ...(index % 3 === 2 ? [`${team}-app-${index - 1}`] : [])];
  const certificate = manifest('cert-manager.io/v1', 'Certificate', name, team, { secretName: `${name}-tls` });
  const overlay = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources: ['app.yaml'] };
  return {
    [`teams/${team}/${name}.yaml`]: [kustomization(name, `./${folder}`, dependsOn, true)],
    [`${folder}/app.yaml`]: [chartSource(name, team), release(name, team), certificate],
    ...(index % 2 === 0 ? { [`${folder}/kustomization.yaml`]: [overlay] } : {}),
  };
}

function filesFor(fluxObjects: number): Files {
  const files = infrastructure();
  let left = fluxObjects - FIXED_OBJECTS;
  for (let number = 0; left >= 4; number++) {
    const team = `team-${number}`;
    const apps = Math.min(APPS_PER_TEAM, Math.floor((left - 1) / 3));
    files[`clusters/production/${team}.yaml`] = [kustomization(team, `./teams/${team}`, [], false)];
    files[`teams/${team}/namespace.yaml`] = [manifest('v1', 'Namespace', team)];
    for (let index = 0; index < apps; index++) Object.assign(files, app(team, index));
    left -= 1 + 3 * apps;
  }
  const spare = Array.from({ length: Math.max(0, left) }, (_, index) => chartSource(`spare-${index}`, 'flux-system'));
  return { ...files, 'clusters/production/sources.yaml': spare };
}

/** Writes a healthy repository with this many Flux objects, and returns its cluster's folder. */
export function writeRepository(root: string, fluxObjects: number): string {
  for (const [path, documents] of Object.entries(filesFor(fluxObjects))) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), documents.map((document) => stringify(document)).join('---\n'));
  }
  return join(root, 'clusters', 'production');
}
