import { renderingFile } from '../../../model/flux/helm/rendering.js';
import { type Packaged, packagedFile } from '../../../model/flux/source/packaged-chart.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Manifests } from '../../../model/world/action.js';
import { type Json, jsonEqual } from '../../engine/json.js';
import type { Charts, Look } from '../assume/look.js';
import type { Walk } from '../build/walk.js';
import { listAt } from '../read/fields.js';
import { placeOfHelmChart } from './find-chart.js';
import { NO_HELM } from './helm-program.js';
import { installedBy, installsMore, mayMakeOf, modelled } from './installed.js';
import { PackagingFailure } from './package-chart.js';
import { digestOfChart, type ReleaseInput } from './release-input.js';
import type { Outcome, RenderedRelease } from './render-release.js';

type Slim = (object: KubeObject) => KubeObject;
type SideName = 'base' | 'head';
/** It has no input where the commit lacks the release, and no outcome where it was not rendered. */
type Side = { readonly input: ReleaseInput | undefined; outcome?: Outcome | undefined };
/** A release in both commits. */
export type Pair = { readonly key: ObjectKey } & Readonly<Record<SideName, Side>>;

interface Context {
  readonly pairs: readonly Pair[];
  /** Those whose chart is at hand, or can be fetched. */
  readonly candidates: readonly Pair[];
  readonly lacksHelm: boolean;
  readonly opaque: readonly string[];
}

const OPAQUE = 'so they are taken to exist, to accept their values and to be healthy';
const TO_SKIP = 'To go on without it, list the release under "opaque" in stuckcheck.yaml';

const renderedOn = ({ outcome }: Side): RenderedRelease | undefined =>
  outcome?.type === 'rendered' ? outcome : undefined;
const namesOf = (pairs: readonly Pair[]): string =>
  pairs
    .map(({ key }) => displayKey(key))
    .sort()
    .join(', ');

export function chartsOf(side: SideName, walk: Walk, context: Context): Charts {
  const { pairs, candidates, lacksHelm } = context;
  const failures = pairs.flatMap(({ key, head: { outcome } }) =>
    outcome?.type === 'failure' ? `${displayKey(key)} was not rendered: ${outcome.why}.` : [],
  );
  return {
    looks: pairs.flatMap((pair) => lookAt(pair, side)),
    files: (slim) =>
      Object.fromEntries([
        ...pairs.flatMap((pair) => renderingFiles(pair, side, slim)),
        ...packagedFiles(side, walk, pairs),
      ]),
    assumptions: describe(side, context),
    unchecked: [
      ...(lacksHelm ? [`The charts of ${namesOf(candidates)} were not rendered, because ${NO_HELM}`] : failures),
      ...(walk.sources.outside?.failures ?? []),
    ],
  };
}

function lookAt(pair: Pair, side: SideName): Look[] {
  const { input, outcome } = pair[side];
  if (!input || (input.place.type !== 'local' && outcome?.type !== 'rendered' && outcome?.type !== 'gap')) return [];
  const look = { into: pair.key, files: input.files, mayMake: () => true };
  if (outcome?.type === 'gap') return [{ ...look, gaps: [`${outcome.why}. ${TO_SKIP}`] }];
  if (outcome?.type !== 'rendered') return [look];
  // What the base did without was not in the unseen values then, unless the chart had no use for it.
  const known = side === 'head' ? renderedOn(pair.base)?.supplied : undefined;
  const lacking = known ? outcome.supplied.filter((path) => !known.includes(path)) : [];
  const gaps = lacking.map((path) => `its chart now needs ${path}, which only values that cannot be seen could hold`);
  return [{ ...look, makes: installedBy(input, outcome), mayMake: mayMakeOf(input, outcome), gaps }];
}

function renderingFiles(pair: Pair, side: SideName, slim: Slim): (readonly [string, Manifests])[] {
  const { input } = pair[side];
  const rendered = renderedOn(pair[side]);
  if (!input || !rendered) return [];
  const isUndelivered = input.place.type === 'local' && !input.place.isPackaged && input.localChart;
  const build = isUndelivered ? { build: digestOfChart(isUndelivered).slice(0, 12) } : {};
  const { crds, manifests, ...rest } = modelled(rendered.rendering);
  // A patch may be for a part of the bulk, or for an object of a subchart that is missing here.
  const isPatched = listAt(input.manifest.spec, 'postRenderers').length > 0;
  const doubt = isPatched && rendered.stubs.length > 0 ? { isGuess: true } : {};
  const objects = { crds: crds.map(slim), manifests: isPatched ? manifests : manifests.map(slim) };
  return [renderingFile(pair.key, { ...rest, ...objects, ...build, ...doubt })];
}

