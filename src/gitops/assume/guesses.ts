import type { Variables } from '../../../model/flux/kustomize/substitute.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { isStandIn } from '../build/secrets.js';
import { isFlux } from '../read/fields.js';
import { withBuiltinGuesses } from './builtin-guesses.js';
import { fitToSchema } from './fit-schema.js';

const ONLY_A_VARIABLE = /^\$\{(\w+)(:?[-=].*)?\}$/;
const VARIABLE = /\$\{[^{}]*\}/g;
/** Fields, by name, in which the server or a controller takes only one form of value. */
const GUESSES: readonly (readonly [field: RegExp, value: Json])[] = [
  [
    /^(replicas|port|retries|runAs(User|Group)|fsGroup|parallelism|completions)$|[a-z](Port|Replicas|Seconds|Limit)$/,
    1,
  ],
  [/^(suspend|prune|wait|force|insecure|hostNetwork|privileged|optional|readOnly)$/, false],
  [/^(interval|retryInterval|timeout)$/, '10m'],
  [/^(cpu|memory|storage)$/, '1'],
  [/^(version|semver|range)$/, '1.0.0'],
  [/^commit$/, '0'.repeat(40)],
  [/^digest$/, `sha256:${'0'.repeat(64)}`],
  [/^(url|address)$/, 'https://example.invalid/unseen'],
];
/** Fields that a controller parses, so that an unseen part of the value spoils the whole. */
const PARSED = /^(version|semver|range|digest)$/;
const FREE_FORM = ['metadata', 'data', 'stringData', 'values', 'substitute'];

/** A value that can't be seen is taken to fit its field, which the text that stands in for it would not. */
export function withGuesses(manifest: KubeObject, { values, open }: Variables): KubeObject {
  const isUnseen = (text: string): boolean => {
    const [, name, fallback] = ONLY_A_VARIABLE.exec(text) ?? [];
    const value = values.get(name ?? '');
    return value === undefined ? open && name !== undefined && !fallback : isStandIn(value);
  };
  const guess = (field: string, value: Json): Json => {
    if (Array.isArray(value)) return value.map((item) => guess('', item));
    if (typeof value === 'string') {
      const parts = PARSED.test(field) ? (value.match(/\$\{[^}]*\}/g) ?? []) : [value];
      return parts.some(isUnseen) ? guessFor(manifest, field, value) : value;
    }
    if (!isJsonObject(value) || FREE_FORM.includes(field)) return value;
    // A key whose name can't be seen is taken to exist.
    const names = field.endsWith('KeyRef') ? String(value.key).match(/\$\{[^}]*\}/g) : null;
    if (names?.some(isUnseen)) return { ...value, optional: true };
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, item && guess(key, item)]));
  };
  const outlineOf = (text: string): string | undefined => {
    const variables = text.match(VARIABLE) ?? [];
    return isStandIn(text) || variables.some(isUnseen) ? text.replace(VARIABLE, 'x') : undefined;
  };
  const hasUnseen = open || [...values.values()].some(isStandIn);
  const fitted =
    hasUnseen || manifest.sops ? withBuiltinGuesses(manifest, (text) => outlineOf(text) !== undefined) : manifest;
  return fitToSchema(hasUnseen ? (guess('', fitted as Json) as KubeObject) : fitted, outlineOf);
}

function guessFor(manifest: KubeObject, field: string, written: string): Json {
  if (field === 'url' && (isFlux(manifest, 'OCIRepository') || manifest.spec?.type === 'oci'))
    return 'oci://example.invalid/unseen';
  return GUESSES.find(([pattern]) => pattern.test(field))?.[1] ?? written;
}
