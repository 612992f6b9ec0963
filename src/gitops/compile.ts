import { basename, resolve } from 'node:path';
import { isInWrongGroup } from '../../model/kubernetes/builtin/api-versions.js';
import { groupKindOf, keyOf, type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import type { RemoteSpec, Scenario } from '../../model/world/scenario.js';
import { Kinds } from '../scenario/kinds.js';
import { Assumed } from './assume/assumed.js';
import { describeRepository, describeSuspended, type Sentence } from './assume/assumptions.js';
import { ownFluxCrds } from './assume/own-crds.js';
import type { Survey } from './assume/survey.js';
import { flagsOf, releaseOf } from './build/installation.js';
import { installationSteps } from './build/installation-steps.js';
import { withoutCredentials } from './build/overlay-files.js';
import { urlOf } from './build/sources.js';
import { checkedIn, uncheckedIn } from './change/coverage.js';
import { describeChange, knownForChange } from './change/describe-change.js';
import { filesOf } from './commit-files.js';
import { provenanceOf } from './point/provenance.js';
import { manifestsOf } from './read/manifests.js';
import { displayPath } from './read/read-tree.js';
import { readSettings } from './read/settings.js';
import { type CompileOptions, readRepository } from './read-repository.js';
import { bootstrapSteps, CHANGE_AT, commitSteps } from './timeline.js';

/** A cluster's folder in a GitOps repository, as the scenario in which Flux is bootstrapped on it. @throws InputError */
export async function compileCluster(path: string, options: CompileOptions = {}): Promise<Scenario> {
  const { head, comparison, settingsFile } = await readRepository(path, options);
  const difference = comparison?.difference;
  const base = difference?.base;
  const first = base ?? head;
  const commits = base ? [base, head] : [head];
  const objects = commits.flatMap((commit) => commit.all);
  const manifests = manifestsOf(objects);
  const used = new Set(manifests.map(groupKindOf));
  const { written, ...settings } = readSettings(settingsFile, [...used], options);
  const assumed = new Assumed(head, difference, settings.cluster.provides);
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
  const controllers = { ...flags.controllers, ...settings.controllers };
  const keys = new Set(manifests.map(keyOf));
  const scoped = (key: ObjectKey): ObjectKey => scopedKey(key, kinds, keys);
  const moved = base ? movedBetween(base, head, scoped) : [];
  const provided = assumed.provides.objects.map(scoped);
  const installing = base ? installationSteps(CHANGE_AT, head, base) : [];
  const change =
    comparison &&
    describeChange(comparison, {
      commits: [files, headFiles],
      provided,
      flags: [
        { ...flagsOf(first.manifests, before.isGuess === true).controllers, ...settings.controllers },
        controllers,
      ],
      altersFlux:
        upgrade !== undefined || JSON.stringify(installing) !== JSON.stringify(installationSteps(CHANGE_AT, first)),
    });
  const fluxKinds = ownFluxCrds(commits, (commit) => (commit === head ? after : before).flux);
  const misplaced = new Set(manifests.filter(isInWrongGroup).map(groupKindOf));
  const absentKinds = [...(fluxKinds.absentKinds ?? []), ...assumed.absentKinds, ...misplaced];
  const known = comparison ? knownForChange(comparison, settings.known) : settings.known;
  const sentences: Sentence[] = [
    ...(options.base !== undefined && !base
      ? [{ text: `The cluster's folder is not in ${options.base}, so the cluster starts empty.` }]
      : []),
    ...[after.assumption, flags.assumption].flatMap((text) => (text ? [{ text, isRoutine: true }] : [])),
    ...describeRepository(
      head,
      (key) => !difference || Boolean(change?.touched.has(key)) || difference.mayDeliverOther(key),
    ),
    ...describeSuspended(head, change?.facts.carriers ?? []),
    ...assumed.sentences,
  ];
  return {
    ...settings,
    name: written.includes('name') ? settings.name : nameOf(path),
    file: path,
    assume: [...new Set([...settings.assume, 'first-requeue-is-immediate'])],
    flux: before.flux,
    cluster: { ...settings.cluster, provides: { ...assumed.provides, objects: provided } },
    controllers,
    remotes: { ...settings.remotes, ...remotes },
    timeline: [
      ...installationSteps(0, first),
      ...bootstrapSteps(first, assumed.seeds),
      ...(base ? commitSteps(Object.keys(remotes), files, headFiles, upgrade) : []),
      ...installing,
    ],
    known: known.map((entry) => (entry.object ? { ...entry, object: scoped(entry.object) } : entry)),
    // The working tree's manifest wins, and an object that it drops keeps its place in the base.
    locations: new Map(objects.map(({ manifest, location }) => [scoped(keyOf(manifest)), location])),
    provenance: provenanceOf(head.walk),
    chartCrds: assumed.chartCrds,
    ...fluxKinds,
    ...(change && { change: { at: CHANGE_AT, alters: [...change.touched] } }),
    ...(moved.length > 0 && {
      moved: Object.fromEntries(moved),
      properties: { 'keeps-live-objects': true, ...settings.properties },
    }),
    ...(absentKinds.length > 0 && { absentKinds }),
    assumptions: sentences.map(({ text }) => text),
    unchecked: [...uncheckedIn(head, difference), ...assumed.unchecked, ...head.charts.unchecked],
    repository: {
      checked: checkedIn(head, difference),
      routine: sentences.flatMap(({ text, isRoutine }) => (isRoutine ? [text] : [])),
      ...(change && { change: change.facts }),
    },
  };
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

function nameOf(path: string): string {
  const name = displayPath(resolve(path));
  return name === '.' ? basename(resolve(path)) : name;
}
