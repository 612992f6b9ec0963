import {
  displayKey,
  groupKindOf,
  type KubeObject,
  keyOf,
  objectKey,
  qualified,
} from '../../../model/kubernetes/object.js';
import { valueAt } from '../../../src/engine/json.js';
import { isFlux, listOf, mappingOf } from '../prepare/manifests.js';
import { type Commit, cleanPath, type Edition, isUnder } from '../remotes/contents.js';
import type { Stage } from '../run/stage.js';
import { differingField } from './fields.js';
import { isUsable } from './states.js';
import {
  artifactVersion,
  bareVersion,
  chartVersions,
  contentsFor,
  newest,
  referenced,
  wantedCommit,
} from './supply.js';

type Judge = (stage: Stage, object: KubeObject, source: KubeObject) => Promise<(string | undefined)[]>;

const KUSTOMIZE = 'kustomize.toolkit.fluxcd.io';
const markOf = ({ metadata }: KubeObject, name: string): string | undefined =>
  ({ ...metadata.labels, ...metadata.annotations })[name]?.toLowerCase();
const isLeftAlone = (object: KubeObject): boolean =>
  markOf(object, `${KUSTOMIZE}/reconcile`) === 'disabled' || markOf(object, `${KUSTOMIZE}/ssa`) === 'ignore';
const isNamesake = (a: KubeObject, b: KubeObject): boolean => a.kind === b.kind && a.metadata.name === b.metadata.name;

/** The manifests in a folder, if they are applied as they are written. Overlays and patches are not built here. */
function writtenIn({ files }: Commit, { spec = {} }: KubeObject): KubeObject[] {
  const all = Object.entries(files).filter(
    ([path]) => isUnder(cleanPath(String(spec.path ?? '')), path) && /\.ya?ml$/.test(path),
  );
  const manifests = all.flatMap(([, inFile]) => inFile);
  const changes = [
    'patches',
    'images',
    'components',
    'commonMetadata',
    'namePrefix',
    'nameSuffix',
    'ignore',
    'replicas',
    'labels',
    'commonLabels',
    'patchesStrategicMerge',
  ];
  const overlays = [spec, ...manifests.filter(({ apiVersion }) => apiVersion.startsWith('kustomize.config'))];
  return overlays.some((overlay) => changes.some((field) => overlay[field])) ? [] : manifests;
}

const ofKustomization: Judge = async (stage, kustomization, source) => {
  const { history, scenario, live } = stage;
  const listed = listOf(valueAt(kustomization.status, 'inventory', 'entries')).map(({ id }) => {
    const [namespace, name = '', group = '', kind = ''] = String(id)
      .replace(/(?<=^[^_]*_[^_]+)__(?=.*_.*_)/g, ':')
      .split('_');
    return objectKey(qualified(kind, group), namespace, name);
  });
  const isOwned = (object: KubeObject): boolean =>
    ['name' as const, 'namespace' as const].every(
      (part) => object.metadata.labels?.[`${KUSTOMIZE}/${part}`] === kustomization.metadata[part],
    );
  const orphans = history
    .objectsAt()
    .filter((object) => isOwned(object) && !listed.includes(keyOf(object)) && !object.metadata.deletionTimestamp);
  const found: (string | undefined)[] = orphans
    .filter(
      (object) =>
        kustomization.spec?.prune && !isLeftAlone(object) && markOf(object, `${KUSTOMIZE}/prune`) !== 'disabled',
    )
    .map((object) => `${displayKey(keyOf(object))} is not pruned`);
  const commit = wantedCommit(stage, source);
  if (!commit) return found;
  const written = writtenIn(commit, kustomization);
  const committed = (contentsFor(stage, source)?.commits ?? []).flatMap((old) => writtenIn(old, kustomization));
  const byHand = scenario.timeline.flatMap(({ action }) =>
    action.type === 'apply' && !action.manager ? action.manifests : [],
  );
  for (const key of listed) {
    const object = live.get(key);
    if (!object && history.versions.has(key)) found.push(`${displayKey(key)} is missing`);
    if (!object || isLeftAlone(object) || object.spec?.suspend) continue;
    const isIt = (it: KubeObject): boolean =>
      isNamesake(it, object) &&
      (!!kustomization.spec?.targetNamespace || it.metadata.namespace === object.metadata.namespace);
    const [manifest, second] = written.filter(isIt);
    if (!manifest || second || isLeftAlone(manifest) || markOf(manifest, `${KUSTOMIZE}/ssa`) === 'ifnotpresent')
      continue;
    const earlier = [...committed, ...(markOf(manifest, `${KUSTOMIZE}/ssa`) === 'merge' ? [] : byHand)].filter(isIt);
    found.push(await differingField(stage, object, manifest, earlier, true));
  }
  return found;
};

/** Whether the remote has other content for the chart than it had when the artifact was last stored. */
function keepsOldContent(stage: Stage, chart: KubeObject, source: KubeObject): boolean {
  const path = cleanPath(String(chart.spec?.chart));
  const held = ({ tree, charts }: Edition): string =>
    JSON.stringify(
      source.kind === 'HelmRepository'
        ? charts[path]?.[artifactVersion(chart)]
        : Object.entries(tree).filter(([file]) => isUnder(path, file)),
    );
  const digestOf = (object?: KubeObject) => valueAt(object?.status, 'artifact', 'digest');
  const versions = stage.history.versions.get(keyOf(chart)) ?? [];
  const stored = versions[versions.findLastIndex(({ object }) => digestOf(object) !== digestOf(chart)) + 1]?.at ?? 0;
  const editions = contentsFor(stage, source)?.editions ?? [];
  const [then, now] = [editions.findLast(({ at }) => at - stage.start < stored), editions.at(-1)];
  const isPinned = source.kind !== 'HelmRepository' && wantedCommit(stage, source)?.tree !== now?.tree;
  return !!then && !!now && !isPinned && held(then) !== held(now);
}

