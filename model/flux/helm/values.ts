// Source: fluxcd/pkg chartutil/v1.27.1 values.go; helm-controller v0.36.2 internal/controller, composeValues.

import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, parseKey } from '../../kubernetes/object.js';
import { asObject, entriesOf, mapFields, own, withFields } from '../../kubernetes/plain-data.js';
import { digestOf } from '../../remotes/content.js';
import { type Client, fail } from '../../runtime/client.js';
import { call, wrapping } from '../common/calls.js';
import { fromGoYaml } from '../common/go-yaml.js';
import { textAt } from '../kinds/references.js';
import type { HelmContext, Update } from './context.js';
import { say } from './messages.js';
import { entries, field, valuesKey } from './spec.js';
import { StrvalsError, withAssignments } from './strvals.js';

export function mergeValues(base: JsonObject, over: JsonObject): JsonObject {
  const merged = entriesOf(over).map(([key, value]): [string, Json] => {
    const below = own(base, key);
    return [key, isJsonObject(value) && isJsonObject(below) ? mergeValues(below, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

export const valuesDigest = (values: JsonObject): string => `sha256:${digestOf(values)}`;

export const composed = (config: JsonObject): Update => ({ config, values: valuesDigest(config) });

export const inlineValues = (release: KubeObject): JsonObject => asObject(field(release, 'values'));

/** The old values below the new, in which null removes one. Source: helm/helm v3.16.1 pkg/chartutil, CoalesceTables. */
export function withPreserved(values: JsonObject, old: JsonObject): JsonObject {
  const kept = entriesOf(old).map(([key, before]) => {
    const now = own(values, key);
    if (now === undefined) return [key, before];
    return [key, isJsonObject(now) && isJsonObject(before) ? withPreserved(now, before) : (now ?? undefined)];
  });
  return withFields(values, Object.fromEntries(kept));
}

function readValues(text: string, secret: string | undefined, client: Client): JsonObject {
  const read = fromGoYaml(text);
  const parsed = 'value' in read ? (read.value ?? {}) : undefined;
  if (isJsonObject(parsed)) return parsed;
  // A Secret that was decrypted for the scenario holds a digest in place of its YAML.
  if (secret && !/\s/.test(text)) return { [secret]: text };
  if ('error' in read) {
    const error = secret ? read.error.replace(/anchor '.*'/s, "anchor '***'") : read.error;
    fail({ message: say.yamlBroken({ error }) });
  }
  const type = Array.isArray(parsed) ? 'array' : (typeof parsed).replace('boolean', 'bool');
  return fail({ message: say.yamlNotMap({ type }, client) });
}

/** The text is the right side of a `--set`, so a comma in it starts another assignment. */
function withValueAt(values: JsonObject, { kind, targetPath, literal }: JsonObject, text: string): JsonObject {
  const isQuoted = /^(?:'(?:.*')?|"(?:.*")?)$/s.test(text);
  const bare = isQuoted ? text.replace(/^['"]+|['"]+$/g, '') : text;
  const value = literal === true ? text.replace(/[\\,[\]{}]/g, '\\$&') : bare;
  const quote = (piece: string): string => JSON.stringify(kind === 'Secret' ? '***' : piece);
  try {
    return withAssignments(values, `${targetPath}=${value}`, { asStrings: isQuoted || literal === true, quote });
  } catch (error) {
    if (!(error instanceof StrvalsError)) throw error;
    return fail({ message: error.message });
  }
}

export type Layers = { readonly referenced: JsonObject; readonly inline: JsonObject };

/** The merge copies only maps that both sides have, so Go's parser writes into those that are inline alone. */
function sharedWith(inline: JsonObject, referenced: JsonObject, result: JsonObject): JsonObject {
  return mapFields(inline, (value, key) => {
    const [below, now] = [own(referenced, key), own(result, key)];
    if (!isJsonObject(value)) return Array.isArray(value) && Array.isArray(now) ? now.slice(0, value.length) : value;
    if (!isJsonObject(now)) return value;
    return isJsonObject(below) ? sharedWith(value, below, now) : now;
  });
}

/** No message quotes a Secret's data. */
function withReference(layers: Layers, reference: JsonObject, context: HelmContext, client: Client): Layers {
  const { behaviours } = context.settings;
  const { kind } = reference;
  const key = valuesKey(context.object, reference);
  const dataKey = textAt(reference.valuesKey) ?? 'values.yaml';
  const optional = reference.optional === true ? 'optional ' : '';
  const subject = { ...parseKey(key), key: dataKey, resource: `${String(kind).toLowerCase()}s`, optional };
  const project = ({ data }: KubeObject): JsonObject => ({ text: valueAt(data, dataKey) });
  const live = behaviours.helmCachesValues ? undefined : client.get(key);
  const found = live === undefined ? client.getCached(key, project) : live && project(live);
  if (!found) return optional ? layers : fail({ message: say.valuesNotFound(subject, client) });
  if (found.text === undefined) {
    // What the cluster provides is taken to hold whatever is asked of it.
    const isSkipped =
      client.world.scenario.cluster.provides.objects.includes(key) || (optional && behaviours.helmAtomicRelease);
    return isSkipped ? layers : fail({ message: say.valuesKeyMissing(subject, client) });
  }
  const text = kind === 'Secret' ? Buffer.from(String(found.text), 'base64').toString() : String(found.text);
  const path = textAt(reference.targetPath);
  if (!path) {
    const read = (): JsonObject => readValues(text, kind === 'Secret' ? key : undefined, client);
    return withDocument(layers, wrapping(client, say.valuesNotYaml, subject, read));
  }
  const set = (): Layers => withTargetPath(layers, reference, text, behaviours.helmTargetPathWins === true);
  return wrapping(client, say.valuesNotSet, { ...subject, path }, set);
}

export const withDocument = ({ referenced, inline }: Layers, document: JsonObject): Layers => ({
  inline,
  referenced: mergeValues(referenced, document),
});

/** `wins`: the value takes the place of an inline one. */
export function withTargetPath(
  { referenced, inline }: Layers,
  reference: JsonObject,
  text: string,
  wins: boolean,
): Layers {
  const result = withValueAt(wins ? mergeValues(referenced, inline) : referenced, reference, text);
  return { referenced: result, inline: wins ? sharedWith(inline, referenced, result) : inline };
}

export const composeValues = call((context: HelmContext, client): Update => {
  const { referenced, inline } = entries(context.object, 'valuesFrom').reduce(
    (layers: Layers, reference) => withReference(layers, reference, context, client),
    { referenced: {}, inline: inlineValues(context.object) },
  );
  return composed(mergeValues(referenced, inline));
});
