import { basename, join, posix, resolve } from 'node:path';
import { groupKindOf, keyOf, type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import type { RemoteSpec, Scenario } from '../../model/world/scenario.js';
import { InputError } from '../scenario/input-error.js';
import { Kinds } from '../scenario/kinds.js';
import type { LoadOptions } from '../scenario/load-options.js';
import { Assumed } from './assume/assumed.js';
import { describeRepository, describeUnchecked } from './assume/assumptions.js';
import { ownFluxCrds } from './assume/own-crds.js';
import { Survey } from './assume/survey.js';
import { bootstrapOf, clustersBelow } from './build/bootstrap.js';
import { Builder } from './build/build.js';
import { flagsOf, releaseOf } from './build/installation.js';
import { installationSteps } from './build/installation-steps.js';
import { withoutCredentials } from './build/overlay-files.js';
import { urlOf } from './build/sources.js';
import { Walk } from './build/walk.js';
import { walkCluster } from './build/walk-cluster.js';
import { filesOf } from './commit-files.js';
import { findLayout } from './find-root.js';
import { originUrl } from './read/git.js';
import { manifestsOf } from './read/manifests.js';
import { displayPath, originOf, readCommit, readWorkingTree } from './read/read-tree.js';
import { findSettings, namedRelease, readSettings } from './read/settings.js';
import type { Tree } from './read/tree.js';
import { bootstrapSteps, CHANGE_AT, commitSteps } from './timeline.js';

export interface CompileOptions extends LoadOptions {
  /** The cluster converges on this commit first, and then gets the working tree. */
  readonly base?: string;
  /** Builds that are not done after this many milliseconds are ended, with a `TimeoutError`. */
  readonly timeout?: number;
  /** Texts in place of the working tree's, by the files' names in reports. Undefined takes a file away. */
  readonly edited?: ReadonlyMap<string, string | undefined>;
}

/** A cluster's folder in a GitOps repository, as the scenario in which Flux is bootstrapped on it. @throws InputError */
export async function compileCluster(path: string, options: CompileOptions = {}): Promise<Scenario> {
  const repository = await readRepository(path, options);
  const { head, base } = repository;
  const first = base ?? head;
  const commits = base ? [base, head] : [head];
  const objects = commits.flatMap((commit) => commit.objects);
  const manifests = manifestsOf(objects);
  const used = new Set(manifests.map(groupKindOf));
  const { written, ...settings } = readSettings(repository.settingsFile, [...used], options);
  const assumed = new Assumed(head, base, settings.cluster.provides);
  const kinds = new Kinds([...manifests, ...assumed.crds]);
  const shaping = { used, kinds, leftOut: assumed.handedOver };
  const headFiles = await filesOf(head, base, shaping);
  const files = base ? await filesOf(base, head, shaping) : headFiles;
  const remotes: Record<string, RemoteSpec> = {};
  for (const [name, url] of remoteUrls(commits)) {
    remotes[name] = { url, auth: 'none', files, ...(settings.remotes[name]?.readOnly && { readOnly: true }) };
  }
  const releaseAt = ({ manifests, walk }: Survey, earlier?: string): ReturnType<typeof releaseOf> =>
    written.includes('flux') ? { flux: settings.flux } : releaseOf(manifests, walk.bootstrap.header, earlier);
  const before = releaseAt(first);
  const after = releaseAt(head, before.flux);
  const upgrade = before.flux === after.flux ? undefined : after.flux;
  const flags = flagsOf(head.manifests, after.isGuess === true);
  const keys = new Set(manifests.map(keyOf));
  const scoped = (key: ObjectKey): ObjectKey => scopedKey(key, kinds, keys);
  const moved = base ? movedBetween(base, head, scoped) : [];
  const change = base ? commitSteps(Object.keys(remotes), files, headFiles, upgrade) : [];
  return {
    ...settings,
    name: written.includes('name') ? settings.name : nameOf(path),
    file: path,
    assume: [...new Set([...settings.assume, 'first-requeue-is-immediate'])],
    flux: before.flux,
    cluster: { ...settings.cluster, provides: { ...assumed.provides, objects: assumed.provides.objects.map(scoped) } },
    controllers: { ...flags.controllers, ...settings.controllers },
    remotes: { ...settings.remotes, ...remotes },
    timeline: [
      ...installationSteps(0, first),
      ...bootstrapSteps(first, assumed.seeds),
      ...change,
      ...(base ? installationSteps(CHANGE_AT, head, base) : []),
    ],
    known: settings.known.map((entry) => (entry.object ? { ...entry, object: scoped(entry.object) } : entry)),
    // The working tree's manifest wins, and an object that it drops keeps its place in the base.
    locations: new Map(objects.map(({ manifest, location }) => [scoped(keyOf(manifest)), location])),
    chartCrds: assumed.chartCrds,
    ...ownFluxCrds(commits, (commit) => (commit === head ? after : before).flux),
    // A base that lacks the cluster's folder has no failures at all.
    ...(options.base !== undefined && {
      change: base ? { at: CHANGE_AT, alters: alteredBetween(base, head) } : { at: 0, alters: [] },
    }),
    ...(moved.length > 0 && {
      moved: Object.fromEntries(moved),
      properties: { 'keeps-live-objects': true, ...settings.properties },
    }),
    assumptions: [
      ...repository.assumptions,
      ...[after.assumption, flags.assumption].flatMap((sentence) => sentence ?? []),
      ...describeRepository(head),
      ...assumed.sentences,
    ],
    unchecked: [...new Set(commits.flatMap(describeUnchecked))],
  };
}

async function readRepository(path: string, options: CompileOptions) {
  const { base: ref, timeout } = options;
  const builder = new Builder(timeout === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeout)));
  const layout = findLayout(path);
  const { root, folder } = layout;
  const settingsPath = findSettings(root, folder);
  const flux = namedRelease(settingsPath && join(root, settingsPath), options);
  const origin = originUrl(root);
  const survey = async (tree: Tree): Promise<Survey> => {
    const bootstrap = bootstrapOf(tree, folder, originOf(layout, folder));
    return new Survey(await walkCluster(bootstrap, builder, (start) => new Walk(start, builder, origin).run(flux)));
  };
  const working = readWorkingTree(layout, options.edited);
  working.checkLinks(folder);
  if (!working.isFolder(folder)) throw new InputError('the folder holds no files', { file: path });
  const inner = clustersBelow(working, folder).map((cluster) => join(path, posix.relative(folder, cluster)));
  if (inner.length > 0)
    throw new InputError(`holds clusters, but is not one. Name them: ${inner.join(' ')}`, { file: path });
  const earlier = ref === undefined ? undefined : readCommit(layout, ref, working);
  const head = await survey(working);
  refuseUncheckable(head, path);
  const base = earlier?.isFolder(folder) ? await survey(earlier) : undefined;
  const assumptions = earlier && !base ? [`The cluster's folder is not in ${ref}, so the cluster starts empty.`] : [];
  return { head, base, settingsFile: settingsPath && join(root, settingsPath), assumptions };
}

