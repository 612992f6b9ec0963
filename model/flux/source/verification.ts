import type { Client } from '../../runtime/client.js';
import { stop, wrapping } from '../common/calls.js';
import type { Verification } from './credentials.js';
import type { Checkout } from './git-checkout.js';
import { verification as say } from './messages.js';
import { readSecret, refuse } from './secret.js';
import type { WorkingCopy } from './working-copy.js';

// Signatures are taken to be good. What can be checked is whether there are keys to check them with.
// Source: source-controller v1.9.1, gitrepository_controller.go, ocirepository_controller.go and helmchart_controller.go.

export function verifyCommit(client: Client, copy: WorkingCopy, verify: Verification, { hash, isTag }: Checkout): void {
  const { mode = 'HEAD', secretRef = { name: '' } } = verify;
  const secret = wrapping(client, say.keysUnreadable, {}, () => readSecret(client, secretRef));
  if (mode.startsWith('Tag') && !isTag) stop(say.noTagToVerify({}));
  if (!secret.isOpaque && secret.keys.length === 0) stop(say.noGitKeys({ hash }));
  copy.verified(say.commitVerified({ hash }));
  copy.observe({ sourceVerificationMode: mode === 'head' ? 'HEAD' : mode });
}

/** For an OCI artifact or chart. Without a public key a chart names the Secret, and an artifact finds no signature. */
export function requireVerifier(client: Client, verify: Verification, subject: string, isChart: boolean): void {
  const { provider = 'cosign', secretRef } = verify;
  wrapping(client, say.notVerified, { provider }, () => {
    if (!secretRef && provider === 'notation') refuse(say.secretRequired({ subject }));
    const secret = secretRef && readSecret(client, secretRef);
    if (!secret || secret.isOpaque) return;
    const hasKey = (pattern: RegExp): boolean => secret.keys.some((key) => pattern.test(key));
    if (provider === 'notation') {
      if (!secret.has('trustpolicy.json')) refuse(say.noTrustPolicy(secret));
      if (!hasKey(/\.(crt|pem)$/)) refuse(say.noCertificates(secret));
    } else if (!hasKey(/\.pub$/)) refuse(isChart ? say.noPublicKeys(secret) : say.noSignatures({ subject }));
  });
}
