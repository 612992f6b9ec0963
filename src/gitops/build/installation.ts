import { textAt } from '../../../model/flux/kinds/references.js';
import { CONTROLLERS, compareVersions, NEWEST, RELEASES } from '../../../model/flux/releases.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { type Json, valueAt } from '../../engine/json.js';
import { guessRelease } from '../assume/guess-release.js';
import { listAt } from '../read/fields.js';

const NAMESPACE = 'flux-system';
const LABELS = { 'app.kubernetes.io/part-of': 'flux' };
/** The parts of Flux's installation that are left out of a build, because the models stand for them. */
const REPLACED_KINDS = [
  ...['CustomResourceDefinition', 'Deployment', 'Service', 'NetworkPolicy', 'ResourceQuota'],
  ...['ServiceAccount', 'ClusterRole', 'ClusterRoleBinding'],
];
/** If Flux's manifests are not in the repository, any of these features that it uses is taken to be switched on. */
const OPEN_GATES = '--feature-gates=ExternalArtifact=true,ObjectLevelWorkloadIdentity=true';
/** The newest releases fail on an unset variable by default. If the release is only a guess, that is switched off. */
const LENIENT = '--feature-gates=StrictPostBuildSubstitutions=false';
const STAND_IN_MARK = '/stand-in';
const WIRING_FLAG = /^--(events-addr|log-|enable-leader-election|storage-|watch-all-namespaces(=true)?$)/;

/** Stands in for an empty gotk-components.yaml, so that the patches on it have something to patch. */
export function standInComponents(): KubeObject[] {
  const metadata = (name: string): KubeObject['metadata'] => ({ name, namespace: NAMESPACE, labels: LABELS });
  const deployment = (name: string): KubeObject => {
    const container = {
      name: 'manager',
      image: `ghcr.io/fluxcd/${name}`,
      args: ['--log-level=info'],
      workingDir: STAND_IN_MARK,
      env: [],
      ports: [],
      volumeMounts: [],
      resources: { limits: { cpu: '1', memory: '1Gi' }, requests: { cpu: '100m', memory: '64Mi' } },
    };
    const spec = { containers: [container], volumes: [], nodeSelector: {}, securityContext: {} };
    const labels = { ...LABELS, 'app.kubernetes.io/component': name };
    const template = { metadata: { labels: { app: name }, annotations: {} }, spec };
    return {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { ...metadata(name), labels },
      spec: { replicas: 1, template },
    };
  };
  return [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE, labels: LABELS } },
    ...CONTROLLERS.map((name) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: metadata(name) })),
    ...CONTROLLERS.map(deployment),
  ];
}

/** Part of Flux itself, which is there before the first reconcile. */
function isInstallation({ metadata }: KubeObject): boolean {
  const isFluxCrd = /\.(toolkit|extensions)\.fluxcd\.io$/.test(metadata.name) && !metadata.namespace;
  return isFluxCrd || metadata.labels?.['app.kubernetes.io/part-of'] === 'flux';
}

export function isModelledElsewhere(manifest: KubeObject): boolean {
  return isInstallation(manifest) && REPLACED_KINDS.includes(manifest.kind);
}

/** The controllers whose Deployment is scaled to zero. */
export const stoppedControllers = (objects: readonly KubeObject[]): string[] =>
  CONTROLLERS.filter((name) => deploymentOf(objects, name)?.spec?.replicas === 0);

const deploymentOf = (objects: readonly KubeObject[], name: string): KubeObject | undefined =>
  objects.find((one) => one.kind === 'Deployment' && one.metadata.name === name && isInstallation(one));

/** The controllers' flags, and what had to be assumed for them. */
export function flagsOf(
  objects: readonly KubeObject[],
  isReleaseGuessed: boolean,
): { controllers: Scenario['controllers']; assumption?: string } {
  const managerOf = (name: string): Json | undefined =>
    listAt(deploymentOf(objects, name), 'spec', 'template', 'spec', 'containers')[0];
  const isSeen = CONTROLLERS.map(managerOf).some(
    (manager) => manager && valueAt(manager, 'workingDir') !== STAND_IN_MARK,
  );
  const entries = CONTROLLERS.map((name) => {
    const gates = isReleaseGuessed && name === 'kustomize-controller' ? [OPEN_GATES, LENIENT] : [OPEN_GATES];
    const assumed = isSeen ? [] : gates;
    const written = listAt(managerOf(name), 'args').map(String);
    return [name, { args: [...assumed, ...written.filter((flag) => !WIRING_FLAG.test(flag))] }] as const;
  });
  const controllers = Object.fromEntries(entries.filter(([, { args }]) => args.length > 0));
  const assumption =
    "Flux's own manifests are not in the repository: its feature gates allow what the repository uses.";
  return isSeen ? { controllers } : { controllers, assumption };
}

/** The release to model, and what had to be assumed for it. */
export function releaseOf(
  objects: readonly KubeObject[],
  header: string,
  earlier?: string,
): { flux: string; assumption?: string; isGuess?: true } {
  const labelled = objects
    .filter(isInstallation)
    .map((object) => textAt(object, 'metadata', 'labels', 'app.kubernetes.io/version'));
  const written = [/^# Flux Version: *(\S+)/m.exec(header)?.[1], ...labelled].find((text) =>
    /^v?\d+\.\d+\.\d+/.test(text ?? ''),
  );
  if (!written) {
    const flux = guessRelease(objects, earlier);
    const which = flux === NEWEST.flux ? 'the newest modelled' : 'the newest that serves the API versions in use';
    return { flux, assumption: `Flux is ${flux}, ${which}: the repository names no version.`, isGuess: true };
  }
  const { flux } = RELEASES.findLast((release) => compareVersions(release.flux, written) <= 0) ?? RELEASES[0] ?? NEWEST;
  if (flux === written.replace(/^v/, '')) return { flux };
  return { flux, assumption: `Flux ${written} behaves as ${flux}, the nearest release that is modelled.` };
}
