// The flags and feature gates that each controller takes, from Flux 2.0.0 on. It exits at start on any other.
// Source: main.go and internal/features of each controller at each release, and `BindFlags` in its fluxcd/pkg.
import { parseDuration } from '../../src/engine/duration.js';
import { isWithin, type ReleaseRange } from './releases.js';

const FLAGS_KNOWN_FROM = '2.0.0';

/** Controllers go by their names without `-controller`. */
type Row = readonly [controllers: string, names: string, releases?: ReleaseRange];

const IMAGES = 'image-reflector image-automation';
const ALL = `source kustomize helm ${IMAGES} notification source-watcher`;
const from = (flux: string): ReleaseRange => ({ from: flux });

const FLAGS: readonly Row[] = [
  [ALL, 'concurrent events-addr feature-gates health-addr metrics-addr kube-api-burst kube-api-qps'],
  [ALL, 'enable-leader-election leader-election-lease-duration leader-election-release-on-cancel'],
  [ALL, 'leader-election-renew-deadline leader-election-retry-period log-encoding log-level'],
  [ALL, 'max-retry-delay min-retry-delay watch-all-namespaces'],
  [ALL, 'watch-configs-label-selector', from('2.7.0')],
  [`source kustomize helm ${IMAGES} source-watcher`, 'watch-label-selector'],
  [`kustomize helm ${IMAGES} notification source-watcher`, 'no-cross-namespace-refs'],
  [`source kustomize ${IMAGES} notification`, 'token-cache-max-duration token-cache-max-size', from('2.6.0')],
  [`source ${IMAGES} notification`, 'default-service-account', from('2.7.0')],
  ['source kustomize helm source-watcher', 'requeue-dependency'],
  ['source kustomize helm source-watcher', 'interval-jitter-percentage', from('2.1.0')],
  ['source image-reflector source-watcher', 'storage-path'],
  ['source image-automation', 'ssh-hostkey-algos ssh-kex-algos'],
  ['source source-watcher', 'artifact-digest-algo artifact-retention-records artifact-retention-ttl'],
  ['source source-watcher', 'storage-addr storage-adv-addr'],
  ['source', 'helm-cache-max-size helm-cache-purge-interval helm-cache-ttl'],
  ['source', 'helm-chart-file-max-size helm-chart-max-size helm-index-max-size'],
  ['source-watcher', 'reconciliation-timeout'],
  ['kustomize helm source-watcher', 'http-retry'],
  ['kustomize helm', 'default-service-account insecure-kubeconfig-exec insecure-kubeconfig-tls'],
  ['kustomize helm', 'default-kubeconfig-service-account', from('2.7.0')],
  ['kustomize', 'no-remote-bases'],
  ['kustomize', 'concurrent-ssa', from('2.1.0')],
  ['kustomize', 'override-manager', from('2.2.0')],
  ['kustomize', 'default-decryption-service-account sops-age-secret', from('2.7.0')],
  ['kustomize', 'custom-apply-stage-kinds', from('2.8.0')],
  ['kustomize', 'sops-vault-configmap', from('2.9.0')],
  ['helm', 'graceful-shutdown-timeout oom-watch-interval oom-watch-memory-threshold'],
  ['helm', 'oom-watch-current-memory-path oom-watch-max-memory-path'],
  ['helm', 'snapshot-digest-algo', from('2.2.0')],
  ['helm', 'token-cache-max-duration token-cache-max-size', from('2.7.0')],
  ['helm', 'override-manager', from('2.8.0')],
  ['helm', 'http-timeout', from('2.8.8')],
  ['image-reflector', 'storage-value-log-file-size'],
  ['image-reflector', 'aws-autologin-for-ecr azure-autologin-for-acr gcp-autologin-for-gcr', { until: '2.7.0' }],
  ['image-reflector', 'gc-interval', from('2.6.0')],
  ['image-reflector', 'requeue-dependency', from('2.7.3')],
  ['image-reflector', 'storage-compression-threshold', from('2.9.0')],
  ['notification', 'rate-limit-interval receiverAddr'],
  ['notification', 'export-http-path-metrics', from('2.4.0')],
  ['notification', 'watch-label-selector', from('2.7.0')],
];

