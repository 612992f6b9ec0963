import { cause, defineSites } from './site.js';

/** Cloud identities, and buckets. */
export const CLOUDS = defineSites(
  'google/go-containerregistry v0.21.9 pkg/v1/remote/transport; the error codes of the OCI distribution specification; source-controller v1.9.1; fluxcd/pkg auth; the SDKs of AWS, Azure and Google',
  {
    cloudIdentity: {
      says: [
        'failed to get credential from',
        'NoCredentialProviders',
        'failed to refresh cached credentials',
        'no EC2 IMDS role found',
        'DefaultAzureCredential',
        'ManagedIdentityCredential',
        'WorkloadIdentityCredential',
        'could not find default credentials',
        'AssumeRoleWithWebIdentity',
        'WebIdentityErr',
        'AADSTS',
        'unexpected status from metadata service',
        'failed to get provider access token',
        'AWS_REGION environment variable',
      ],
      role: 'opaque',
      means: 'The controller could not get a token for its cloud identity.',
      retry: 'futile',
      causes: [
        cause(
          'Workload identity is not set up for this controller: its ServiceAccount lacks the annotation, its pod the label, or the pod is older than they are.',
          'Patch the ServiceAccount and the Deployment of this controller, and restart it.',
        ),
        cause(
          'The role does not trust this ServiceAccount, or the identity lacks the permission.',
          'Correct the subject in the trust policy or the federated credential, and grant access.',
          { clue: /AccessDenied|not authorized|AADSTS7002/ },
        ),
        cause(
          "The pod falls back on the node's identity, which it cannot reach, or of which there are several.",
          'Name the identity, as with AZURE_CLIENT_ID, or raise the hop limit of the metadata service.',
        ),
      ],
      check: 'kubectl get serviceaccounts,pods -n flux-system -o yaml',
    },
    cloudPermission: {
      says: [
        'is not authorized to perform',
        'AuthorizationPermissionMismatch',
        "Permission '{name}' denied on resource",
        'does not have storage.',
      ],
      role: 'opaque',
      means: 'The cloud knows the identity that the message names, and it lacks that permission.',
      retry: 'futile',
      causes: [
        cause('The role lacks the permission.', 'Grant it.'),
        cause(
          'The controller acts as the node, because its own workload identity is not in effect.',
          'Annotate its ServiceAccount, and restart the pod.',
        ),
      ],
    },
    bucketRefuses: {
      says: [
        'Access Denied',
        'signature we calculated does not match',
        'Access Key Id you provided does not exist',
        "bucket '{name}' not found",
        "bucket '{name}' does not exist",
        'specified bucket does not exist',
        '400 Bad Request',
        '301 Moved Permanently',
      ],
      within: /bucket/i,
      on: ['Bucket'],
      means: 'The storage service refused the request, or has no such bucket.',
      retry: 'futile',
      causes: [
        cause(
          'The credentials are wrong, or may not list the bucket and get its objects.',
          'Correct the Secret, or spec.provider, and grant both.',
          { as: 'refused' },
        ),
        cause(
          'spec.bucketName, spec.region or spec.endpoint is wrong.',
          'Correct it. The endpoint has no bucket and no path in it.',
        ),
      ],
      needs: ['refused'],
    },
    endpointInvalid: {
      says: ['Endpoint url cannot have fully qualified paths', 'does not follow ip address or domain name standards'],
      on: ['Bucket'],
      means: 'spec.endpoint has a scheme or a path.',
      retry: 'futile',
      fix: 'Give only the host and the port.',
      needs: [],
    },
  },
);
