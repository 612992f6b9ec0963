import { groupKindOf, type KubeObject } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { listAt, mapStrings, textAt } from './fields.js';
import { documentsOrNone } from './manifests.js';
import type { TreeFile } from './tree.js';

const ENCRYPTED = /^ENC\[AES256_GCM,/;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const SHORTEST_REDACTED = 4;
const STAND_IN = 'secret-value-';

export function isStandIn(value: string): boolean {
  return value.startsWith(STAND_IN);
}

/** Swaps Secret values for stand-ins before the model sees them. Equal values get equal ones, so a change shows. */
export class SecretMask {
  readonly #numbers = new Map<string, number>();

  mask(manifest: KubeObject): KubeObject {
    const isEncrypted = isJsonObject(manifest.sops);
    const masked = groupKindOf(manifest) === 'Secret' ? this.#maskSecret(manifest) : manifest;
    if (!isEncrypted) return masked;
    const decrypt = (text: string): string => (ENCRYPTED.test(text) ? this.#standIn(text) : text);
    // The key stays, because a Kustomization without `decryption` refuses such a Secret.
    return { ...(mapStrings({ ...masked, sops: undefined } as Json, decrypt) as KubeObject), sops: { mac: 'ENC[]' } };
  }

  #maskSecret({ data, stringData, ...secret }: KubeObject): KubeObject {
    const { [LAST_APPLIED]: copy, ...annotations } = secret.metadata.annotations ?? {};
    return {
      ...secret,
      metadata: copy === undefined ? secret.metadata : { ...secret.metadata, annotations },
      ...(data && { data: this.#maskValues(data, true) }),
      ...(stringData && { stringData: this.#maskValues(stringData, false) }),
    };
  }

  #maskValues(values: Json, isEncoded: boolean): Json {
    if (!isJsonObject(values)) return this.#standIn(JSON.stringify(values));
    const entries = Object.entries(values).map(([key, value]): [string, Json] => {
      const text = typeof value === 'string' ? value : JSON.stringify(value ?? '');
      const isOpaque = ENCRYPTED.test(text) || text.includes('${');
      const plain = isEncoded && !isOpaque ? Buffer.from(text, 'base64').toString('latin1') : text;
      // Helm values and kubeconfigs are parsed, so their stand-in is a mapping.
      const standIn = /\.(ya?ml|json)$|config/.test(key)
        ? `{"value": "${this.#standIn(plain)}"}`
        : this.#standIn(plain);
      if (!isEncoded) return [key, standIn];
      return [key, isOpaque || isBase64(text) ? Buffer.from(standIn).toString('base64') : '(not base64)'];
    });
    return Object.fromEntries(entries) as JsonObject;
  }

  #standIn(value: string): string {
    const number = this.#numbers.get(value) ?? this.#numbers.size + 1;
    this.#numbers.set(value, number);
    // A variable that holds a number may be put where only a number will do.
    return /^\d+$|type:int\]$/.test(value) ? String(10_000 + number) : `${STAND_IN}${number}`;
  }
}

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && BASE64.test(joined);
}

/** kustomize quotes what it can't use, and that may be a Secret from one of these files. */
export function redact(complaint: string, files: readonly TreeFile[]): string {
  const values = files
    .flatMap(documentsOrNone)
    .flatMap(({ value }) => secretValuesIn(value))
    .filter((value) => value.length >= SHORTEST_REDACTED)
    .sort((a, b) => b.length - a.length);
  // A whole object, patch or line is dropped, since its quoting hides the values from a search.
  const cut = complaint
    .replace(/`[^`]*`/g, '(redacted)')
    .replace(/(map\[|\{"|\{\{|\[patch: |\[\]byte|literal source|env source|invalid key name|\n|\\n).*/s, '...');
  return values.reduce((text, value) => text.replaceAll(value, '(redacted)'), cut);
}

function secretValuesIn(document: Json): string[] {
  const literals = listAt(document, 'secretGenerator').flatMap((generator) => listAt(generator, 'literals'));
  const fields = textAt(document, 'kind') === 'Secret' ? ['data', 'stringData'] : [];
  const stored = fields
    .map((field) => valueAt(document, field))
    .flatMap((map) => (isJsonObject(map) ? Object.values(map) : []));
  return [...literals.map((literal) => String(literal).replace(/^[^=]*=/, '')), ...stored.map(String)];
}