const GATES: readonly Row[] = [
  [`source kustomize helm ${IMAGES} notification`, 'CacheSecretsAndConfigMaps'],
  [`source kustomize ${IMAGES} notification`, 'ObjectLevelWorkloadIdentity', from('2.6.0')],
  ['kustomize helm', 'AdditiveCELDependencyCheck ExternalArtifact', from('2.7.0')],
  ['kustomize helm notification', 'DisableConfigWatchers', from('2.7.4')],
  ['kustomize helm source-watcher', 'DirectSourceFetch', from('2.8.0')],
  ['kustomize', 'DisableStatusPollerCache'],
  ['kustomize', 'DisableFailFastBehavior', from('2.1.0')],
  ['kustomize', 'StrictPostBuildSubstitutions', from('2.3.0')],
  ['kustomize', 'GroupChangeLog', from('2.5.0')],
  ['kustomize', 'CancelHealthCheckOnNewRevision', from('2.7.0')],
  ['kustomize', 'MigrateAPIVersion', from('2.8.6')],
  ['helm', 'AllowDNSLookups CorrectDrift DetectDrift OOMWatch'],
  ['helm', 'AdoptLegacyReleases', from('2.2.0')],
  ['helm', 'DisableChartDigestTracking', from('2.6.0')],
  ['helm', 'ObjectLevelWorkloadIdentity', from('2.7.0')],
  ['helm', 'CancelHealthCheckOnNewRevision UseHelm3Defaults', from('2.8.0')],
  ['helm', 'DefaultToRetryOnFailure', from('2.8.2')],
  ['image-reflector', 'FluxStorage', from('2.9.0')],
  ['image-automation', 'GitAllBranchReferences GitForcePushBranch GitShallowClone'],
  ['image-automation', 'GitSparseCheckout', from('2.7.0')],
];

const DURATION_FLAG = /-(delay|duration|deadline|period|timeout)$|^(requeue-dependency|oom-watch-interval)$/;
const NUMBER_FLAG = /^(concurrent(-ssa)?|http-retry|kube-api-burst)$|-max-size$/;
const GO_BOOLEAN = /^\s*(1|0|t|f|T|F|true|false|TRUE|FALSE|True|False)\s*$/;

/** Why a controller exits at start. */
export interface Refusal {
  readonly text: string;
  /** It would on any release that is modelled, and the name is no new one. */
  readonly isCertain: boolean;
}

function unknownIn(rows: readonly Row[], controller: string, flux: string, name: string, text: string): Refusal[] {
  const named = rows.filter(([, names]) => names.split(' ').includes(name));
  const own = named.filter(([controllers]) => controllers.split(' ').includes(controller.replace(/-controller$/, '')));
  if (own.some(([, , releases = {}]) => isWithin(flux, releases))) return [];
  return [{ text, isCertain: named.length > 0 && own.length === 0 }];
}

function isBadValue(flag: string, value: string): boolean {
  if (NUMBER_FLAG.test(flag)) return !/^[-+]?(\d[\d_]*|0[xob][\da-f_]+)$/i.test(value);
  const isDuration = value === '0' || (!value.includes('d') && parseDuration(value) !== undefined);
  return DURATION_FLAG.test(flag) && !isDuration;
}

/** What a controller says before it exits, if its arguments make it. Older releases are taken to accept any. */
export function refusalOf(controller: string, flux: string, args: readonly string[]): Refusal | undefined {
  if (!isWithin(flux, from(FLAGS_KNOWN_FROM))) return undefined;
  const refusals = args.flatMap((argument, index): Refusal[] => {
    const [, flag, joined] = /^--([^=]+)(?:=(.*))?$/s.exec(argument) ?? [];
    if (!flag) return [];
    const unknown = unknownIn(FLAGS, controller, flux, flag, `unknown flag: --${flag}`);
    const value = joined ?? args[index + 1] ?? '';
    // Kubernetes or Flux puts a value in the place of a variable.
    if (unknown.length > 0 || /\$[({]/.test(value)) return unknown;
    const invalid = { text: `invalid argument "${value}" for "--${flag}" flag`, isCertain: true };
    if (flag !== 'feature-gates') return isBadValue(flag, value) ? [invalid] : [];
    return value
      .split(',')
      .filter(Boolean)
      .flatMap((pair) => {
        const [gate = '', state = ''] = pair.split('=').map((part) => part.trim());
        if (!GO_BOOLEAN.test(state)) return [invalid];
        return unknownIn(GATES, controller, flux, gate, `feature-gate '${gate}' not supported`);
      });
  });
  return refusals.find(({ isCertain }) => isCertain) ?? refusals[0];
}
