import { say } from '../kustomize/messages.js';
import { cause, defineSites, whether } from './site.js';

const KEYS = 'kubectl describe secrets -n {namespace}';

export const NOT_DECRYPTED = cause(
  'The Kustomization that applies the file has no spec.decryption. It is not inherited from a parent.',
  'Add spec.decryption with provider: sops to that Kustomization.',
  { shown: (pasted) => whether('Kustomization', ({ spec }) => !spec?.decryption)(pasted) || undefined },
);

export const DECRYPTION = defineSites(
  'getsops/sops v3.13.2; kustomize-controller v1.9.1 internal/decryptor',
  {
    noDataKey: {
      says: [
        'cannot get sops data key',
        'Failed to get the data key required to decrypt',
        'Error getting data key',
        'failed to decrypt sops data key',
        'no identity matched any of the recipients',
      ],
      role: 'opaque',
      means: 'None of the keys that kustomize-controller has can open the SOPS file.',
      retry: 'futile',
      causes: [
        cause(
          "The controller's cloud identity is not set up, or may not decrypt with that key.",
          'Bind the identity to kustomize-controller, grant it decrypt, and restart the pod.',
          { only: /kms|azure|vault/i, clue: /./ },
        ),
        cause(
          'The file was encrypted for another key than those in the Secret of spec.decryption.',
          'Add that private key to the Secret, or run sops updatekeys.',
        ),
        cause(
          'The key is not loaded: spec.decryption has no secretRef, or the name of the key in the Secret does not end in .agekey or .asc.',
          'Set secretRef, and rename the key.',
        ),
        cause(
          'The PGP key has a passphrase, or only its public half was exported, or a cloud key is not open to the controller.',
          'Export a private key that has no passphrase, or grant decrypt.',
        ),
      ],
      check: KEYS,
    },
    stillEncrypted: {
      says: [say.stillEncrypted, 'is SOPS encrypted', '.sops: field not declared in schema', "unknown field 'sops'"],
      role: 'opaque',
      means: 'An object is still SOPS-encrypted when it is applied.',
      retry: 'futile',
      causes: [
        NOT_DECRYPTED,
        cause(
          'A second Kustomization without decryption, such as flux-system, also takes in that folder.',
          'Move the file out of its path.',
        ),
      ],
      needs: [],
    },
    keyMalformed: {
      says: [
        "failed to import '{key}' data from",
        'failed to parse and add to age identities',
        'malformed secret key',
        'unknown identity type',
      ],
      role: 'opaque',
      means: 'A key in the Secret of spec.decryption cannot be read.',
      retry: 'futile',
      fix: 'Store the private key itself, encoded once: AGE-SECRET-KEY-… for age, or an armoured private key for PGP.',
      check: KEYS,
    },
    fileAltered: {
      says: [
        'MAC mismatch',
        'failed to verify sops data integrity',
        'message authentication failed',
        'Could not decrypt value',
        "does not match sops' data format",
        'sops metadata not found',
        'Error unmarshalling input',
        'invalid dotenv input line',
      ],
      role: 'opaque',
      means: 'The SOPS file is no longer as it was encrypted, or is read in another format.',
      retry: 'futile',
      causes: [
        cause(
          'A kustomize patch or transformer changed the object, or merged plain values into it, before it was decrypted.',
          "Encrypt only data and stringData, and don't patch those.",
        ),
        cause(
          'The file was edited or merged by hand, or its extension is not that of its format.',
          'Encrypt it again with sops.',
        ),
      ],
    },
  },
  ['Kustomization'],
);
