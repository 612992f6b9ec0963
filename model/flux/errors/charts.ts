import * as helm from '../helm/messages.js';
import { textAt } from '../kinds/references.js';
import { chart, helmRepository } from '../source/messages.js';
import { CHART_NAMED_TWICE } from './registries.js';
import { cause, defineSites, whether } from './site.js';

const SEARCH = 'helm search repo --versions --devel CHART  # after helm repo add';

/** Getting a chart from its repository, and packaging it. */
export const CHARTS = defineSites(
  'source-controller v1.9.1 internal/helm; helm/helm v3.16.1 pkg/repo, pkg/getter, pkg/registry and pkg/chart',
  {
    chartNotInIndex: {
      says: [chart.notInIndex],
      means: 'The index of the repository has no chart of that name.',
      retry: 'stalled',
      causes: [
        cause(
          'spec.chart is misspelt, has a prefix such as repo/, or the chart is in another repository or has moved to an OCI registry.',
          'Give the bare name, and the repository that has it.',
          { as: 'lacking' },
        ),
        cause('The chart was published after the index was last fetched.', 'Reconcile the HelmRepository.'),
      ],
      check: SEARCH,
      needs: ['lacking'],
    },
    versionNotInIndex: {
      says: [chart.noMatchInIndex, 'no chart version found'],
      means: 'The index of the repository has no version of the chart that fits.',
      retry: 'stalled',
      causes: [
        cause(
          "That version does not exist: it is misspelt, is the app's version, was dropped from the index, or is published under a new name.",
          'Ask for a version that the index has.',
          { as: 'lacking' },
        ),
        cause(
          'The version was published after the index was last fetched.',
          'Reconcile the HelmRepository, or shorten its interval.',
        ),
        cause(
          'The versions are prereleases, which a range skips unless it has one too.',
          'Write the range as >=0.0.0-0.',
        ),
      ],
      check: SEARCH,
      needs: ['lacking'],
    },
    indexNotFound: {
      says: ['404 Not Found'],
      within: /index\.yaml/,
      on: ['HelmRepository'],
      means: 'The server has no index.yaml under spec.url.',
      retry: 'futile',
      causes: [
        cause(
          'spec.url is not the root of a Helm repository, or the repository has moved.',
          'Use the URL that helm repo add takes.',
        ),
        cause(
          'The charts are in an OCI registry or a Git repository, which have no index.',
          'Set type: oci with an oci:// URL, or use a GitRepository.',
        ),
        cause('The repository is private, and answers 404 to a request without credentials.', 'Add spec.secretRef.'),
      ],
    },
    archiveNotFound: {
      says: ['404 Not Found', 'status code 404', 'has no downloadable URLs'],
      within: /^(?!.*(?:index\.yaml|source-controller)).*chart/i,
      means: 'The server has no chart at the address that Flux asked for.',
      retry: 'futile',
      causes: [
        CHART_NAMED_TWICE,
        cause(
          'The index points to a file that is gone, or its relative address does not fit spec.url.',
          'Correct the index, or the path in spec.url.',
        ),
        cause(
          'The chart needs credentials, which are not sent to another host than that of the index.',
          'Set spec.passCredentials: true.',
        ),
      ],
    },
    typeNotOci: {
      says: [
        helmRepository.typeNotOci,
        "scheme 'oci' not supported",
        'invalid OCI registry URL',
        "URL scheme '{scheme}' in '{url}' is not supported",
        ': object required',
        'invalid_reference',
      ],
      on: ['HelmRepository', 'HelmChart'],
      means:
        'The type of the HelmRepository does not fit its URL, or the address of a chart is not a valid OCI reference.',
      retry: 'stalled',
      causes: [
        cause(
          'The URL starts with oci://, and spec.type is not oci, or the other way round.',
          'Use spec.type: oci exactly with oci:// URLs.',
          {
            shown: whether(
              'HelmRepository',
              ({ spec }) => textAt(spec, 'url')?.startsWith('oci:') !== (spec?.type === 'oci'),
            ),
          },
        ),
        cause(
          'An HTTP index points to charts in an OCI registry.',
          'Point the HelmRepository at the registry, with type: oci.',
        ),
      ],
      needs: [],
    },
    schemeUnsupported: {
      says: ["scheme '{scheme}' not supported"],
      within: /^(?!.*scheme 'oci')/,
      means: 'Flux has no Helm plugins, so it reads charts only over http, https and oci.',
      retry: 'stalled',
      fix: 'Use a Bucket for s3:// and gs://, or a GitRepository.',
      needs: [],
    },
    indexUnreadable: {
      says: [
        'failed to load Helm repository from index YAML',
        'failed to load index',
        'no API version specified',
        'empty index.yaml file',
      ],
      on: ['HelmRepository', 'HelmChart'],
      role: 'opaque',
      means: 'What the server sent as index.yaml is not a valid Helm index.',
      retry: 'futile',
      causes: [
        cause(
          'It is a web page, because spec.url is wrong or leads to a login.',
          'Use the URL that helm repo add takes, with credentials.',
        ),
        cause('The index has an entry or a field that Helm refuses.', 'Have the index mended, or upgrade Flux.'),
      ],
    },
    tooLarge: {
      says: [
        'exceeds the maximum index file size',
        "exceeds '{count}' bytes limit",
        'exceeds limit (',
        'exceeding limit (',
        'is larger than the maximum',
        'bigger than max archive size',
        'greater than the max download size',
      ],
      role: 'opaque',
      means: 'The index, the chart or one of its files is larger than a limit in the controller.',
      retry: 'futile',
      fix: 'Raise --helm-index-max-size, --helm-chart-max-size or --helm-chart-file-max-size, leave files out, or use the OCI form of the repository.',
    },
    chartFolderMissing: {
      says: [
        'Chart.yaml file is missing',
        "no 'Chart.yaml' found",
        'invalid chart reference: stat',
        'invalid chart reference: lstat',
        chart.pathAbsolute,
        'no chart found at',
      ],
      role: 'opaque',
      means: 'The artifact has no chart at that path.',
      retry: 'stalled',
      causes: [
        cause(
          'For a Git repository or a bucket, spec.chart must be the path of the folder with Chart.yaml, from the root.',
          'Correct the path.',
          { as: 'lacking' },
        ),
        cause('spec.ignore, .sourceignore or .helmignore leaves its files out.', 'Let them through.'),
        cause(
          'The OCIRepository unpacks the chart, or holds something else.',
          'Set layerSelector with operation: copy.',
          { clue: /chartRef/ },
        ),
      ],
      needs: ['lacking'],
    },
    chartNameInvalid: {
      says: ["invalid chart name '{chart}'"],
      means: 'With a HelmRepository, spec.chart must be the bare name of the chart.',
      retry: 'stalled',
      fix: 'Give the name, or refer to a GitRepository if it is a path.',
      needs: [],
    },
    valuesFileMissing: {
      says: ['no values file found at path', 'failed to locate values file'],
      role: 'opaque',
      means:
        'An entry of valuesFiles was not found. It is looked for in the packaged chart, or from the root of a Git source, and never beside the HelmRelease.',
      retry: 'stalled',
      fix: 'Correct the path, or put the values in a ConfigMap and use spec.valuesFrom.',
    },
    subchartMissing: {
      says: [
        'aliased repository dependency is not supported',
        'invalid dependency repository URL',
        'no chart repository for URL',
        'found in Chart.yaml, but missing in charts/ directory',
        "can't get a valid version for constraint",
      ],
      means: 'A dependency in Chart.yaml cannot be resolved.',
      retry: 'futile',
      fix: 'Give it a full URL and a version that exists. For a private one, add a HelmRepository with the same URL in the same namespace.',
    },
    chartMalformed: {
      says: [
        'chart.metadata.{field} is invalid',
        'chart.metadata.{field} is required',
        'cannot load Chart.yaml',
        'cannot load values.yaml',
        'chart illegally',
        'does not appear to be a gzipped archive',
        'only the Chart API v2 is supported',
        'double-star (**) syntax is not supported',
      ],
      role: 'opaque',
      means: 'Helm cannot load the chart, for the reason in the message.',
      retry: 'futile',
      causes: [
        cause('The chart itself is malformed.', 'Correct it. helm lint shows the same error.'),
        cause(
          'What was downloaded is no chart, but a login page or another layer.',
          'Check the address and the credentials.',
          { only: /gzip/ },
        ),
      ],
    },
    tagDiffers: {
      says: [helm.atomic.tagUnparsed, helm.atomic.tagDiffers],
      on: ['HelmRelease'],
      means: 'The tag of the OCIRepository is not the version in Chart.yaml.',
      retry: 'futile',
      fix: "Refer to the chart by the tag that is its version, or set helm-controller's feature gate DisableChartDigestTracking.",
      needs: [],
    },
    notAChart: {
      says: [
        'manifest does not contain minimum number of descriptors',
        'manifest does not contain a layer with mediatype',
        'could not load config with mediatype',
      ],
      means: 'What the registry has under that name is not a Helm chart as helm push writes it.',
      retry: 'futile',
      fix: 'Correct the path if it is that of an image, or push the chart with Helm 3.8 or later.',
    },
  },
  ['HelmChart', 'HelmRepository', 'HelmRelease'],
);
