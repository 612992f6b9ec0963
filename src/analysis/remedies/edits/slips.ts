// Edits for a manifest that the server refuses as it is written: a misspelt field, a value of the wrong type, no namespace.
import { conditionOf } from '../../../../model/flux/common/conditions.js';
import type { FieldPath } from '../../../../model/flux/kinds/define.js';
import { fluxKindOf } from '../../../../model/flux/kinds.js';
import { isNamespaced } from '../../../../model/flux/kustomize/requests.js';
import { plannedBy } from '../../../../model/flux/offered.js';
import { displayKey, groupKindOf, type KubeObject, keyOf, parseKey } from '../../../../model/kubernetes/object.js';
import { isList } from '../../../../model/kubernetes/plain-data.js';
import { fieldSchema, type Schema } from '../../../../model/kubernetes/schema/schema.js';
import { typeFor } from '../../../../model/kubernetes/type-lookup.js';
import { isJsonObject, type Json, jsonEqual } from '../../../engine/json.js';
import { hideSecrets } from '../../../secrets/places.js';
import type { Lacks } from '../../findings/lacks.js';
import { nearNames } from '../../findings/near-names.js';
import { type Alternatives, type Edit, fieldName } from './edit.js';
import { sentenceOn, type Written } from './written.js';

/** `value` is what the field should have. With `meant`, it belongs under that name. */
type Slip = { readonly path: FieldPath; readonly value: Json; readonly meant?: FieldPath };

/** A fraction is left alone, since `1.10` has lost its zero by now. */
function retyped({ type }: Schema, value: Json): Json | undefined {
  if (type === 'string') return typeof value === 'boolean' || Number.isInteger(value) ? String(value) : undefined;
  if (type === 'integer')
    return typeof value === 'string' && /^(0|[1-9]\d{0,9})$/.test(value) ? Number(value) : undefined;
  return type === 'boolean' && (value === 'true' || value === 'false') ? value === 'true' : undefined;
}

function slipsIn(schema: Schema | undefined, value: Json | undefined, path: FieldPath): Slip[] {
  if (!schema || schema.type === 'any' || value === undefined) return [];
  if (isList(value)) return value.flatMap((item, index) => slipsIn(schema.items, item, [...path, index]));
  if (!isJsonObject(value)) {
    // A quantity has its own encoding, which takes a number.
    const right = schema.canonical ? undefined : retyped(schema, value);
    return right === undefined ? [] : [{ path, value: right }];
  }
  return Object.entries(value).flatMap(([key, child = null]) => {
    const known = fieldSchema(schema, key);
    if (known) return slipsIn(known, child, [...path, key]);
    const unused = [...(schema.fields?.keys() ?? [])].filter((name) => !Object.hasOwn(value, name));
    const [near] = nearNames(key, unused);
    return near ? [{ path: [...path, key], value: child, meant: [...path, near] }] : [];
  });
}

function mending(written: Written, manifest: KubeObject, { path, value, meant }: Slip): Edit[] {
  const object = keyOf(manifest);
  // Under its wrong name a secret is not known for one, so the diff would show it.
  if (meant && !jsonEqual(hideSecrets(value, { kind: manifest.kind, path: meant.map(String) }), value)) return [];
  const changes = meant
    ? [...written.set(object, meant, value), ...written.set(object, path, undefined)]
    : written.set(object, path, value);
  const what = meant
    ? `rename ${fieldName(path)} to ${meant.at(-1)}`
    : `${typeof value === 'string' ? 'put quotes around' : 'take the quotes off'} ${fieldName(path)}`;
  return changes.length === (meant ? 2 : 1)
    ? [{ action: 'correct', summary: `In ${displayKey(object)}, ${what}.`, changes }]
    : [];
}

/** It goes where the objects beside it are, or else where their installer is. */
function placing(lacks: Lacks, written: Written, planned: readonly KubeObject[]): Edit[] {
  const [shared, another] = new Set(planned.flatMap(({ metadata }) => metadata.namespace || []));
  const namespace = (!another && shared) || parseKey(lacks.subject).namespace;
  const homeless = planned.filter((each) => !each.metadata.namespace && isNamespaced(lacks.cluster, each));
  const changes = homeless.flatMap((each) => written.set(keyOf(each), ['metadata', 'namespace'], namespace));
  const warning = `check that ${namespace} is the namespace that is meant`;
  return changes.length > 0
    ? [{ action: 'correct', summary: changes.map(sentenceOn).join(' '), changes, warning }]
    : [];
}

/** Only what the failure names is mended, since Flux drops some unknown fields without a word. */
export function slipEdits(lacks: Lacks, written: Written): Alternatives[] {
  const installer = lacks.stored(lacks.subject);
  if (!installer || !fluxKindOf(installer)?.installs) return [];
  const message = String(conditionOf(installer, 'Ready')?.message);
  const planned = plannedBy(lacks.cluster, installer);
  return planned
    .filter((manifest) => message.startsWith(`${displayKey(keyOf(manifest))} `))
    .map((manifest) => {
      if (!manifest.metadata.namespace && isNamespaced(lacks.cluster, manifest))
        return placing(lacks, written, planned);
      const { world } = lacks.cluster;
      const kind = groupKindOf(manifest);
      const crd = lacks.stored(world.awaitedCrd(kind) ?? '') ?? world.installedCrd(kind);
      const edits = slipsIn(typeFor(crd, manifest.apiVersion, manifest.kind, true).schema, manifest, [])
        .filter(({ path, meant }) => !meant || crd || message.includes(String(path.at(-1))))
        .flatMap((slip) => mending(written, manifest, slip));
      const summary = edits.map((edit) => edit.summary).join(' ');
      return [{ action: 'correct', summary, changes: edits.flatMap(({ changes }) => changes) }];
    });
}
