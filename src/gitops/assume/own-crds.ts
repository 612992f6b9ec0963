import { textAt } from '../../../model/flux/kinds/references.js';
import { displayKey, groupKindOf, type KubeObject, keyOf, kindDefinedBy } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';
import { listAt } from '../read/fields.js';
import type { Survey } from './survey.js';

/** What the repository's own CRDs would refuse and the model takes: any version, and in Flux's kinds any field. */
export function refusedByOwnCrds({ manifests }: Survey): string[] {
  const crds = manifests.filter(({ kind }) => kind === 'CustomResourceDefinition');
  const versionsByKind = new Map(crds.map((crd) => [kindDefinedBy(crd), listAt(crd.spec, 'versions')]));
  return manifests.flatMap((manifest) => {
    const versions = versionsByKind.get(groupKindOf(manifest)) ?? [];
    const reason = versions.length > 0 ? objection(manifest, versions) : undefined;
    if (!reason) return [];
    return [`A real server would refuse ${displayKey(keyOf(manifest))}: by its CRD in the repository, ${reason}.`];
  });
}

function objection({ apiVersion, spec }: KubeObject, versions: readonly Json[]): string | undefined {
  const version = versions.find(
    (each) => valueAt(each, 'served') !== false && apiVersion.endsWith(`/${textAt(each, 'name')}`),
  );
  if (!version) return `${apiVersion} is not served`;
  const schema = valueAt(version, 'schema', 'openAPIV3Schema', 'properties', 'spec');
  const fields = valueAt(schema, 'properties');
  if (!apiVersion.includes('.fluxcd.io/') || !isJsonObject(spec) || !isJsonObject(fields)) return undefined;
  const given = Object.keys(spec).filter((field) => spec[field] !== null);
  const unknown = given.find((field) => !Object.hasOwn(fields, field));
  const missing = listAt(schema, 'required').find(
    (field) => !given.includes(String(field)) && valueAt(fields, String(field), 'default') === undefined,
  );
  const mistyped = given.find(
    (field) => textAt(fields, field, 'type') === 'boolean' && typeof spec[field] !== 'boolean',
  );
  if (unknown) return `there is no spec.${unknown}`;
  return missing ? `spec.${missing} is required` : mistyped && `spec.${mistyped} must be true or false`;
}