/** If the root Kustomization has a file that is not YAML, or builds nothing, there is nothing to check. */
function refuseUncheckable({ walk }: Survey, path: string): void {
  const root = keyOf(walk.bootstrap.root.manifest);
  const outcome = walk.builds.find(({ kustomization }) => keyOf(kustomization.manifest) === root)?.outcome;
  if (outcome?.type === 'failed' && outcome.failure.cause instanceof InputError) throw outcome.failure.cause;
  const isEmpty = outcome?.type === 'built' && outcome.objects.length === 0 && outcome.gaps.length === 0;
  const cause = 'builds no object, so there is nothing to check. Name the folder that Flux applies';
  if (isEmpty) throw new InputError(cause, { file: path });
}

/** A remote for each address under which the cluster reads this repository. */
function remoteUrls(commits: readonly Survey[]): (readonly [name: string, url: string])[] {
  const urls = commits.flatMap(({ ownSources }) => ownSources.map(urlOf).map(withoutCredentials));
  return [...new Set(urls)].map((url, index) => [index === 0 ? 'repository' : `repository-${index + 1}`, url]);
}

/** The settings put a name with no namespace in `default`. This undoes that for a cluster-scoped kind. */
function scopedKey(key: ObjectKey, kinds: Kinds, written: ReadonlySet<ObjectKey>): ObjectKey {
  const { groupKind, name } = parseKey(key);
  const global = `${groupKind}//${name}`;
  return kinds.isNamespaced(groupKind) && (written.has(key) || !written.has(global)) ? key : global;
}

function movedBetween(base: Survey, head: Survey, scoped: (key: ObjectKey) => ObjectKey): [ObjectKey, ObjectKey][] {
  const owners = ({ objects }: Survey): [ObjectKey, ObjectKey][] =>
    objects.flatMap(({ manifest, by }) => (by ? [[scoped(keyOf(manifest)), by]] : []));
  const before = new Map(owners(base));
  return owners(head).filter(([key, owner]) => before.has(key) && before.get(key) !== owner);
}

function alteredBetween(base: Survey, head: Survey): ObjectKey[] {
  const contents = ({ walk }: Survey): (readonly [ObjectKey, string])[] => [
    ...walk.objects.map(({ manifest }) => [keyOf(manifest), JSON.stringify(manifest.spec)] as const),
    ...walk.builds.map(({ kustomization, outcome }) => {
      const built = outcome.type === 'built' ? manifestsOf(outcome.objects) : outcome.type;
      const content = outcome.type === 'failed' ? outcome.failure.inputs : built;
      return [keyOf(kustomization.manifest), JSON.stringify(content)] as const;
    }),
  ];
  const before = new Set(contents(base).map(String));
  return [...new Set(contents(head).flatMap((entry) => (before.has(String(entry)) ? [] : [entry[0]])))];
}

function nameOf(path: string): string {
  const name = displayPath(resolve(path));
  return name === '.' ? basename(resolve(path)) : name;
}
