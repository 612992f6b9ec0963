// Source: controlplaneio-fluxcd/flux-operator v0.58.1 internal/builder/templates.go, `notificationPatchTmpl`.
import type { Json } from '../../../src/engine/json.js';
import { type GroupKind, type KubeObject, parseKey } from '../../kubernetes/object.js';
import { tabledCrd } from '../crds.js';
import { Alert, Receiver } from '../kinds/notification.js';
import { FLUX_INSTANCE, INPUT_PROVIDER, RESOURCE_SET } from './kinds.js';

const OWN_KINDS = [FLUX_INSTANCE, RESOURCE_SET, INPUT_PROVIDER].map((kind) => parseKey(`${kind}//`).kind);

/** The CRDs that Flux Operator installs for those of `used` that it patches, so that they can name its own kinds. */
export function crdsPatchedByOperator(flux: string, used: ReadonlySet<GroupKind>): KubeObject[] {
  const widened = (field: string, value: Json): Json =>
    field === 'enum' && Array.isArray(value) && value.includes('Kustomization') ? [...value, ...OWN_KINDS] : value;
  return [Alert, Receiver]
    .flatMap((kind) => (used.has(kind.groupKind) && tabledCrd(kind, flux)) || [])
    .map((crd) => JSON.parse(JSON.stringify(crd), widened));
}
