import { BEHAVIOURS } from '../../../model/flux/helm/behaviours.js';
import { isWithin } from '../../../model/flux/releases.js';
import { displayKey, groupKindOf, type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Charts } from '../assume/look.js';
import { releaseOf } from '../build/installation.js';
import type { Walk } from '../build/walk.js';
import type { Access } from '../fetch/outside.js';
import { isFlux } from '../read/fields.js';
import { manifestsOf } from '../read/manifests.js';
import type { ReadingSettings } from '../read/settings.js';
import { chartsOf, type Pair } from './describe-charts.js';
import { installedBy } from './installed.js';
import { ReleaseInput } from './release-input.js';
import { ReleaseRenderer } from './render-release.js';
import { StandIns, ValuesReader } from './values.js';

export interface ChartOptions {
  readonly settings: ReadingSettings;
  readonly access: Access;
  /** The release of Flux that the user names. */
  readonly flux: string | undefined;
  readonly signal: AbortSignal | undefined;
}

/** Renders the charts of a commit, or those that the change from `base` can have to do with. */
export async function renderCharts(
  head: Walk,
  base: Walk | undefined,
  options: ChartOptions,
): Promise<{ head: Charts; base: Charts }> {
  const { settings, access, signal } = options;
  const flux = options.flux ?? releaseOf(manifestsOf(head.objects), head.bootstrap.header).flux;
  const standIns = new StandIns();
  const inputsIn = (walk: Walk | undefined): Map<ObjectKey, ReleaseInput> => {
    if (!walk) return new Map();
    const reader = new ValuesReader(walk, standIns, isWithin(flux, BEHAVIOURS.helmTargetPathWins), settings.provides);
    const releases = [...walk.inventory].filter(([, { manifest }]) => isFlux(manifest, 'HelmRelease'));
    return new Map(releases.map(([key, release]) => [key, new ReleaseInput(release, walk, reader)]));
  };
  const [before, after] = [inputsIn(base), inputsIn(head)];
  const pairs = [...new Set([...after.keys(), ...before.keys()])].map(
    (key): Pair => ({ key, base: { input: before.get(key) }, head: { input: after.get(key) } }),
  );
  const renderer = new ReleaseRenderer({
    fetcher: access.fetcher,
    kubeVersion: settings.kubeVersion,
    providedKinds: settings.provides,
    tracksDigests: !head.objects.some(({ manifest }) => turnsOffDigests(manifest)),
    signal,
  });
  const isWanted = ({ key }: Pair): boolean => !access.opaque.includes(displayKey(key));
  const canRender = ({ place }: ReleaseInput): boolean =>
    place.type === 'local' || (place.type === 'remote' && Boolean(access.fetcher));
  const candidates = pairs.filter(
    (pair) => isWanted(pair) && [pair.base.input, pair.head.input].some((one) => one && canRender(one)),
  );
  const lacksHelm = candidates.length > 0 && !renderer.helm.isInstalled;
  if (!lacksHelm) {
    const changed = candidates.filter((pair) => pair.base.input?.identity !== pair.head.input?.identity);
    await all(changed.map((pair) => renderPair(pair, renderer)));
    const mayMeet = base ? meetingTest(head, base, changed) : () => false;
    await all(
      candidates.filter((pair) => !changed.includes(pair) && mayMeet(pair)).map((pair) => renderPair(pair, renderer)),
    );
  }
  const context = { pairs, candidates, lacksHelm, opaque: access.opaque };
  return { head: chartsOf('head', head, context), base: chartsOf('base', base ?? head, context) };
}

const turnsOffDigests = (manifest: KubeObject): boolean =>
  /^(Deployment|FluxInstance)$/.test(manifest.kind) &&
  JSON.stringify(manifest.spec ?? {}).includes('DisableChartDigestTracking=true');

/** Waits for every one, so that no helm outlives an error. */
async function all(work: readonly Promise<void>[]): Promise<void> {
  const failed = (await Promise.allSettled(work)).find((result) => result.status === 'rejected');
  if (failed) throw failed.reason;
}

async function renderPair({ base, head }: Pair, renderer: ReleaseRenderer): Promise<void> {
  const [old, next] = [base.input, head.input];
  base.outcome = old && (await renderer.render(old));
  if (!next) return;
  const isInstalled = base.outcome?.type !== 'rendered' || base.outcome.rendering.error === undefined;
  const isSameRelease = old?.name === next.name && old.namespace === next.namespace;
  const last = isInstalled && isSameRelease && old.upgradeKey !== next.upgradeKey ? old : undefined;
  head.outcome = old?.identity === next.identity ? base.outcome : await renderer.render(next, last);
  // The model would take all of the base's objects to be removed.
  if (head.outcome?.type !== 'rendered' && base.outcome?.type === 'rendered') base.outcome = { type: 'opaque' };
}

/**
 * A release that the change leaves alone matters only if it may own or define something that comes or goes: an object
 * in its namespace or in none, or one of a kind that is new.
 */
function meetingTest(head: Walk, base: Walk, changed: readonly Pair[]): (pair: Pair) => boolean {
  const objectsOf = (walk: Walk, side: 'base' | 'head'): KubeObject[] => [
    ...manifestsOf(walk.objects),
    ...changed.flatMap(({ [side]: { input, outcome } }) =>
      input && outcome?.type === 'rendered' ? installedBy(input, outcome) : [],
    ),
  ];
  const [before, after] = [objectsOf(base, 'base'), objectsOf(head, 'head')];
  const onlyIn = (some: readonly KubeObject[], others: readonly KubeObject[]): KubeObject[] => {
    const keys = new Set(others.map(keyOf));
    return some.filter((object) => !keys.has(keyOf(object)));
  };
  const moving = [...onlyIn(after, before), ...onlyIn(before, after)];
  const kinds = new Set(before.map(groupKindOf));
  const isForAll = moving.some(
    (object) =>
      (!object.metadata.namespace && object.kind !== 'Namespace') ||
      (object.apiVersion.includes('.') && !kinds.has(groupKindOf(object))),
  );
  const namespaces = new Set(moving.map(({ metadata }) => metadata.namespace ?? metadata.name));
  return ({ head: { input } }) => isForAll || namespaces.has(input?.namespace ?? '');
}
