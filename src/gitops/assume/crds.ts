import { textAt } from '../../../model/flux/kinds/references.js';
import {
  type GroupKind,
  groupKindOf,
  type KubeObject,
  keyOf,
  type ObjectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import { openCrd } from '../../../model/kubernetes/open-crd.js';
import { groupBy } from '../../engine/collections.js';
import type { Json } from '../../engine/json.js';
import { isModelledElsewhere } from '../build/installation.js';
import type { Applied } from '../build/walk.js';
import type { Difference } from '../change/difference.js';
import { listAt, sourceOf } from '../read/fields.js';
import { type Survey, soundsClusterScoped } from './survey.js';
import type { Unseen } from './unseen.js';

/** Clouds and distributions install these, and a network plugin runs before Flux can. */
const PLATFORM_GROUP =
  /(^|\.)(gke\.io|google\.com|k8s\.aws|amazonaws\.com|azure\.com|openshift\.io|cattle\.io|cilium\.io|projectcalico\.org|talos\.dev|controlplane\.io|operators\.coreos\.com)$/;
const INSTALLING_GROUP = /\.(helm\.cattle\.io|operators\.coreos\.com|(pkg|apiextensions)\.crossplane\.io|kro\.run)$/;
const CHART_SUFFIX = /(-(operator|controller|crds?|helm|chart|base|core))+$/;

/** Projects whose charts are not named after the groups of their kinds. */
const ALIASES: Readonly<Record<string, readonly string[]>> = {
  'monitoring.coreos.com': ['prometheus', 'victoriametrics', 'kubestack'],
  'postgresql.cnpg.io': ['cloudnativepg'],
  'argoproj.io': ['argo'],
  'gateway.networking.k8s.io': ['cilium', 'istio', 'traefik', 'contour', 'kong'],
  'autoscaling.k8s.io': ['vpa', 'goldilocks'],
  'nfd.k8s-sigs.io': ['nodefeaturediscovery'],
  'kubeflow.org': ['trainingoperator', 'trainer'],
};
const EMPTY_WORDS = [
  'io',
  'com',
  'org',
  'dev',
  'net',
  'sh',
  'k8s',
  'xk8s',
  'k8ssigs',
  'operator',
  'networking',
  'config',
  'apps',
  'core',
  'monitoring',
  'example',
  'github',
];

export interface BroughtKind {
  readonly kind: GroupKind;
  /** The releases of which one must be installed first. Empty if the kind is simply there. */
  readonly releases: readonly ObjectKey[];
  readonly crd: KubeObject;
  /** Nothing could have made its CRD. */
  readonly isAbsent?: boolean;
  /** Only these, which the change brings and which can't be seen, could have. */
  readonly doubts?: readonly ObjectKey[];
}

type Origin = Omit<BroughtKind, 'kind' | 'crd'>;

/** One kind whose definition is not in the repository, and all that could supply it. */
export class OutsideKind {
  readonly crd: KubeObject;
  readonly group: string;
  readonly #appliers: readonly ObjectKey[];
  /** The releases whose charts may hold or create the CRD. */
  readonly #releases: readonly Applied[];
  readonly #unseen: readonly Unseen[];

  constructor(
    readonly kind: GroupKind,
    instances: readonly Applied[],
    private readonly survey: Survey,
    unseen: readonly Unseen[],
  ) {
    this.crd = standInCrd(kind, instances);
    this.group = parseKey(kind).group;
    this.#appliers = instances.flatMap(({ by }) => by ?? []);
    const key = keyOf(this.crd);
    this.#releases = survey.releases.filter(({ manifest }) => {
      const look = survey.looks.find(({ into }) => into === keyOf(manifest));
      return !look || look.mayMake?.(key);
    });
    this.#unseen = unseen.filter((one) => one.mayMake(key));
  }

  /** Where its definition comes from in an empty cluster. */
  atColdStart(): Origin {
    const { survey } = this;
    if (PLATFORM_GROUP.test(this.group)) return THERE;
    const namesakes = this.#namesakes();
    const isUnseen = this.#unseen.some(({ key, isGap }) => {
      const isLikely = key.includes('crd') || this.#appliers.some((one) => survey.upstreamOf(one).has(key));
      return isGap || (this.#isFree(key) && (namesakes.length === 0 || isLikely));
    });
    const { installers } = survey.tooling;
    if (isUnseen || (namesakes.length > 0 ? installers.includes(this.#project) : installers !== '')) return THERE;
    if (namesakes.length > 0) return { releases: this.#withCrdCharts(namesakes) };
    if (this.#releases.length === 0) return survey.manifests.some(mayRegisterKinds) ? THERE : ABSENT;
    // Any chart may bring it. That only matters if every release has to wait for a resource of the kind.
    const releases = this.#releases.map(({ manifest }) => keyOf(manifest));
    const isAppliedTogether = this.#releases.some(({ by }) => by !== undefined && this.#appliers.includes(by));
    return isAppliedTogether && !releases.some((key) => this.#isFree(key)) ? { releases } : THERE;
  }

  /** Where it comes from if a change is the first to use its group. Only what is named after it can be its source. */
  whenFirstNeeded(difference: Difference): Origin {
    const { survey } = this;
    const words = [...this.group.split('.'), parseKey(this.kind).kind, ...(ALIASES[this.group] ?? [])]
      .map(squashed)
      .filter((word) => word.length > 2 && !EMPTY_WORDS.includes(word));
    const isNamed = (text: string): boolean => words.some((word) => squashed(text).includes(word));
    const isThere =
      PLATFORM_GROUP.test(this.group) ||
      isNamed(survey.tooling.installers) ||
      this.#unseen.some(({ hints }) => isNamed(hints));
    const operators = survey.manifests.filter(mayRegisterKinds);
    if (isThere || operators.some(({ metadata }) => isNamed(metadata.name))) return THERE;
    const urlOf = ({ manifest }: Applied): string =>
      textAt(survey.walk.inventory.get(sourceOf(manifest))?.manifest, 'spec', 'url') ?? '';
    const named = this.#releases.filter((one) =>
      isNamed(`${one.manifest.metadata.name} ${chartOf(survey, one)} ${urlOf(one)}`),
    );
    const namesakes = this.#namesakes();
    const releases = (namesakes.length > 0 ? namesakes : named).map(({ manifest }) => keyOf(manifest));
    if (releases.some((key) => difference.before.has(key))) return THERE;
    if (releases.length > 0)
      return { releases: this.#withCrdCharts(named).filter((key) => !difference.before.has(key)) };
    const makers = [
      ...this.#releases.map(({ manifest }) => keyOf(manifest)),
      ...this.#unseen.map(({ key }) => key),
      ...operators.map(keyOf),
    ];
    const doubts = makers.filter((key) => difference.mayDeliverOther(survey.scoped(key)));
    return doubts.length > 0 ? { releases: [], doubts } : ABSENT;
  }

  get #project(): string {
    return this.group.split('.').at(-2) ?? this.group;
  }

  #namesakes(): Applied[] {
    return this.#releases.filter(
      (release) => chartOf(this.survey, release).replace(CHART_SUFFIX, '') === this.#project,
    );
  }

  /** A chart that is named after the kind's project brings it, and so may one that only holds CRDs. */
  #withCrdCharts(namesakes: readonly Applied[]): ObjectKey[] {
    const holdsCrds = (one: Applied): boolean =>
      /crd/.test(`${one.manifest.metadata.name} ${chartOf(this.survey, one)}`);
    return this.#releases
      .filter((one) => namesakes.includes(one) || holdsCrds(one))
      .map(({ manifest }) => keyOf(manifest));
  }

  /** Whether it can be installed without waiting for a Kustomization that applies the kind. */
  #isFree(key: ObjectKey): boolean {
    return !this.#appliers.some((one) => this.survey.upstreamOf(key).has(one));
  }
}

