import { type GroupKind, groupKindOf, type KubeObject } from '../../model/kubernetes/object.js';
import { digestOf } from '../../model/remotes/content.js';
import { isJsonObject, type Json, type JsonObject } from '../engine/json.js';
import { OPEN_SCHEMA } from './assume/crds.js';
import { listAt, mapStrings, textAt } from './read/fields.js';

const LONGEST_TEXT = 2000;

/** Leaves out the bulk that no verdict depends on. `used` are the kinds that have instances. */
export function slim(manifest: KubeObject, used: ReadonlySet<GroupKind>): KubeObject {
  if (manifest.kind === 'CustomResourceDefinition') return slimCrd(manifest, used);
  if (groupKindOf(manifest) !== 'ConfigMap') return manifest;
  const { data, binaryData } = manifest;
  return {
    ...manifest,
    ...(data && { data: mapStrings(data, (text) => (isBulk(text) ? `{"sha256": "${digestOf(text)}"}` : text)) }),
    ...(binaryData && { binaryData: mapStrings(binaryData, (text) => (isBulk(text) ? digestOf(text) : text)) }),
  };
}

/** A text with variables stays, since substitution can fail on it. */
function isBulk(text: string): boolean {
  return text.length > LONGEST_TEXT && !text.includes('${');
}

function slimCrd({ status: _, ...crd }: KubeObject, used: ReadonlySet<GroupKind>): KubeObject {
  const isUsed = used.has(`${textAt(crd, 'spec', 'names', 'kind')}.${textAt(crd, 'spec', 'group')}`);
  const versions = listAt(crd, 'spec', 'versions').map((version) => {
    if (!isJsonObject(version) || !version.schema) return version;
    return {
      ...version,
      additionalPrinterColumns: undefined,
      schema: isUsed ? undescribed(version.schema) : OPEN_SCHEMA,
    };
  });
  return JSON.parse(JSON.stringify(versions.length > 0 ? { ...crd, spec: { ...crd.spec, versions } } : crd));
}

function undescribed(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(undescribed);
  if (!isJsonObject(schema)) return schema;
  // A property that is named `description` is a mapping, and a default is data.
  const kept = Object.entries(schema).filter(([key, value]) => key !== 'description' || typeof value !== 'string');
  return Object.fromEntries(
    kept.map(([key, value]) => [key, key === 'default' ? value : value && undescribed(value)]),
  ) as JsonObject;
}
