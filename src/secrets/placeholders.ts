import { isUtf8 } from 'node:buffer';
import { fluxKindOf } from '../../model/flux/kinds.js';
import { parseTemplate, SubstitutionError } from '../../model/flux/kustomize/envsubst-parser.js';
import type { KubeObject } from '../../model/kubernetes/object.js';
import { isBase64 } from '../../model/kubernetes/plain-data.js';
import { readDockerConfig, registriesLike } from '../../model/remotes/docker-config.js';
import { isPrebuiltPath, prebuiltFile } from '../../model/remotes/prebuilt.js';
import type { Scenario } from '../../model/world/scenario.js';
import { isJsonObject, type Json } from '../engine/json.js';
import { decoded, type Masker, maskerOf, STAND_IN } from './masker.js';
import { hideQuotedObjects } from './messages.js';
import { mapChildren, mapSecrets, parseYaml, type Secret } from './places.js';

export const ENCRYPTED = /^ENC\[AES256_GCM,/;
/** The models parse Helm values and kubeconfigs, so their placeholders must be documents too. */
const DOCUMENT_KEY = /\.(ya?ml|json)$|config/;
/** The keys whose values are words of the scenario format or of Kubernetes, whatever a Secret holds. */
const SYNTAX = new Set(['type', 'about', 'auth', 'verb', 'op', 'status', 'condition', 'reason']);
const MESSAGES = new Set(['message', 'description', 'text', 'refused']);
/** The start of `${name}`, with the operator of its default if it has one. */
const VARIABLE = /(\$?\$\{[a-z_]\w*)(?:(:?[-=])|[}:,^/#%])/gi;

/**
 * Replaces secrets with values on which the models act as they would on the originals. They are numbered in order of
 * appearance, so equal values stay equal and different ones different, and nothing can be worked out from one.
 */
export class Placeholders {
  readonly #numbers = new Map<string, number>();

  /** `addresses` are those that the sources show anyway. */
  constructor(
    private readonly prefix = 'redacted-',
    private readonly addresses: readonly string[] = [],
  ) {}

  for(secret: Secret): string {
    const { text, key, place } = secret;
    if (place !== 'data') return this.#forText(text, key);
    if (text.includes('${') || ENCRYPTED.test(text)) return btoa(this.#forText(text.replaceAll('$', ''), key));
    const joined = text.replace(/[\r\n]/g, '');
    // What is not base64 stays invalid, so that the server refuses it as before.
    if (!isBase64(joined)) return this.#name(text);
    const bytes = Buffer.from(joined, 'base64');
    // Base64 hides a variable from substitution.
    const plain = (isUtf8(bytes) ? bytes.toString() : joined).replaceAll('${', '$ {');
    return btoa(this.#forText(plain, key));
  }

  #forText(text: string, key: string): string {
    if (text.includes(STAND_IN) && this.prefix !== STAND_IN && text.length < 40) return text;
    // A variable that holds a number may be put where only a number will do.
    if (/^\d+$|type:int\]$/.test(text)) return String(10_000 + this.#number(text));
    // What a variable turns into depends on whether it stands alone.
    if (/^(\$\{\w+\})+$/.test(text)) return text;
    // The placeholder keeps each `${variable}`: an unset one can fail the build, and a new value changes the result.
    const variables = [...text.matchAll(VARIABLE)].map(
      ([, start, operator]) => `${start}${operator ? `${operator}x` : ''}}`,
    );
    const placeholder = this.#name(text) + [...new Set(variables)].join('') + malformedLike(text);
    // In a text of several lines, no variable's value can break the YAML around it.
    const ending = variables.length > 0 && text.includes('\n') ? '\n' : '';
    if (!DOCUMENT_KEY.test(key)) return placeholder + ending;
    const docker = key === '.dockerconfigjson' && variables.length === 0 ? readDockerConfig(text, false) : undefined;
    if (docker && 'registries' in docker && this.addresses.length > 0) {
      const auths = registriesLike(docker.registries, this.addresses).map((entry) => [entry, { auth: placeholder }]);
      return JSON.stringify({ auths: Object.fromEntries(auths), value: placeholder });
    }
    const isBroken = /ya?ml$/.test(key) && variables.length === 0 && /\s/.test(text) && !isMapping(text);
    return isBroken ? `[ ${placeholder}` : `{"value": "${placeholder}"}${ending}`;
  }

  #name(text: string): string {
    return `${this.prefix}${this.#number(text)}`;
  }

  #number(text: string): number {
    if (!this.#numbers.has(text)) this.#numbers.set(text, this.#numbers.size + 1);
    return this.#numbers.get(text) as number;
  }
}

/** For each error of envsubst, what follows a `$` to cause it. */
const MALFORMED: Readonly<Record<string, string>> = {
  'bad substitution': '{x^x}',
  'missing closing brace': '{x!}',
  'unable to parse variable name': '{}',
  'unable to parse substitution within function': '{x#}',
};

/** An expression that fails the build as the text does, if it does. */
function malformedLike(text: string): string {
  try {
    parseTemplate(text);
    return '';
  } catch (error) {
    if (error instanceof SubstitutionError) return `$${MALFORMED[error.message]}`;
    throw error;
  }
}

function isMapping(text: string): boolean {
  const documents = parseYaml(text);
  return documents !== undefined && isJsonObject(documents[0] ?? {});
}

/** A function that replaces the secrets in a value, and the copies of those that `masker` has collected. */
export function replacer(masker: Masker, addresses: readonly string[] = []): <Value>(value: Value) => Value {
  const placeholders = new Placeholders(undefined, addresses);
  const copy = (secret: Secret): string => placeholders.for({ text: decoded(secret), key: '', place: 'setting' });
  return (value) =>
    mapSecrets(value, {
      secret: (secret) => (masker.isNeeded(secret) ? secret.text : placeholders.for(secret)),
      clear: (text, key) =>
        SYNTAX.has(key) ? text : masker.replaceIn(MESSAGES.has(key) ? hideQuotedObjects(text) : text, copy),
    });
}

function fluxObjectsIn(value: Json | undefined): KubeObject[] {
  if (typeof value !== 'object' || value === null) return [];
  const isOne =
    isJsonObject(value) && typeof value.apiVersion === 'string' && value.metadata && fluxKindOf(value as KubeObject);
  return isOne ? [value as KubeObject] : Object.values(value).flatMap(fluxObjectsIn);
}

/** The scenario as it may be saved. */
export function withoutSecrets(scenario: Scenario, masker: Masker = maskerOf(scenario)): Scenario {
  const { remotes, timeline, chartCrds, description, assumptions, unchecked, controllers, schedule } = scenario;
  const content = { remotes, timeline, chartCrds, description, assumptions, unchecked, controllers, schedule };
  const addresses = fluxObjectsIn(content as Json).flatMap((object) => fluxKindOf(object)?.address?.(object) ?? []);
  const replace = replacer(
    masker,
    addresses.filter((address) => /^(oci:\/\/)?[\w.-]+(:\d+)?(\/[\w./-]*)?$/.test(address)),
  );
  const replaced = replace(content) as Json;
  // A repository's builds are stored under a digest of their patches. Replacing a secret in a patch changes it.
  const pathOf = (builder: KubeObject): string => prebuiltFile(builder, { manifests: [] })[0];
  const paths = new Map(fluxObjectsIn(content as Json).map((builder) => [pathOf(builder), pathOf(replace(builder))]));
  const refile = (value: Json, key: string): Json => {
    if (typeof value !== 'object' || value === null) return value;
    if (key !== 'files' || !Object.keys(value).some(isPrebuiltPath)) return mapChildren(value, refile);
    return Object.fromEntries(Object.entries(value).map(([path, files]) => [paths.get(path) ?? path, files]));
  };
  const processes = scenario.processes && replace({ processes: scenario.processes });
  return { ...scenario, ...processes, ...(refile(replaced, '') as Partial<Scenario>) };
}