/** The HelmCharts of the other commit are packaged too, since a spec and its source do not change in the same instant. */
function packagedFiles(side: SideName, walk: Walk, pairs: readonly Pair[]): (readonly [string, Manifests])[] {
  const other = side === 'head' ? 'base' : 'head';
  const packaged = (helmChart: KubeObject, input: ReleaseInput): (readonly [string, Manifests])[] => {
    const place = input.walk === walk ? input.place : placeOfHelmChart(helmChart, walk);
    if (place.type !== 'local' || !place.isPackaged) return [];
    const { chart } = place;
    if (chart instanceof PackagingFailure)
      return [packagedFile(helmChart, { stage: chart.stage, error: chart.message })];
    const old = side === 'head' ? unchangedInEffect(helmChart, pairs) : undefined;
    const content: Packaged = { name: chart.name, version: chart.version, digest: old ?? digestOfChart(chart) };
    return [packagedFile(helmChart, content)];
  };
  return [other, side].flatMap((name) =>
    pairs.flatMap(({ [name as SideName]: { input } }) =>
      input?.helmChart && input.place.type === 'local' && input.place.isPackaged
        ? packaged(input.helmChart, input)
        : [],
    ),
  );
}

/** The base's digest, if an edit to the chart changes nothing that it renders. Such an edit needs no new version. */
function unchangedInEffect(helmChart: KubeObject, pairs: readonly Pair[]): string | undefined {
  const users = pairs.filter(({ head }) => head.input?.helmChart && keyOf(head.input.helmChart) === keyOf(helmChart));
  const isSame = ({ base, head }: Pair): boolean => {
    const [before, after] = [renderedOn(base), renderedOn(head)];
    return before !== undefined && jsonEqual(before.rendering as Json, after?.rendering as Json);
  };
  const old = users[0]?.base.input?.localChart;
  return old && users.every(isSame) ? digestOfChart(old) : undefined;
}

function describe(side: SideName, { pairs, candidates, opaque }: Context): Charts['assumptions'] {
  const present = pairs.filter((pair) => pair[side].input);
  const listing = (sentence: string, test: (one: Side, pair: Pair) => unknown): Charts['assumptions'] => [
    { sentence, releases: present.filter((pair) => test(pair[side], pair)).map(({ key }) => key) },
  ];
  const isListed = ({ key }: Pair): boolean => opaque.includes(displayKey(key));
  return [
    ...listing(
      `The charts of these releases were not fetched (--fetch), ${OPAQUE}`,
      ({ outcome }, pair) => outcome?.type === 'unfetched' || (!candidates.includes(pair) && !isListed(pair)),
    ),
    ...listing(
      `The charts of these releases were not rendered, ${OPAQUE}`,
      ({ outcome }, pair) => outcome?.type === 'opaque' || isListed(pair),
    ),
    ...listing(
      'Subcharts of these releases were not fetched (--fetch), and are taken to be healthy',
      (one) => renderedOn(one)?.stubs.length,
    ),
    ...listing(
      'These releases have values that cannot be seen, which are taken to suit their charts',
      (one) => renderedOn(one) && one.input?.hasUnseenValues,
    ),
    ...listing(
      "The values of these releases are taken to meet a chart's schema that refers to other files",
      (one) => renderedOn(one)?.skipsSchema,
    ),
    ...listing(
      'The Flux objects that the charts of these releases create are taken to deliver what is healthy',
      (one) => renderedOn(one)?.rendering.manifests.some(installsMore),
    ),
    ...present.flatMap((pair) => {
      const supplied = renderedOn(pair[side])?.supplied ?? [];
      return supplied.length > 0
        ? { sentence: `The unseen values of this release hold ${supplied.join(', ')}`, releases: [pair.key] }
        : [];
    }),
  ];
}