const ofChart: Judge = async (stage, chart, source) => {
  if (keepsOldContent(stage, chart, source)) return [`${displayKey(keyOf(chart))} keeps old content`];
  if (source.kind !== 'HelmRepository') return [];
  const wanted = newest(
    Object.keys(chartVersions(stage, source, String(chart.spec?.chart)) ?? {}),
    chart.spec?.version,
  );
  return wanted && bareVersion(wanted) !== artifactVersion(chart)
    ? [`${displayKey(keyOf(chart))} is not at ${wanted}`]
    : [];
};

/** What the chart installs, in the version that the release should run, and in all others. */
function chartManifests(stage: Stage, chart: KubeObject): { wanted: readonly KubeObject[]; others: KubeObject[] } {
  const source = chart.kind === 'HelmChart' ? referenced(stage, chart, chart.spec?.sourceRef) : chart;
  const path = cleanPath(String(chart.spec?.chart ?? ''));
  const versions = Object.entries((source && chartVersions(stage, source, path)) ?? {});
  const wanted = versions.find(([version]) => bareVersion(version) === artifactVersion(chart))?.[1];
  const files = Object.entries((source && !wanted && wantedCommit(stage, source)?.files) || {});
  return {
    wanted: wanted ?? files.flatMap(([file, manifests]) => (isUnder(path, file) ? manifests : [])),
    others: versions.flatMap(([, manifests]) => manifests),
  };
}

const ofRelease: Judge = async (stage, release, chart) => {
  const { spec = {}, status = {}, metadata } = release;
  const running = listOf(status.history)[0]?.chartVersion ?? status.lastAppliedRevision;
  const isVersion = /^\d+\./.test(artifactVersion(chart));
  if (isVersion && bareVersion(running) !== artifactVersion(chart))
    return [`${displayKey(keyOf(release))} stays at ${running}`];
  if (spec.postRenderers) return [];
  const { mode, ignore } = mappingOf(spec.driftDetection);
  const { wanted, others } = chartManifests(stage, chart);
  const found: (string | undefined)[] = [];
  for (const manifest of wanted.filter((it) => !markOf(it, 'helm.sh/hook'))) {
    const corrects =
      mode === 'enabled' && !ignore && markOf(manifest, 'helm.toolkit.fluxcd.io/driftDetection') !== 'disabled';
    const namespaces = [manifest.metadata.namespace ?? String(spec.targetNamespace ?? metadata.namespace), ''];
    const keys = namespaces.map((namespace) =>
      stage.plain(objectKey(groupKindOf(manifest), namespace, manifest.metadata.name)),
    );
    const object = keys.map((key) => stage.live.get(key)).find(Boolean);
    // Helm leaves a hand's change alone, but not an object that only ever had an older version of the chart.
    const isTouched = stage.scenario.timeline.some(({ action }) =>
      action.type === 'patch'
        ? keys.includes(action.object)
        : action.type === 'apply' && action.manifests.some((it) => isNamesake(it, manifest)),
    );
    const isUnpackaged = others.length === 0 && !isTouched;
    if (object)
      found.push(
        await differingField(
          stage,
          object,
          manifest,
          isTouched ? [] : others.filter((it) => isNamesake(it, manifest)),
          corrects || isUnpackaged,
        ),
      );
    else if (corrects) found.push(`${displayKey(keys[0] ?? '')} is missing`);
  }
  return found;
};

const ofPolicy: Judge = async (stage, policy, repository) => {
  const range = valueAt(policy.spec, 'policy', 'semver', 'range');
  const isPlain = range && !policy.spec?.filterTags && listOf(repository.spec?.exclusionList).length <= 1;
  const wanted = isPlain && newest(contentsFor(stage, repository)?.tags.keys() ?? [], range);
  const chosen = valueAt(policy.status, 'latestRef', 'tag') ?? String(policy.status?.latestImage).replace(/.*:/, '');
  return wanted && wanted !== chosen ? [`${displayKey(keyOf(policy))} stays at ${chosen}`] : [];
};

const JUDGES: Readonly<Record<string, Judge>> = {
  Kustomization: ofKustomization,
  HelmChart: ofChart,
  HelmRelease: ofRelease,
  ImagePolicy: ofPolicy,
};

function sourceOf(stage: Stage, object: KubeObject): KubeObject | undefined {
  const { sourceRef, chartRef, imageRepositoryRef } = object.spec ?? {};
  const [namespace, name] = String(object.status?.helmChart).split('/');
  return referenced(
    stage,
    object,
    sourceRef ?? chartRef ?? imageRepositoryRef ?? { kind: 'HelmChart', namespace, name },
  );
}

function isSupplied(stage: Stage, object: KubeObject | undefined): boolean {
  return !!object && isUsable(object) && (!JUDGES[object.kind] || isSupplied(stage, sourceOf(stage, object)));
}

/** Where Ready objects with Ready sources do not match what the test's own remotes hold. */
export async function divergences(stage: Stage): Promise<string[]> {
  // The cluster lags behind a step that repeats, at any one moment.
  const repeats = stage.scenario.timeline.some(
    ({ every, until, action }) => every && !until && ['commit', 'publish', 'patch', 'delete'].includes(action.type),
  );
  const found: (string | undefined)[] = [];
  for (const object of repeats ? [] : stage.history.objectsAt()) {
    const judge = isFlux(groupKindOf(object)) ? JUDGES[object.kind] : undefined;
    if (judge && isSupplied(stage, object))
      found.push(...(await judge(stage, object, sourceOf(stage, object) as KubeObject)));
  }
  return found.filter((text) => text !== undefined);
}
