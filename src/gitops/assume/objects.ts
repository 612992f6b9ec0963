import { textAt } from '../../../model/flux/kinds/references.js';
import { type Reference as FluxReference, fluxKindOf } from '../../../model/flux/kinds.js';
import { unseenValueOf } from '../../../model/flux/kustomize/substitute.js';
import { copiedFrom, FLUX_INSTANCE, OPERATOR } from '../../../model/flux/operator/kinds.js';
import {
  groupKindOf,
  type KubeObject,
  keyOf,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import { needsOf, WORKLOAD_KINDS } from '../../../model/kubernetes/workloads/needs.js';
import { isStandIn } from '../build/secrets.js';
import type { Applied } from '../build/walk.js';
import { manifestsOf } from '../read/manifests.js';
import type { Survey } from './survey.js';
import type { Unseen } from './unseen.js';

export const REASONS = {
  secret: 'These Secrets are not in the repository, and are made some other way',
  seed: 'These are needed to apply their own manifests, so they were first made by hand',
  unseen: 'These come from manifests that cannot be seen here',
  variable: 'These are named by a variable whose value cannot be seen, and exist',
  chart: 'These come from a chart or an operator, and are healthy',
  tooling: "These are made before Flux starts, by the repository's helmfile, Terraform or scripts",
  running: 'The base needs these and does not create them, so the running cluster has them',
} as const;
export type Reason = keyof typeof REASONS;

const SYSTEM_NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease', 'flux-system'];

/** What an object needs, under the key that the server gives it. */
export interface Wanted extends Need {
  readonly holder: Applied;
}

/** All that the objects need, beyond what every cluster with Flux has. */
export function wantedBy(survey: Survey, holders: readonly Applied[]): Wanted[] {
  const isEverywhere = (key: ObjectKey): boolean => {
    const { kind, namespace, name } = parseKey(key);
    if (kind === 'Namespace') return SYSTEM_NAMESPACES.includes(name);
    return kind === 'ServiceAccount' && namespace === 'flux-system' && name.endsWith('-controller');
  };
  return holders
    .flatMap((holder) => needsIn(holder.manifest).map(({ key, role }) => ({ key: survey.scoped(key), role, holder })))
    .filter(({ key }) => !isEverywhere(key));
}

/** Why the object is taken to exist without a manifest that Flux applies first, if it is. `unseen` may have made it. */
export function reasonFor(survey: Survey, wanted: Wanted, unseen: readonly Unseen[]): Reason | undefined {
  return survey.created.has(wanted.key) ? seedReason(survey, wanted) : missingReason(survey, wanted, unseen);
}

/** Nothing can be applied without the bootstrap's own credentials and variables, nor decrypted without the key. */
function seedReason({ walk }: Survey, { key, role, holder }: Wanted): Reason | undefined {
  const isBootstrap = [walk.bootstrap.root, walk.bootstrap.source].some(
    ({ manifest }) => keyOf(manifest) === keyOf(holder.manifest),
  );
  return role === 'decryption' || (isBootstrap && /^(Secret|ConfigMap)\//.test(key)) ? 'seed' : undefined;
}

function missingReason(survey: Survey, { key, role, holder }: Wanted, unseen: readonly Unseen[]): Reason | undefined {
  const { groupKind, kind, name } = parseKey(key);
  if (kind === 'Namespace' && isNamedUnseen(survey, holder, name)) return 'variable';
  if (groupKind === 'Secret') return 'secret';
  if (name === OPERATOR && survey.manifests.some((manifest) => operatorAccountOf(manifest) === key)) return 'chart';
  const isAwaited = role === 'workload' || role === 'healthCheck';
  if (isAwaited && !fluxKindOf(key) && mayComeFromChart(survey, key)) return 'chart';
  if (unseen.some((one) => one.mayMake(key, holder.manifest))) return 'unseen';
  const isNamed = !fluxKindOf(key) && survey.tooling.mayCreate(kind, name);
  return isNamed ? 'tooling' : undefined;
}

/** Flux Operator is installed before its FluxInstance, beside it and with an account of its own name. */
const operatorAccountOf = (manifest: KubeObject): ObjectKey | undefined =>
  groupKindOf(manifest) === FLUX_INSTANCE
    ? objectKey('ServiceAccount', manifest.metadata.namespace, OPERATOR)
    : undefined;

function isNamedUnseen({ walk }: Survey, { by }: Applied, name: string): boolean {
  const { kustomization, outcome } = walk.builds.find((build) => keyOf(build.kustomization.manifest) === by) ?? {};
  const isOpen = kustomization && walk.variablesFor(kustomization.manifest).open;
  if (outcome?.type !== 'built' || !isOpen) return isStandIn(name);
  const written = JSON.stringify(manifestsOf(outcome.objects));
  const used = [...written.matchAll(/amespace":"\$\{(\w+)\}"/g)].map(([, variable = '']) => unseenValueOf(variable));
  return isStandIn(name) || used.includes(name);
}

function mayComeFromChart(survey: Survey, key: ObjectKey): boolean {
  const { groupKind, namespace } = parseKey(key);
  const isNear = (place: string | undefined): boolean => !namespace || place === namespace;
  const isCustom = (kind: string): boolean => survey.isFromOutside(kind) || survey.definedKinds.has(kind);
  return (
    survey.isFromOutside(groupKind) ||
    namespace === 'kube-system' ||
    survey.releases.some(({ manifest }) =>
      isNear(textAt(manifest.spec, 'targetNamespace') ?? manifest.metadata.namespace),
    ) ||
    survey.manifests.some((manifest) => isCustom(groupKindOf(manifest)) && isNear(manifest.metadata.namespace))
  );
}

export interface Need {
  readonly key: ObjectKey;
  /** `workload`: a pod needs it in order to start. */
  readonly role: FluxReference['role'] | 'workload';
}

/** What must exist for the object to be applied and become Ready. */
export function needsIn(object: KubeObject): Need[] {
  const { namespace } = object.metadata;
  const needs = WORKLOAD_KINDS.some((kind) => kind === groupKindOf(object)) ? needsOf(object) : [];
  return [
    ...(namespace ? [{ key: objectKey('Namespace', '', namespace), role: 'namespace' } as const] : []),
    ...(fluxKindOf(object)?.references(object) ?? []),
    ...needs.map((key) => ({ key, role: 'workload' }) as const),
    ...[copiedFrom(object) ?? []].flat().map((key) => ({ key, role: 'config' }) as const),
  ];
}
