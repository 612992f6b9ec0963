// cert-manager/cert-manager#4956: a second CertificateRequest is made for one revision, and issuance stops for good.
import { defineController, defineKind, isApiError, noDuplicateChild, type Scenario } from 'stuckcheck';

type Status = { nextKey?: string; conditions?: { type: string; status: string }[] };
const Certificate = defineKind<{ status?: Status }>('cert-manager.io/v1', 'Certificate');
const Request = defineKind<{ spec: { revision: number } }>('cert-manager.io/v1', 'CertificateRequest');

const keyManager = defineController({
  name: 'cert-manager',
  for: Certificate,
  async reconcile(key, api) {
    const certificate = await api.get(Certificate, key);
    if (!certificate || certificate.status?.nextKey) return;
    await api.apply({ kind: 'Secret', metadata: key }, { owner: certificate });
    await api.status.patch(certificate, { status: { nextKey: key.name } });
  },
});

/** The fix names the request after its revision, so that the server refuses a second. */
const requestManager = (fixed: boolean) =>
  defineController({
    name: 'cert-manager',
    for: Certificate,
    owns: [Request, 'Secret'],
    async reconcile(key, api) {
      const certificate = await api.get(Certificate, key);
      if (!certificate?.status?.nextKey) return;
      const requests = await api.list(Request, { namespace: key.namespace });
      if (requests.length > 1) return { error: 'several requests exist for the next revision' };
      if (requests.length === 1) return;
      const metadata = fixed ? { name: `${key.name}-1` } : { generateName: `${key.name}-` };
      try {
        await api.create(Request.object({ metadata, spec: { revision: 1 } }), { owner: certificate });
      } catch (error) {
        if (!isApiError(error, 'AlreadyExists')) throw error;
      }
    },
  });

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [keyManager, requestManager(fixed)],
  timeline: [{ apply: [Certificate.object({ metadata: { name: 'web' } })] }],
  properties: [noDuplicateChild(Request, { by: ({ spec }) => spec.revision })],
});

export default scenario(false);
