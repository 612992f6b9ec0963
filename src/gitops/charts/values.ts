import { fromGoYaml } from '../../../model/flux/common/go-yaml.js';
import { entries, valuesKey } from '../../../model/flux/helm/spec.js';
import {
  inlineValues,
  type Layers,
  mergeValues,
  withDocument,
  withPreserved,
  withTargetPath,
} from '../../../model/flux/helm/values.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { substitute, type Variables, variablesOf } from '../../../model/flux/kustomize/substitute.js';
import { type KubeObject, keyOf, type ObjectKey, objectKey } from '../../../model/kubernetes/object.js';
import { own } from '../../../model/kubernetes/plain-data.js';
import { CallFailure } from '../../engine/effects.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { STAND_IN } from '../../secrets/masker.js';
import { ENCRYPTED } from '../../secrets/placeholders.js';
import { unmasked } from '../build/secrets.js';
import type { Applied, Walk } from '../build/walk.js';
import { listAt, mapStrings } from '../read/fields.js';

/** A larger number could be a PIN. */
const SMALL = 1000;
const IS_STAND_IN = new RegExp(`^${STAND_IN}\\d+$`);

export interface Values {
  /** With stand-ins for the values that can't be seen. It holds Secrets' values, so it goes only to helm's input. */
  readonly real: JsonObject;
  /** With stand-ins for Secrets' values too. */
  readonly safe: JsonObject;
  /** Present if a whole document can't be seen: the values that it can't override. */
  readonly fixed?: JsonObject;
}

/** With `upgrade.preserveValues`, what the last revision had lies below the new values. */
export const preserving = (values: Values, old: Values): Values => ({
  real: withPreserved(values.real, old.real),
  safe: withPreserved(values.safe, old.safe),
  ...((values.fixed ?? old.fixed) && { fixed: values.fixed ?? values.real }),
});

/** Numbers values as they are met, so that equal ones stay equal, in both commits. */
export class StandIns {
  readonly #numbers = new Map<Json, number>();

  for(value: string | number): string | number {
    if (!this.#numbers.has(value)) this.#numbers.set(value, this.#numbers.size + 1);
    const number = this.#numbers.get(value) as number;
    return typeof value === 'number' ? 20_000 + number : `${STAND_IN}0${number}`;
  }
}

/** Composes the values of one commit's releases, as helm-controller does. */
export class ValuesReader {
  constructor(
    private readonly walk: Walk,
    private readonly standIns: StandIns,
    private readonly targetPathWins: boolean,
    private readonly provided: readonly ObjectKey[],
  ) {}

  /** Undefined if the controller can't compose them, which its model then reports. */
  valuesOf(release: Applied): Values | undefined {
    const real = this.#compose(release, true);
    if (!real) return undefined;
    const safe = this.#hidden(real.values, this.#compose(release, false)?.values, this.#secretsOf(release.by));
    return { real: real.values, safe: safe as JsonObject, ...(real.fixed && { fixed: real.fixed }) };
  }

  /** Without `reveals`, nothing is taken from a Secret. */
  #compose(release: Applied, reveals: boolean): { values: JsonObject; fixed: JsonObject | undefined } | undefined {
    const inline = inlineValues(this.#read(release, reveals));
    let layers: Layers = { referenced: {}, inline };
    let fixed: Layers | undefined;
    for (const reference of entries(release.manifest, 'valuesFrom')) {
      if (reference.kind === 'Secret' && !reveals) continue;
      const text = this.#textOf(release.manifest, reference, reveals);
      if (text === undefined && reference.optional === true) continue;
      const add = text === undefined ? undefined : this.#layer(reference, text);
      if (!add) return undefined;
      if (add === 'unseen') fixed = { referenced: {}, inline };
      else {
        try {
          [layers, fixed] = [add(layers), fixed && add(fixed)];
        } catch (error) {
          if (error instanceof CallFailure) return undefined;
          throw error;
        }
      }
    }
    const decrypted = (text: string): string => (ENCRYPTED.test(text) ? String(this.standIns.for(text)) : text);
    const merged = ({ referenced, inline }: Layers) =>
      mapStrings(mergeValues(referenced, inline), decrypted) as JsonObject;
    return { values: merged(layers), fixed: fixed && merged(fixed) };
  }

  #layer(reference: JsonObject, text: string): ((layers: Layers) => Layers) | 'unseen' | undefined {
    const isUnseen = ENCRYPTED.test(text) || IS_STAND_IN.test(text.trim());
    if (textAt(reference.targetPath)) {
      const value = isUnseen ? String(this.standIns.for(text)) : text;
      return (layers) => withTargetPath(layers, reference, value, this.targetPathWins);
    }
    if (isUnseen) return 'unseen';
    const read = fromGoYaml(text);
    const document = 'value' in read ? (read.value ?? {}) : undefined;
    if (!isJsonObject(document)) return undefined;
    // A generator may have read a file that SOPS encrypted, value by value or as a whole.
    const { sops, ...rest } = document;
    if (!valueAt(sops, 'mac')) return (layers) => withDocument(layers, document);
    return Object.keys(rest).join() === 'data' ? 'unseen' : (layers) => withDocument(layers, rest);
  }

