import { publicPartOf } from '../../../model/flux/kustomize/sops.js';
import { groupKindOf, type KubeObject } from '../../../model/kubernetes/object.js';
import { mapFields, withFields } from '../../../model/kubernetes/plain-data.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';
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

const originals = new WeakMap<KubeObject, KubeObject>();

/** A masked object as it was written. Only helm is given what it holds. */
export const unmasked = (manifest: KubeObject): KubeObject => originals.get(manifest) ?? manifest;

/** Swaps the values of a repository's Secrets, and what SOPS encrypted, for stand-ins before the model sees them. */
export class SecretMask {
  readonly #standIns = new Placeholders(STAND_IN);

  mask(manifest: KubeObject): KubeObject {
    const masked = this.#mask(manifest);
    if (masked !== manifest) originals.set(masked, manifest);
    return masked;
  }

  #mask(manifest: KubeObject): KubeObject {
    const secret = (found: Secret): string => this.#standIns.for(found);
    const masked = groupKindOf(manifest) === 'Secret' ? mapSecrets(manifest, { secret }) : manifest;
    if (!isJsonObject(manifest.sops)) return masked;
    const decrypt = (text: string): string =>
      ENCRYPTED.test(text) ? secret({ text, key: '', place: 'stringData' }) : text;
    const plain = mapStrings({ ...masked, sops: undefined } as Json, decrypt) as KubeObject;
    // SOPS gives a number or a boolean back as one, which the server refuses in a Secret.
    const typed = (value: Json, key: string): Json =>
      /type:(int|float|bool)\]$/.test(String(valueAt(manifest, 'stringData', key))) ? 0 : value;
    const stringData = isJsonObject(plain.stringData) ? mapFields(plain.stringData, typed) : plain.stringData;
    return withFields(plain, { stringData, sops: publicPartOf(manifest.sops) });
  }
}

/** Where kustomize starts to quote its input. The names of env files are kept, and what follows them is not. */
const QUOTED_INPUT =
  /map\[|\{"|\{\{|\[patch: |\[\]byte|(?<=literal sources? )|(?<=env source files: \[[^\]]*\]: )|env source(?! files: \[[^\]]*\]: )|invalid key name|\n|\\n/;
/** The causes that kustomize gives after such a quotation. */
const REASONS = /expected key=value|no such file or directory|invalid utf8 bytes/;

/** kustomize quotes what it can't use, and that may be a Secret from one of these files. */
export function redact(complaint: string, files: readonly TreeFile[]): string {
  // A whole object, patch or line is dropped, since it may be from a file that does not parse.
  const unquoted = complaint.replace(/(repeats the key `[\w.-]+`)|`[^`]*`/g, (_, key?: string) => key ?? HIDDEN);
  const [kept = ''] = unquoted.split(QUOTED_INPUT);
  const reason = REASONS.exec(unquoted.slice(kept.length))?.[0];
  const cut = kept === unquoted ? kept : [`${kept.trimEnd()} ${HIDDEN}`, reason].filter(Boolean).join(', ');
  const masker = new Masker();
  for (const { value } of files.flatMap(documentsOrNone)) masker.collect(value);
  return masker.mask(cut);
}