const THERE: Origin = { releases: [] };
const ABSENT: Origin = { releases: [], isAbsent: true };

export function outsideKindsIn(survey: Survey, unseen: readonly Unseen[]): OutsideKind[] {
  return [...groupBy(survey.all, ({ manifest }) => groupKindOf(manifest))]
    .filter(([kind]) => survey.isFromOutside(kind))
    .map(([kind, instances]) => new OutsideKind(kind, instances, survey, unseen));
}

const squashed = (text: string): string => text.toLowerCase().replace(/[^a-z\d\s]/g, '');

/** An operator with the right to create CRDs may do so when it starts. So may what installs operators. */
function mayRegisterKinds(manifest: KubeObject): boolean {
  if (INSTALLING_GROUP.test(groupKindOf(manifest))) return true;
  const allows = (rule: Json, field: string, item: string): boolean =>
    listAt(rule, field).some((one) => one === item || one === '*');
  const creates = (rule: Json): boolean =>
    allows(rule, 'apiGroups', 'apiextensions.k8s.io') &&
    allows(rule, 'resources', 'customresourcedefinitions') &&
    allows(rule, 'verbs', 'create');
  return manifest.kind === 'ClusterRole' && !isModelledElsewhere(manifest) && listAt(manifest, 'rules').some(creates);
}

function chartOf({ walk }: Survey, { manifest }: Applied): string {
  const source = walk.inventory.get(sourceOf(manifest))?.manifest;
  const path =
    textAt(manifest, 'spec', 'chart', 'spec', 'chart') ??
    textAt(source, 'spec', 'url') ??
    textAt(source, 'spec', 'chart');
  return path?.split('/').filter(Boolean).at(-1) ?? manifest.metadata.name;
}

function standInCrd(groupKind: GroupKind, instances: readonly Applied[]): KubeObject {
  const { kind, group } = parseKey(groupKind);
  const plural = kind
    .toLowerCase()
    .replace(/([^aeiou])y$/, '$1ie')
    .replace(/(s|x|ch)$/, '$1e')
    .concat('s');
  const versions = [...new Set(instances.map(({ manifest }) => manifest.apiVersion.split('/')[1] ?? 'v1'))];
  const isGlobal = soundsClusterScoped(kind) || instances.some(({ manifest }) => !manifest.metadata.namespace);
  return openCrd(group, { kind, plural }, isGlobal ? 'Cluster' : 'Namespaced', versions);
}
