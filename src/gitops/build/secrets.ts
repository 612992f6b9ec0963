import { groupKindOf, type KubeObject } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { Masker, STAND_IN } from '../../secrets/masker.js';
import { HIDDEN } from '../../secrets/messages.js';
import { ENCRYPTED, Placeholders } from '../../secrets/placeholders.js';
import { mapSecrets, type Secret } from '../../secrets/places.js';
import { mapStrings } from '../read/fields.js';
import { documentsOrNone } from '../read/manifests.js';
import type { TreeFile } from '../read/tree.js';

export function isStandIn(value: string): boolean {
  return value.startsWith(STAND_IN);
}

/** Swaps the values of a repository's Secrets, and what SOPS encrypted, for stand-ins before the model sees them. */
export class SecretMask {
  readonly #standIns = new Placeholders(STAND_IN);

  mask(manifest: KubeObject): KubeObject {
    const secret = (found: Secret): string => this.#standIns.for(found);
    const masked = groupKindOf(manifest) === 'Secret' ? mapSecrets(manifest, { secret }) : manifest;
    if (!isJsonObject(manifest.sops)) return masked;
    const decrypt = (text: string): string =>
      ENCRYPTED.test(text) ? secret({ text, key: '', place: 'stringData' }) : text;
    // The key stays, because a Kustomization without `decryption` refuses such a Secret.
    return { ...(mapStrings({ ...masked, sops: undefined } as Json, decrypt) as KubeObject), sops: { mac: 'ENC[]' } };
  }
}

/** kustomize quotes what it can't use, and that may be a Secret from one of these files. */
export function redact(complaint: string, files: readonly TreeFile[]): string {
  // A whole object, patch or line is dropped, since it may be from a file that does not parse.
  const cut = complaint
    .replace(/`[^`]*`/g, HIDDEN)
    .replace(/(map\[|\{"|\{\{|\[patch: |\[\]byte|literal source|env source|invalid key name|\n|\\n).*/s, '...');
  const masker = new Masker();
  for (const { value } of files.flatMap(documentsOrNone)) masker.collect(value);
  return masker.mask(cut);
}