  /** A stand-in if the object is made out of sight, and undefined if it or its key is missing. */
  #textOf(release: KubeObject, reference: JsonObject, reveals: boolean): string | undefined {
    const key = valuesKey(release, reference);
    const name = textAt(reference.valuesKey) ?? 'values.yaml';
    const holder = this.walk.inventory.get(key);
    if (holder) return dataIn(this.#read(holder, reveals), name);
    const isAbsent = reference.optional === true && reference.kind !== 'Secret' && !this.provided.includes(key);
    return isAbsent ? undefined : String(this.standIns.for(`${key} ${name}`));
  }

  /** The object as the cluster gets it. The walk's own copy has other stand-ins, and none for unseen variables. */
  #read({ manifest, by, location }: Applied, reveals: boolean): KubeObject {
    const { kustomization, outcome } =
      this.walk.builds.find((build) => keyOf(build.kustomization.manifest) === by) ?? {};
    if (!kustomization || outcome?.type !== 'built') return unmasked(manifest);
    const variables = this.walk.variablesFor(kustomization.manifest);
    const written = outcome.objects.find(
      (one) => one.location === location && keyOf(substituted(one.manifest, variables)) === keyOf(manifest),
    );
    const original = unmasked(written?.manifest ?? manifest);
    const names = variables.open ? [...JSON.stringify(original).matchAll(/\$\{(\w+)(?!\w|:?[-=])/g)] : [];
    const unseen = names.map(([, name = '']) => [name, String(this.standIns.for(`$${name}`))] as const);
    const values = new Map([...unseen, ...variables.values]);
    for (const [name, { real, masked }] of reveals ? this.#secretsOf(by) : []) {
      if (values.get(name) === masked) values.set(name, real);
    }
    return substituted(original, { ...variables, values });
  }

  /** The variables that a Kustomization takes from Secrets which are not encrypted. */
  #secretsOf(owner: ObjectKey | undefined): Map<string, { real: string; masked: string }> {
    const kustomization = this.walk.inventory.get(owner ?? '')?.manifest;
    const secrets = listAt(kustomization, 'spec', 'postBuild', 'substituteFrom').flatMap((reference) => {
      const key = objectKey('Secret', kustomization?.metadata.namespace, textAt(reference, 'name') ?? '');
      return (textAt(reference, 'kind') === 'Secret' && this.walk.inventory.get(key)?.manifest) || [];
    });
    const real = variablesOf({}, secrets.map(unmasked)).values;
    const found = [...variablesOf({}, secrets).values].map(
      ([name, masked]) => [name, { real: real.get(name) ?? masked, masked }] as const,
    );
    const isEncrypted = (name: string): boolean =>
      ENCRYPTED.test(real.get(name) ?? '') ||
      secrets.some((secret) => ENCRYPTED.test(textAt(unmasked(secret).data, name) ?? ''));
    // An encrypted number has a number for its stand-in, which would pass for its value.
    return new Map(
      found.map(([name, both]) => [
        name,
        isEncrypted(name) ? { ...both, real: String(this.standIns.for(both.masked)) } : both,
      ]),
    );
  }

  /** `real`, with a stand-in wherever it differs from what was composed without Secrets. */
  #hidden(real: Json, open: Json | undefined, secrets: ReadonlyMap<string, { real: string; masked: string }>): Json {
    if (Array.isArray(real))
      return real.map((item, index) => this.#hidden(item, Array.isArray(open) ? open[index] : undefined, secrets));
    if (isJsonObject(real)) {
      const shown = isJsonObject(open) ? open : {};
      const masked = (key: string): string =>
        Object.hasOwn(shown, key)
          ? key
          : [...secrets.values()].reduce(
              (text, one) => (one.real.length > 3 ? text.replaceAll(one.real, one.masked) : text),
              key,
            );
      const fields = Object.entries(real).map(([key, item]) => [
        masked(key),
        item && this.#hidden(item, own(shown, masked(key)), secrets),
      ]);
      return Object.fromEntries(fields);
    }
    if (typeof real === 'number') return real === open || Math.abs(real) < SMALL ? real : this.standIns.for(real);
    if (typeof real !== 'string' || real === open || real === '' || IS_STAND_IN.test(real)) return real;
    // What a Secret's variable is only a part of keeps the rest of its text.
    return typeof open === 'string' && open.includes(STAND_IN) ? open : this.standIns.for(real);
  }
}

function substituted(manifest: KubeObject, variables: Variables): KubeObject {
  const result = substitute(manifest, variables);
  return ('manifest' in result && result.manifest) || manifest;
}

function dataIn({ kind, data, stringData }: KubeObject, name: string): string | undefined {
  const [plain, stored] = [valueAt(stringData, name), valueAt(data, name)];
  if (plain !== undefined) return String(plain);
  if (stored === undefined) return undefined;
  const isEncoded = kind === 'Secret' && !ENCRYPTED.test(String(stored)) && !String(stored).includes(STAND_IN);
  return isEncoded ? Buffer.from(String(stored), 'base64').toString() : String(stored);
}
