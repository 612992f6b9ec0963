import { type Json, valueAt } from '../../src/engine/json.js';
import { type GroupKind, groupKindOf, type KubeObject, type ObjectKey, parseKey } from '../kubernetes/object.js';
import type { FluxKind } from './kinds/define.js';
import { HelmRelease } from './kinds/helm.js';
import { ImagePolicy, ImageRepository } from './kinds/image.js';
import { ImageUpdateAutomation } from './kinds/image-automation.js';
import { Kustomization } from './kinds/kustomize.js';
import { Alert, Provider, Receiver } from './kinds/notification.js';
import type { Reference } from './kinds/references.js';
import {
  ArtifactGenerator,
  Bucket,
  ExternalArtifact,
  GitRepository,
  HelmChart,
  HelmRepository,
  OCIRepository,
} from './kinds/source.js';
import { isWithin } from './releases.js';

export type { FluxKind, Reference };

/** The kinds whose controllers are modelled. */
export const FLUX_KINDS = {
  GitRepository,
  HelmRepository,
  HelmChart,
  Bucket,
  OCIRepository,
  ExternalArtifact,
  ArtifactGenerator,
  Kustomization,
  HelmRelease,
  ImageRepository,
  ImagePolicy,
  ImageUpdateAutomation,
  Receiver,
  Provider,
  Alert,
};

export type Kind = keyof typeof FLUX_KINDS;

export const ALL_FLUX_KINDS: readonly FluxKind<Kind>[] = Object.values(FLUX_KINDS);
const BY_GROUP_KIND = new Map(ALL_FLUX_KINDS.map((kind) => [kind.groupKind, kind]));

/** Looks at the name alone. Where the API group is known, `fluxKindOf` is safer: k3s has a HelmChart too. */
export const isFluxKind = (kind: string): kind is Kind => Object.hasOwn(FLUX_KINDS, kind);
export const isFluxGroup = (groupOrApiVersion: string): boolean => /\.fluxcd\.io(\/|$)/.test(groupOrApiVersion);
export const fluxGroupKind = (kind: Kind): GroupKind => FLUX_KINDS[kind].groupKind;
export const fluxApiVersion = (kind: Kind): string => FLUX_KINDS[kind].apiVersion;

/**
 * The kinds that a bare name may mean beside a scenario's own, so that its own Provider is not ambiguous. A kind that a
 * controller creates can be there without any manifest.
 */
export const fluxKindsBeside = (own: readonly string[]): FluxKind<Kind>[] =>
  ALL_FLUX_KINDS.filter(
    ({ kind }) => !own.includes(kind) || ALL_FLUX_KINDS.some(({ creates }) => creates?.kind === kind),
  );

/** The description of an object's kind, if that is one of Flux's modelled kinds. */
export function fluxKindOf(object: KubeObject | ObjectKey): FluxKind<Kind> | undefined {
  return BY_GROUP_KIND.get(typeof object === 'string' ? parseKey(object).groupKind : groupKindOf(object));
}

/** The objects that a Flux object names in one of the roles, or in any role if none is given. */
export function referencedBy(object: KubeObject, ...roles: readonly Reference['role'][]): ObjectKey[] {
  const references = fluxKindOf(object)?.references(object) ?? [];
  return references.filter(({ role }) => roles.length === 0 || roles.includes(role)).map(({ key }) => key);
}

/** A HelmRelease's HelmChart, or an ArtifactGenerator's ExternalArtifacts. */
export const createdBy = (object: KubeObject): ObjectKey[] => fluxKindOf(object)?.creates?.keys(object) ?? [];

/** The words for the kind in `flux reconcile`, `suspend` and `resume`, if that release's commands take it. */
export function cliNounIn({ cliNoun, cliSince, since, staticSince }: FluxKind, flux: string): string | undefined {
  return isWithin(flux, { from: cliSince ?? since, until: staticSince }) ? cliNoun : undefined;
}

/** The API version in which kubectl shows the kind on a release. */
export function versionIn({ versions }: FluxKind, flux: string): string | undefined {
  return Object.entries(versions).findLast(([, from]) => isWithin(flux, { from }))?.[0];
}

function isSet(value: Json | undefined, path: readonly string[]): boolean {
  if (Array.isArray(value)) return value.some((item) => isSet(item, path));
  const [field, ...rest] = path;
  return field === undefined ? Boolean(value) : isSet(valueAt(value, field), rest);
}

/** A sentence for each field that the manifest sets and the model does not follow. */
export function unmodelledFields(manifest: KubeObject): string[] {
  const kind = fluxKindOf(manifest);
  const usesCloud =
    kind?.address && ['aws', 'azure', 'gcp'].includes(String(manifest.spec?.provider)) && !manifest.spec?.secretRef;
  const fields = Object.entries(kind?.unmodelled ?? {})
    .filter(([field]) => isSet(manifest.spec, field.split('.')))
    .map(([field, instead]) => `spec.${field} is not modelled; ${instead}.`);
  return usesCloud ? [...fields, 'The cloud identity is taken to be set up, and to have access.'] : fields;
}
