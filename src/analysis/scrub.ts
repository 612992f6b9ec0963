import type { World } from '../../model/runtime/definition.js';
import { isJsonObject, type Json, valueAt } from '../engine/json.js';

/** Anything shorter turns up in ordinary words. A Secret's own fields are hidden whatever their length. */
const MIN_LENGTH = 4;

function secretValues({ manifests, scenario }: World): string[] {
  const patches = scenario.timeline.flatMap(({ action }) =>
    action.type === 'patch' && action.object.startsWith('Secret/') ? [action.merge] : [],
  );
  const values = [...manifests.filter(({ kind }) => kind === 'Secret'), ...patches].flatMap((secret) =>
    ['data', 'stringData'].flatMap((field) => {
      const data = valueAt(secret, field);
      const texts = isJsonObject(data) ? Object.values(data).map(String) : [];
      const other = (text: string): string =>
        field === 'data' ? Buffer.from(text, 'base64').toString() : Buffer.from(text).toString('base64');
      return texts.flatMap((text) => (text.length >= MIN_LENGTH ? [text, other(text)] : []));
    }),
  );
  // What is also the name of an object is no secret, and reports need the names.
  const names = manifests.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`).join(' ');
  // A trace quotes values as JSON.
  return [...new Set(values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]))]
    .filter((value) => value.length >= MIN_LENGTH && !names.includes(value))
    .sort((a, b) => b.length - a.length);
}

const TEXT_FIELDS = new Set(['text', 'explanation', 'message', 'before', 'after', 'warning']);

/** Hides Secret values that reached other objects and messages, as substitution lets them. */
export function scrubber(world: World): <Value>(value: Value) => Value {
  const secrets = secretValues(world);
  // Substitution can change a value's case.
  const pattern = new RegExp(secrets.map((secret) => secret.replace(/[^\w\s]/g, '\\$&')).join('|'), 'gi');
  const visit = (value: Json | undefined, isText: boolean): Json | undefined => {
    if (Array.isArray(value)) return value.map((item) => visit(item, isText)) as Json;
    if (isJsonObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, visit(item, isText || TEXT_FIELDS.has(key))]),
      );
    }
    return isText && String(value).search(pattern) >= 0 ? String(value).replace(pattern, '(hidden)') : value;
  };
  return <Value>(value: Value): Value => (secrets.length > 0 ? (visit(value as Json, false) as Value) : value);
}
