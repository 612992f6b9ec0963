import { textAt } from '../../../model/flux/kinds/references.js';
import { CONTROLLERS, compareVersions, NEWEST, RELEASES } from '../../../model/flux/releases.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { highestMatching, rangeError } from '../../../model/remotes/versions.js';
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
const VERSION_LABEL = 'app.kubernetes.io/version';
const WIRING = [
  '--events-addr=',
  '--watch-all-namespaces=true',
  '--log-level=info',
  '--log-encoding=json',
  '--enable-leader-election',
];
const WIRING_FLAG = /^--(events-addr|log-|enable-leader-election|storage-|watch-all-namespaces(=true)?$)/;

const metadataOf = (name: string): KubeObject['metadata'] => ({ name, namespace: NAMESPACE, labels: LABELS });

/** A controller's Deployment, with the fields that patches usually name. Without a `version`, it is a mere stand-in. */
export function componentDeployment(name: string, flags: readonly string[] = [], version?: string): KubeObject {
  const container = {
    name: 'manager',
    image: `ghcr.io/fluxcd/${name}`,
    args: [...WIRING, ...flags],
    ...(version === undefined && { workingDir: STAND_IN_MARK }),
    env: [],
    ports: [],
    volumeMounts: [{ name: 'temp', mountPath: '/tmp' }],
    resources: { limits: { cpu: '1', memory: '1Gi' }, requests: { cpu: '100m', memory: '64Mi' } },
    securityContext: {},
  };
  const spec = {
    containers: [container],
    volumes: [{ name: 'temp', emptyDir: {} }],
    nodeSelector: {},
    securityContext: {},
  };
  const labels = { ...LABELS, 'app.kubernetes.io/component': name, ...(version && { [VERSION_LABEL]: version }) };
  const template = { metadata: { labels: { app: name }, annotations: {} }, spec };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { ...metadataOf(name), labels, ...(version && { annotations: {} }) },
    spec: { replicas: 1, template },
  };
}

/** Stands in for an empty gotk-components.yaml, so that the patches on it have something to patch. */
export function standInComponents(): KubeObject[] {
  return [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE, labels: LABELS } },
    ...CONTROLLERS.map((name) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: metadataOf(name) })),
    ...CONTROLLERS.map((name) => componentDeployment(name)),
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

export const deploymentOf = (objects: readonly KubeObject[], name: string): KubeObject | undefined =>
  objects.findLast((one) => one.kind === 'Deployment' && one.metadata.name === name && isInstallation(one));

export const managerOf = (deployment: KubeObject | undefined): Json | undefined => {
  const containers = listAt(deployment, 'spec', 'template', 'spec', 'containers');
  return containers.find((container) => textAt(container, 'name') === 'manager') ?? containers[0];
};

export const argumentsOf = (deployment: KubeObject | undefined): string[] =>
  listAt(managerOf(deployment), 'args').map(String);

export const refusesRemoteBases = (objects: readonly KubeObject[]): boolean =>
  /^--no-remote-bases(=true)?$/.test(
    argumentsOf(deploymentOf(objects, 'kustomize-controller')).findLast((flag) =>
      flag.startsWith('--no-remote-bases'),
    ) ?? '',
  );

export const isStandInComponent = (deployment: KubeObject): boolean =>
  valueAt(managerOf(deployment), 'workingDir') === STAND_IN_MARK;

/** The controllers' flags, and what had to be assumed for them. */
export function flagsOf(
  objects: readonly KubeObject[],
  isReleaseGuessed: boolean,
): { controllers: Scenario['controllers']; assumption?: string } {
  const isSeen = CONTROLLERS.map((name) => deploymentOf(objects, name)).some((one) => one && !isStandInComponent(one));
  const entries = CONTROLLERS.map((name) => {
    const lenient = isReleaseGuessed && name === 'kustomize-controller' ? [LENIENT] : [];
    const assumed = [...(isSeen ? [] : [OPEN_GATES]), ...lenient];
    const written = argumentsOf(deploymentOf(objects, name));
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
  const labelled = objects.filter(isInstallation).map((object) => textAt(object, 'metadata', 'labels', VERSION_LABEL));
  const written = [/^# Flux Version: *(\S+)/m.exec(header)?.[1], ...labelled].find((text) =>
    /^v?\d+\.\d+\.\d+/.test(text ?? ''),
  );
  const range = labelled.find((text) => text && /[x*^~<>]|^v?\d+(\.\d+)?$/.test(text) && !rangeError(text));
  const allowed = RELEASES.map(({ flux }) => flux).filter((flux) => range && highestMatching([flux], range));
  if (!written && allowed.length > 0) return releaseAmong(allowed, `${range}`, objects);
  if (!written) {
    const flux = guessRelease(objects, earlier);
    const which = flux === NEWEST.flux ? 'the newest modelled' : 'the newest that serves the API versions in use';
    return { flux, assumption: `Flux is ${flux}, ${which}: the repository names no version.`, isGuess: true };
  }
  const { flux } = RELEASES.findLast((release) => compareVersions(release.flux, written) <= 0) ?? RELEASES[0] ?? NEWEST;
  if (flux === written.replace(/^v/, '')) return { flux };
  return { flux, assumption: `Flux ${written} behaves as ${flux}, the nearest release that is modelled.` };
}

/** Flux Operator installs the newest release in a range, which the day of the commit decides. */
function releaseAmong(
  allowed: readonly string[],
  range: string,
  objects: readonly KubeObject[],
): ReturnType<typeof releaseOf> {
  const served = guessRelease(objects);
  const flux = allowed.findLast((one) => compareVersions(one, served) <= 0) ?? allowed.at(-1) ?? served;
  const minors = new Set(allowed.map((one) => one.split('.', 2).join('.')));
  const assumption = `Flux is ${flux}, the newest modelled in the range ${range} that fits the API versions in use.`;
  return { flux, assumption, ...(minors.size > 1 && { isGuess: true }) };
}
