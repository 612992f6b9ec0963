import { maxSatisfying } from 'semver';
import { type KubeObject, objectKey } from '../../../model/kubernetes/object.js';
import { matchRemote, pathOf } from '../../../model/remotes/address.js';
import { type Json, valueAt } from '../../../src/engine/json.js';
import { mappingOf } from '../prepare/manifests.js';
import type { Commit, Contents } from '../remotes/contents.js';
import { commitTagged } from '../remotes/registry.js';
import type { Stage } from '../run/stage.js';

/** The object that a reference in another's spec names. */
export function referenced({ history }: Stage, from: KubeObject, reference: Json | undefined): KubeObject | undefined {
  const { kind = 'ImageRepository', name, namespace = from.metadata.namespace } = mappingOf(reference);
  const group = kind === 'ImageRepository' ? 'image' : 'source';
  return history.objectAt(objectKey(`${kind}.${group}.toolkit.fluxcd.io`, String(namespace), String(name)));
}

const addressOf = ({ spec }: KubeObject): string =>
  String(spec?.url ?? spec?.image ?? `${spec?.endpoint}/${spec?.bucketName}`);

export function contentsFor({ scenario, remotes }: Stage, source: KubeObject): Contents | undefined {
  return remotes.get(matchRemote(scenario.remotes, addressOf(source))?.name ?? '')?.contents;
}

/** Undefined also where npm's reading of a range may not be Go's. */
export function newest(versions: Iterable<string>, range: Json | undefined): string | undefined {
  const text = String(range ?? '*');
  return text.includes('-') ? undefined : (maxSatisfying([...versions], text.replaceAll(',', ' ')) ?? undefined);
}

/** What a source should hold, by its remote as that is now. */
export function wantedCommit(stage: Stage, source: KubeObject): Commit | undefined {
  const contents = contentsFor(stage, source);
  const { semver, tag, name, commit, digest } = mappingOf(source.spec?.ref);
  if (!contents || name || commit || digest) return undefined;
  const wanted = semver ? (newest(contents.tags.keys(), semver) ?? '') : tag;
  if (source.kind === 'OCIRepository') return commitTagged(contents, String(wanted ?? 'latest'));
  return wanted === undefined ? contents.head : contents.tags.get(String(wanted));
}

/** The versions of a chart that a HelmRepository's or an OCIRepository's remote has. */
export function chartVersions(stage: Stage, source: KubeObject, chart: string) {
  return contentsFor(stage, source)?.versionsOf([pathOf(addressOf(source)), chart].filter(Boolean).join('/'));
}

export const bareVersion = (version: Json | undefined): string => String(version).replace(/^v|[+_@].*/g, '');
export const artifactVersion = (object: KubeObject): string =>
  bareVersion(valueAt(object.status, 'artifact', 'revision'));
