import { textAt } from '../../../model/flux/kinds/references.js';
import { type Reference as FluxReference, fluxKindOf } from '../../../model/flux/kinds.js';
import { unseenValueOf } from '../../../model/flux/kustomize/substitute.js';
import { copiedFrom } from '../../../model/flux/operator/kinds.js';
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
import { type Applied, gapsOf, type KustomizationBuild } from '../build/walk.js';
import { manifestsOf } from '../read/manifests.js';
import { isTenant, type Survey } from './survey.js';

export const REASONS = {
  secret: 'These Secrets are not in the repository, and are made some other way',
  seed: 'These are needed to apply their own manifests, so they were first made by hand',
  unseen: 'These come from manifests that cannot be seen here',
  variable: 'These are named by a variable whose value cannot be seen, and exist',
  chart: 'These come from a chart or an operator, and are healthy',
  tooling: "These are made before Flux starts, by the repository's helmfile, Terraform or scripts",
} as const;
export type Reason = keyof typeof REASONS;

const SYSTEM_NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease', 'flux-system'];

/** The objects that are referred to, that no manifest creates, and that something out of sight may. */
export function assumeObjects(survey: Survey): Map<ObjectKey, Reason> {
  const assumed = new Map<ObjectKey, Reason>();
  const templates = survey.manifests
    .filter((manifest) => manifest.spec?.pathPattern)
    .map((manifest) => fluxKindOf(manifest)?.creates?.kind ?? JSON.stringify(manifest.spec));
  for (const holder of survey.objects) {
    for (const written of needsIn(holder.manifest)) {
      const reference = { ...written, key: survey.scoped(written.key) };
      const reason = survey.created.has(reference.key)
        ? seedReason(survey, holder, reference)
        : missingReason(survey, holder, reference, templates);
      if (reason && !assumed.has(reference.key)) assumed.set(reference.key, reason);
    }
  }
  return assumed;
}

/** Nothing can be applied without the bootstrap's own credentials and variables, nor decrypted without the key. */
function seedReason({ walk }: Survey, holder: Applied, { key, role }: Need): Reason | undefined {
  const isBootstrap = [walk.bootstrap.root, walk.bootstrap.source].some(
    ({ manifest }) => keyOf(manifest) === keyOf(holder.manifest),
  );
  return role === 'decryption' || (isBootstrap && /^(Secret|ConfigMap)\//.test(key)) ? 'seed' : undefined;
}

function missingReason(
  survey: Survey,
  holder: Applied,
  { key, role }: Need,
  templates: readonly string[],
): Reason | undefined {
  const { groupKind, kind, namespace, name } = parseKey(key);
  if (kind === 'Namespace' && SYSTEM_NAMESPACES.includes(name)) return undefined;
  if (kind === 'Namespace' && isNamedUnseen(survey, holder, name)) return 'variable';
  if (kind === 'ServiceAccount' && namespace === 'flux-system' && name.endsWith('-controller')) return undefined;
  if (groupKind === 'Secret') return 'secret';
  const isAwaited = role === 'workload' || role === 'healthCheck';
  if (isAwaited && !fluxKindOf(key) && mayComeFromChart(survey, key)) return 'chart';
  if (templates.some((text) => new RegExp(`\\b${kind.replace(/\W/g, '')}\\b`).test(text))) return 'unseen';
  if (survey.unseen.some((build) => mayApply(survey, build, holder, key))) return 'unseen';
  const isNamed = !fluxKindOf(key) && survey.tooling.mayCreate(kind, name);
  return isNamed ? 'tooling' : undefined;
}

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

/** Whether a Kustomization whose manifests can't be seen could be what creates the object. */
function mayApply(
  survey: Survey,
  { kustomization, outcome }: KustomizationBuild,
  holder: Applied,
  key: ObjectKey,
): boolean {
  const { manifest } = kustomization;
  const { kind, namespace, name } = parseKey(key);
  // An incomplete build makes the verdict inconclusive anyway, so assuming the object hides nothing.
  if (gapsOf(outcome).length > 0) return true;
  const needsIt = keyOf(manifest) === keyOf(holder.manifest) && !holder.manifest.spec?.healthChecks;
  if (needsIt) return false;
  const confinedTo =
    textAt(manifest, 'spec', 'targetNamespace') ?? (isTenant(manifest) ? manifest.metadata.namespace : undefined);
  if (confinedTo && confinedTo !== (kind === 'Namespace' ? name : namespace || confinedTo)) return false;
  // A mistyped source or dependency must not pass because some unrelated repository is in use.
  const isUpstream = survey.upstreamOf(keyOf(holder.manifest)).has(keyOf(manifest));
  return !fluxKindOf(key) || isUpstream;
}

interface Need {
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
