// Source: kubernetes/apiextensions-apiserver v0.34.3, pkg/apis/apiextensions/{v1/defaults.go,validation/validation.go}
// and pkg/registry/customresourcedefinition/strategy.go. Whether a schema is structural is not checked.
import { type Json, type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { asList, asObject, withFields, withPath } from '../plain-data.js';
import { always, defaults, each, flag, listOf, openStruct, struct, text } from '../schema/go-types.js';
import { conditions, typeMeta } from '../schema/object-meta.js';
import { ANY } from '../schema/schema.js';
import { type Cause, causes } from '../status.js';
import { defineBuiltin } from './builtin-type.js';

const nameFields = {
  ...each(always(text), 'plural kind'),
  ...each(text, 'singular listKind'),
  ...each(listOf(text), 'shortNames categories'),
};

function nameDefaults(names: JsonObject): JsonObject {
  return names.kind
    ? defaults({ singular: String(names.kind).toLowerCase(), listKind: `${names.kind}List` })(names)
    : names;
}

function storageVersions(crd: KubeObject): Json[] {
  return asList(crd.spec?.versions).flatMap((version) =>
    valueAt(version, 'storage') ? [valueAt(version, 'name') ?? ''] : [],
  );
}

function withStoredVersions(crd: KubeObject, status: JsonObject): KubeObject {
  const stored = asList(status.storedVersions);
  const added = storageVersions(crd)
    .slice(0, 1)
    .filter((version) => !stored.includes(version));
  const withStatus = withFields(crd, { status });
  return added.length === 0 ? withStatus : withPath(withStatus, ['status', 'storedVersions'], [...stored, ...added]);
}

function validate(crd: KubeObject, old: KubeObject | null): Cause[] {
  const { group, scope, names, versions } = asObject(crd.spec);
  const { plural, kind } = asObject(names);
  const versionNames = asList(versions).map((version) => valueAt(version, 'name'));
  const found = Object.entries({ group, scope, 'names.plural': plural, 'names.kind': kind })
    .filter(([, value]) => !value)
    .map(([field]) => causes.required(`spec.${field}`));
  if (crd.metadata.name !== `${plural}.${group}`) {
    found.push(causes.invalid('metadata.name', crd.metadata.name, 'must be spec.names.plural+"."+spec.group'));
  }
  if (storageVersions(crd).length !== 1) {
    found.push(
      causes.invalid(
        'spec.versions',
        versionNames.map(String),
        'must have exactly one version marked as storage version',
      ),
    );
  }
  if (old && scope !== old.spec?.scope) found.push(causes.invalid('spec.scope', scope, 'field is immutable'));
  for (const [index, version] of asList(crd.status?.storedVersions).entries()) {
    if (versionNames.includes(version)) continue;
    const problem = `missing from spec.versions; ${version} was previously a storage version, and must remain in spec.versions until a storage migration ensures no data remains persisted in ${version} and removes ${version} from status.storedVersions`;
    found.push(causes.invalid(`status.storedVersions[${index}]`, version, problem));
  }
  return found;
}

/** A sentence for each feature of a CRD that can refuse or change an object, and that the model lacks. */
export function unmodelledInCrd({ kind, spec }: KubeObject): string[] {
  if (kind !== 'CustomResourceDefinition') return [];
  const hasRules = /"(x-kubernetes-validations|oneOf|allOf)":\[/.test(JSON.stringify(spec?.versions ?? []));
  return [
    ...(hasRules
      ? [
          "Objects are taken to satisfy a CRD's oneOf and allOf, and those CEL rules that need Kubernetes' own functions or types.",
        ]
      : []),
    ...(valueAt(spec, 'conversion', 'strategy') === 'Webhook'
      ? ['Conversion webhooks are taken to answer, and to change only the apiVersion.']
      : []),
  ];
}

export const crdType = defineBuiltin({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
  namespaced: false,
  schema: struct({
    ...typeMeta,
    spec: always(
      struct(
        {
          ...each(always(text), 'group scope'),
          names: always(struct(nameFields, nameDefaults)),
          versions: always(listOf(ANY)),
          conversion: struct({ strategy: always(text), webhook: openStruct }),
          preserveUnknownFields: flag,
        },
        defaults({ conversion: { strategy: 'None' } }),
      ),
    ),
    status: always(
      struct({
        conditions: always(conditions('lastTransitionTime')),
        acceptedNames: always(struct(nameFields)),
        storedVersions: always(listOf(text)),
      }),
    ),
  }),
  strategy: {
    unconditionalUpdate: false,
    prepareCreate: (crd) => withStoredVersions(crd, { conditions: null, acceptedNames: { plural: '', kind: '' } }),
    prepareUpdate: (crd, old) => withStoredVersions(crd, asObject(old.status)),
    raisesGeneration: (crd, old) => !jsonEqual(crd.spec, old.spec),
    validate,
  },
});
