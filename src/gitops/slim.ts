import { type GroupKind, groupKindOf, type KubeObject, kindDefinedBy } from '../../model/kubernetes/object.js';
import { OPEN_SCHEMA } from '../../model/kubernetes/open-crd.js';
import { mapFields } from '../../model/kubernetes/plain-data.js';
import { digestOf } from '../../model/remotes/content.js';
import { isJsonObject, type Json } from '../engine/json.js';
import { listAt, mapStrings } from './read/fields.js';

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
  const isUsed = used.has(kindDefinedBy(crd));
  const versions = listAt(crd, 'spec', 'versions').map((version) => {
    if (!isJsonObject(version) || !version.schema) return version;
    const schema = isUsed ? undescribed(version.schema) : OPEN_SCHEMA;
    return { ...version, additionalPrinterColumns: undefined, schema };
  });
  return JSON.parse(JSON.stringify(versions.length > 0 ? { ...crd, spec: { ...crd.spec, versions } } : crd));
}

function undescribed(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(undescribed);
  if (!isJsonObject(schema)) return schema;
  // A property that is named `description` is a mapping, and a default is data.
  return mapFields(schema, (value, key) => {
    if (key === 'description' && typeof value === 'string') return undefined;
    return key === 'default' ? value : undescribed(value);
  });
}
