import * as image from '../image/messages.js';
import { textAt } from '../kinds/references.js';
import type { Kind } from '../kinds.js';
import * as source from '../source/messages.js';
import { cause, defineSites, type Pasted } from './site.js';

const READERS: readonly Kind[] = ['HelmChart', 'OCIRepository', 'ImageRepository', 'HelmRepository'];
const CLOUD = /\.ecr\.|azurecr|gcr\.io|pkg\.dev/;

function lacksCredentials(pasted: Pasted): boolean | undefined {
  const specs = READERS.slice(1).flatMap((kind) => pasted(kind).map(({ spec }) => spec ?? {}));
  if (specs.length === 0) return undefined;
  return specs.some(
    ({ secretRef, serviceAccountName, provider = 'generic' }) =>
      !secretRef && !serviceAccountName && provider === 'generic',
  );
}

/** Helm appends the name of the chart to the URL of an OCI repository. */
export const CHART_NAMED_TWICE = cause(
  'The URL of the HelmRepository ends in the name of the chart, which Flux appends again.',
  'Take the name of the chart off spec.url.',
  { only: /\/([\w.-]+)(?:\/|%2F)\1(?:[:/']|%3A)/, clue: /./ },
);

const URL_NAMES_CHART = cause(CHART_NAMED_TWICE.text, CHART_NAMED_TWICE.fix, {
  only: /^(?!.*\/([\w.-]+)(?:\/|%2F)\1(?:[:/']|%3A))/,
  clue: /./,
  shown: (pasted) =>
    pasted('HelmRelease').some(({ spec }) =>
      pasted('HelmRepository').some(
        ({ spec: source }) =>
          source?.type === 'oci' && textAt(source, 'url')?.endsWith(`/${textAt(spec, 'chart', 'spec', 'chart')}`),
      ),
    ),
});

export const REGISTRIES = defineSites(
  'google/go-containerregistry v0.21.9 pkg/v1/remote/transport; the error codes of the OCI distribution specification; source-controller v1.9.1; fluxcd/pkg auth; the SDKs of AWS, Azure and Google',
  {
    registryRefuses: {
      says: [
        '401 Unauthorized',
        '403 Forbidden',
        'UNAUTHORIZED:',
        'DENIED:',
        'status code 401',
        'status code 403',
        'unauthorized: authentication required',
        'failed to authorize',
        'insufficient_scope',
        'pull access denied',
        'no basic auth credentials',
        'basic credential not found',
      ],
      within: /chart|index|helm repo|registry|\/v2\/|oci:|scan|artifact|token|image|GET http/i,
      on: READERS,
      means:
        'The registry or repository refused the request. Many give the same answer for a path that does not exist.',
      retry: 'futile',
      causes: [
        CHART_NAMED_TWICE,
        URL_NAMES_CHART,
        cause('That repository was shut down or has moved, and refuses everybody.', 'Use its new address.', {
          only: /kubernetes-charts(?:-incubator)?\.storage|charts\.bitnami\.com/,
          clue: /./,
        }),
        cause(
          'No credentials are sent: the source has neither a secretRef nor a provider. Pull secrets of pods and nodes are not used.',
          'Add spec.secretRef, or spec.provider for a cloud registry.',
          { shown: lacksCredentials, clue: /anonymous/ },
        ),
        cause(
          'The repository is public, and the path is wrong. The registry answers for it as for a private one.',
          'Correct the address.',
          { given: /\bpublic\b/i, clue: /./ },
        ),
        cause(
          'The cloud identity of the controller is not set up, or may not read this registry.',
          "Bind the identity to the controller's ServiceAccount, grant it read access, and restart the pod.",
          { only: CLOUD, clue: /provider: *"?(?:aws|azure|gcp)/ },
        ),
        cause(
          'The credentials are wrong, have expired, are for another host, or lack read access.',
          'Renew the Secret. A registry needs a docker-registry Secret for exactly this host.',
          { as: 'refused' },
        ),
        cause(
          'The chart is on another host than the index, and credentials are not sent there.',
          'Set spec.passCredentials: true.',
          { only: /\.tgz/, clue: /\.tgz/ },
        ),
        cause('The path of the repository, chart or image is wrong.', 'Correct the address.'),
      ],
      needs: ['refused'],
    },
    tokenExpired: {
      says: ['authorization token has expired', 'token is expired', 'ExpiredToken', 'token has expired'],
      role: 'opaque',
      means: 'The token that was sent has expired.',
      retry: 'hopeful',
      causes: [
        cause(
          'Nothing refreshes the token in the Secret.',
          'Use spec.provider in place of a token, or refresh the Secret in time.',
          { as: 'expired' },
        ),
        cause(
          'source-controller keeps the first login to an OCI Helm repository, though the Secret is refreshed.',
          'Upgrade to Flux 0.31.3 or later. A restart helps until the token expires again.',
          { from: '0.31.0', until: '0.31.3', as: 'cached' },
        ),
      ],
      needs: ['cached', 'expired'],
    },
    dockerSecret: {
      says: [
        source.secret.noAuthConfig,
        source.secret.dockerConfigUnreadable,
        image.repository.noAuthForRegistry,
        image.repository.secretTypeUnknown,
      ],
      on: READERS,
      role: 'opaque',
      means: 'The Secret is not of type kubernetes.io/dockerconfigjson, or has no entry for exactly this host.',
      retry: 'futile',
      fix: 'Make it with kubectl create secret docker-registry --docker-server=HOST.',
      needs: [],
    },
    autoLoginOff: {
      says: ['registry provider not configured'],
      on: READERS,
      means: 'Flux takes the registry for that of a cloud, and no login by cloud identity is configured.',
      retry: 'futile',
      fix: 'Set spec.provider, or on old releases the flag such as --aws-autologin-for-ecr.',
      needs: [],
    },
    rateLimited: {
      says: [
        'TOOMANYREQUESTS',
        '429 Too Many Requests',
        'status code 429',
        'status code: 429',
        'API rate limit exceeded',
        'secondary rate limit',
      ],
      means: 'The host limits how many requests it takes, and that limit is reached.',
      retry: 'hopeful',
      fix: 'Raise spec.interval, log in with a secretRef, or use a mirror.',
    },
    tagUnknown: {
      says: [
        'MANIFEST_UNKNOWN',
        'manifest unknown',
        '/manifests/{tag}: unexpected status code 404',
        "failed to get 'oci:{url}': {reference}: not found",
      ],
      on: READERS,
      means: 'The registry has no such tag or digest under that path.',
      retry: 'futile',
      causes: [
        CHART_NAMED_TWICE,
        URL_NAMES_CHART,
        cause('spec.ref is not set, so Flux asks for the tag latest.', 'Set spec.ref.tag or spec.ref.semver.', {
          only: /latest/,
        }),
        cause(
          'That version was never pushed, or its tag is spelt otherwise, as with a leading v.',
          'Correct the version or the path.',
          { as: 'lacking' },
        ),
      ],
      check: 'crane ls REGISTRY/REPOSITORY',
      needs: ['lacking'],
    },
    nameUnknown: {
      says: [
        'NAME_UNKNOWN',
        'name unknown',
        'NAME_INVALID',
        'repository name not known to registry',
        'unable to locate any tags in provided repository',
        'NOT_FOUND: ',
      ],
      on: READERS,
      means: 'The registry has no repository under that path.',
      retry: 'futile',
      causes: [
        CHART_NAMED_TWICE,
        URL_NAMES_CHART,
        cause('The path is wrong, or nothing was pushed to it yet.', 'Correct the address.', { as: 'lacking' }),
      ],
      needs: ['lacking'],
    },
    noTagInRange: {
      says: [source.common.noTagInRange, source.chart.noMatchInRegistry],
      on: ['OCIRepository', 'GitRepository', 'HelmChart'],
      means: 'No tag is a version within the range.',
      retry: 'futile',
      causes: [
        cause('No such version was published under that path.', 'Correct the range or the address.', { as: 'lacking' }),
        cause(
          'The tags are prereleases, such as 1.2.3-abc, which a range skips unless it has one too.',
          'Write the range as >=1.0.0-0.',
        ),
        cause(
          'The tags are not strict semantic versions: they have a prefix, or only two numbers.',
          'Name the tag exactly.',
        ),
      ],
      needs: ['lacking'],
    },
    rangeInvalid: {
      says: ['improper constraint', 'semver parse error', 'Invalid Semantic Version'],
      means: 'A version or a range is not valid semantic versioning.',
      retry: 'stalled',
      fix: 'Write one such as 1.2.3, 1.x or >=1.0.0, in quotes. The word latest is not one: use *.',
      needs: [],
    },
    layerNotTarball: {
      says: [
        'requires gzip-compressed body',
        'gzip: invalid header',
        'archive/tar: invalid tar header',
        source.oci.layerNotFound,
        source.oci.noLayers,
      ],
      on: ['OCIRepository', 'Kustomization'],
      means:
        'The layer that Flux took is not a gzipped tar file. It takes the first one, unless spec.layerSelector names another.',
      retry: 'futile',
      causes: [
        cause(
          'The artifact has several layers, and the first is another, such as the provenance of a signed chart.',
          'Set spec.layerSelector.mediaType. For a chart, that is application/vnd.cncf.helm.chart.content.v1.tar+gzip, with operation: copy.',
        ),
        cause('The artifact was pushed as plain files, for example with oras.', 'Push it with flux push artifact.'),
      ],
      check: 'crane manifest REGISTRY/REPOSITORY:TAG',
    },
    blobMissing: {
      says: ['could not fetch content descriptor', 'BLOB_UNKNOWN'],
      on: READERS,
      means: 'The registry has the tag, and did not hand over a part of the artifact.',
      retry: 'futile',
      causes: [
        cause('The artifact was copied or pushed incompletely, or a mirror lacks that part.', 'Push it again.'),
        cause(
          'The registry does not serve that media type under its digest.',
          'Use an OCIRepository, or upgrade the registry.',
        ),
      ],
    },
    archiveUnsafe: {
      says: ['is a symlink, which is not allowed', 'tar contained invalid name', 'contained unsupported file type'],
      on: ['OCIRepository', 'Kustomization'],
      means: 'The archive has a symlink, a special file or a path that leads outside it, which Flux does not unpack.',
      retry: 'futile',
      fix: 'Build it with flux push artifact, or leave that entry out.',
    },
    sigstoreRoot: {
      says: ['updating to TUF remote mirror', 'updating local metadata and targets', 'unable to get Fulcio'],
      on: ['OCIRepository', 'HelmChart'],
      role: 'opaque',
      means: "Sigstore's root of trust could not be loaded.",
      retry: 'futile',
      causes: [
        cause('The cosign in this release cannot read the present root.', 'Upgrade Flux.', { clue: /invalid key/ }),
        cause('The pod cannot reach Sigstore, or cannot write its cache.', 'Allow that, or verify with a key.'),
      ],
    },
    notVerified: {
      says: [
        'no matching signatures',
        'no signatures found',
        'signature verification failed',
        'none of the expected identities matched',
        source.verification.noPublicKeys,
        source.verification.noTrustPolicy,
      ],
      on: ['OCIRepository', 'HelmChart'],
      means: 'spec.verify is set, and no signature on the artifact fits the given keys or identities.',
      retry: 'futile',
      causes: [
        cause(
          'This version is not signed, or is signed with another key or identity.',
          'Sign it, or correct spec.verify. The names of keys in the Secret must end in .pub.',
        ),
        cause(
          "It is signed in cosign 3's bundle format, which this release does not read.",
          'Upgrade Flux, or sign with --new-bundle-format=false.',
          { until: '2.8.0', clue: /cosign.{0,12}v?3/i },
        ),
      ],
    },
  },
);
