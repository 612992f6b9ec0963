import { parseDocument } from 'yaml';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, parseKey } from '../../kubernetes/object.js';
import { asObject, entriesOf, own, withPath } from '../../kubernetes/plain-data.js';
import { digestOf } from '../../remotes/content.js';
import { type Client, fail } from '../../runtime/client.js';
import { call } from '../common/calls.js';
import { textAt } from '../kinds/references.js';
import type { HelmContext, Update } from './context.js';
import { say } from './messages.js';
import { entries, field, valuesKey } from './spec.js';

function mergeValues(base: JsonObject, over: JsonObject): JsonObject {
  const merged = entriesOf(over).map(([key, value]): [string, Json] => {
    const below = own(base, key);
    return [key, isJsonObject(value) && isJsonObject(below) ? mergeValues(below, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

export const valuesDigest = (object: KubeObject, referenced: JsonObject = {}): string =>
  `sha256:${digestOf(mergeValues(referenced, asObject(field(object, 'values'))))}`;

function parseValues(text: string): JsonObject | undefined {
  const document = parseDocument(text, { uniqueKeys: false });
  try {
    const values: unknown = document.errors.length > 0 ? false : (document.toJS() ?? {});
    // A cycle of aliases has no JSON.
    return isJsonObject(values) ? (JSON.parse(JSON.stringify(values)) as JsonObject) : undefined;
  } catch {
    return undefined;
  }
}

/** No message quotes the data, which may be a Secret's. */
function withReference(values: JsonObject, reference: JsonObject, context: HelmContext, client: Client): JsonObject {
  const { object, settings } = context;
  const { kind } = reference;
  const key = valuesKey(object, reference);
  const dataKey = textAt(reference.valuesKey) ?? 'values.yaml';
  const subject = { ...parseKey(key), key: dataKey, resource: `${String(kind).toLowerCase()}s` };
  const project = ({ data }: KubeObject): JsonObject => ({ text: valueAt(data, dataKey) });
  const live = settings.behaviours.helmCachesValues ? undefined : client.get(key);
  const found = live === undefined ? client.getCached(key, project) : live && project(live);
  if (!found && reference.optional === true) return values;
  if (!found) fail({ message: say.valuesNotFound(subject, client) });
  // What the cluster provides is taken to hold whatever is asked of it.
  if (found.text === undefined && client.world.scenario.cluster.provides.objects.includes(key)) return values;
  if (found.text === undefined) fail({ message: say.valuesKeyMissing(subject, client) });
  const text = kind === 'Secret' ? Buffer.from(String(found.text), 'base64').toString() : String(found.text);
  const path = textAt(reference.targetPath);
  if (path) return withPath(values, path.split('.'), text);
  // A Secret that was decrypted for the scenario holds a digest in place of its YAML.
  const parsed = parseValues(text) ?? (kind === 'Secret' && !/\s/.test(text) ? { [key]: text } : undefined);
  return parsed ? mergeValues(values, parsed) : fail({ message: say.valuesNotYaml(subject, client) });
}

export const composeValues = call((context: HelmContext, client): Update => {
  const referenced = entries(context.object, 'valuesFrom').reduce(
    (values, reference) => withReference(values, reference, context, client),
    {},
  );
  return { values: valuesDigest(context.object, referenced) };
});
