// Nothing is really decrypted. Source: kustomize-controller v1.9.1 internal/decryptor/decryptor.go.
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { asList, asObject, entriesOf, isBase64, mapFields, withFields } from '../../kubernetes/plain-data.js';
import type { InRelease } from '../common/messages.js';
import { specOf } from './spec.js';

/** On the Secret with the keys, in a scenario: the recipients whose files they open, with commas between them. */
const DECRYPTS = 'stuckcheck/decrypts';

/** For each kind of master key: the field that names one, and the ending of the Secret's entry that must hold it. */
const MASTER_KEYS: Readonly<Record<string, readonly [field: string, ending?: string]>> = {
  age: ['recipient', '.agekey'],
  pgp: ['fp', '.asc'],
  kms: ['arn'],
  gcp_kms: ['resource_id'],
  azure_kv: ['vault_url'],
  hc_vault: ['vault_address'],
};

type Recipient = { readonly name: string; readonly ending?: string };

function recipientsOf(sops: Json | undefined): Recipient[] {
  const own = Object.entries(MASTER_KEYS).flatMap(([kind, [field, ending]]) =>
    asList(valueAt(sops, kind)).map((key) => ({ name: String(valueAt(key, field)), ending })),
  );
  return [...own, ...asList(valueAt(sops, 'key_groups')).flatMap(recipientsOf)];
}

/** What the model reads of a `sops` block. The rest is ciphertext. */
export function publicPartOf(sops: JsonObject): JsonObject {
  const keysIn = (group: Json): JsonObject =>
    mapFields(asObject(group), (keys, kind) => {
      const [field] = MASTER_KEYS[kind] ?? [];
      if (kind === 'key_groups') return asList(keys).map(keysIn);
      return field ? asList(keys).map((key) => ({ [field]: valueAt(key, field) })) : undefined;
    });
  return { ...keysIn(sops), mac: 'ENC[]' };
}

/** Whether the manifest asks to be applied as it is, ciphertext and all. */
export const staysEncrypted = ({ metadata }: KubeObject, { settings }: InRelease): boolean =>
  'decryptKey' in settings.behaviours &&
  String(metadata.annotations?.['kustomize.toolkit.fluxcd.io/decrypt']).toLowerCase() === 'disabled';

export const isDecrypted = (manifest: KubeObject, kustomization: KubeObject, at: InRelease): boolean =>
  Boolean(specOf(kustomization).decryption && valueAt(manifest, 'sops', 'mac')) && !staysEncrypted(manifest, at);

/** Whether the keys in a Secret open a manifest. Undefined if nothing shows it. */
export function opens(keys: KubeObject | undefined, manifest: KubeObject): boolean | undefined {
  const recipients = recipientsOf(manifest.sops);
  const stated = keys?.metadata.annotations?.[DECRYPTS]?.split(',').map((name) => name.trim());
  if (stated) return recipients.some(({ name }) => stated.includes(name));
  const entries = entriesOf(asObject(keys?.data)).map(([name]) => name);
  const isMissing = ({ ending }: Recipient): boolean => !!ending && !entries.some((name) => name.endsWith(ending));
  return entries.length > 0 && recipients.length > 0 && recipients.every(isMissing) ? false : undefined;
}

/** The manifest after decryption, with each ciphertext standing for its own plain text. */
export function decrypted(manifest: KubeObject): KubeObject {
  const { kind, data } = manifest;
  const encoded = (value: Json): Json =>
    typeof value === 'string' && value.startsWith('ENC[') && !isBase64(value) ? btoa(encodeURI(value)) : value;
  return withFields(manifest, {
    sops: undefined,
    ...(kind === 'Secret' && isJsonObject(data) && { data: mapFields(data, encoded) }),
  });
}
