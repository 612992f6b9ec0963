import { storedKeys, storedObject } from '../../kubernetes/cluster/stored-object.js';
import type { KubeObject, ObjectKey } from '../../kubernetes/object.js';
import type { Content } from '../../remotes/content.js';
import { indexOf } from '../../remotes/holdings.js';
import { remoteAt } from '../../remotes/remote.js';
import { fail } from '../../runtime/client.js';
import type { ClusterView } from '../../runtime/definition.js';
import { attempt } from '../common/calls.js';
import type { InRelease } from '../common/messages.js';
import { fluxGroupKind } from '../kinds.js';
import { contentOf } from './artifact.js';
import { BEHAVIOURS } from './behaviours.js';
import { type BucketSpec, bucketContent, bucketUrl } from './bucket.js';
import {
  type ChartSpec,
  chartIn,
  chartInFolder,
  inIndex,
  inRegistry,
  versionInIndex,
  versionInRegistry,
} from './chart-build.js';
import { chartUrl } from './chart-pull.js';
import { type GeneratorSpec, generate, generatorSources } from './generator-spec.js';
import { assemble, checkOut, type GitSpec } from './git-checkout.js';
import { includedKey } from './git-repository.js';
import type { HelmRepositorySpec } from './helm-auth.js';
import { chartSourceKey } from './helm-chart.js';
import { installed } from './installed.js';
import { type OciSpec, pull, resolveTag, unpack } from './oci-content.js';

type Follow = (key: ObjectKey | undefined) => Content;
type Want = (cluster: ClusterView & InRelease, source: KubeObject, follow: Follow) => Content | undefined;

const helmChart: Want = (cluster, object, follow) => {
  const spec: ChartSpec = object.spec ?? {};
  const key = chartSourceKey(object);
  const content = follow(key);
  if (spec.sourceRef?.kind !== 'HelmRepository') return { chart: chartInFolder(content, object) };
  const repository: HelmRepositorySpec = storedObject(cluster.tx, key ?? '')?.spec ?? {};
  const { chart: name = '' } = spec;
  const url = repository.type === 'oci' ? chartUrl(repository, spec) : (repository.url ?? '');
  const remote = remoteAt(cluster, url);
  const chart =
    repository.type === 'oci'
      ? chartIn(inRegistry(remote, url), name, versionInRegistry(cluster, remote, url, spec))
      : chartIn(inIndex(remote, name), name, versionInIndex(cluster, content, spec));
  return chart && { chart };
};

const externalArtifact: Want = ({ tx }, { metadata }, follow) => {
  for (const key of storedKeys(tx, fluxGroupKind('ArtifactGenerator'))) {
    const generator = storedObject(tx, key) as KubeObject;
    const output = (generator.spec as GeneratorSpec).artifacts?.find(({ name }) => name === metadata.name);
    if (!output || generator.metadata.namespace !== metadata.namespace) continue;
    const sources = generatorSources(generator).map(([alias, source]) => [alias, follow(source)]);
    return generate(generator, output, Object.fromEntries(sources));
  }
  return undefined;
};

const WANTS: Readonly<Record<string, Want>> = {
  GitRepository: (cluster, object, follow) => {
    const spec: GitSpec = object.spec ?? {};
    const included = (spec.include ?? []).map((include) => follow(includedKey(object, include)));
    return assemble(spec, checkOut(cluster, remoteAt(cluster, spec.url ?? ''), spec).content, included);
  },
  OCIRepository: (cluster, object) => {
    const spec: OciSpec = object.spec ?? {};
    const remote = remoteAt(cluster, spec.url ?? '');
    return unpack(pull(cluster.world, remote, spec, spec.ref?.digest || resolveTag(cluster, remote, spec)), spec);
  },
  Bucket: (cluster, { spec = {} }) =>
    bucketContent(remoteAt(cluster, bucketUrl(cluster.world, spec)), spec as BucketSpec),
  HelmRepository: (cluster, { spec }) => {
    const remote = remoteAt(cluster, String(spec?.url));
    return remote ? { index: indexOf(remote) } : { assumed: true };
  },
  HelmChart: helmChart,
  ExternalArtifact: externalArtifact,
};

function wanted(cluster: ClusterView & InRelease, key: ObjectKey | undefined, within: readonly ObjectKey[]): Content {
  const source = key && !within.includes(key) ? storedObject(cluster.tx, key) : null;
  if (!key || !source) return fail({ message: 'no such source' });
  // A suspended source, or one in `cluster.provides`, is not expected to fetch anything new.
  const stays = source.spec?.suspend === true || cluster.world.scenario.cluster.provides.objects.includes(key);
  const follow: Follow = (next) => wanted(cluster, next, [...within, key]);
  const content = stays ? contentOf(cluster.tx, source) : WANTS[source.kind]?.(cluster, source, follow);
  return content ?? fail({ message: 'no content' });
}

/**
 * What a source would hold if it, and the sources that it is built from, fetched now. It comes from the remotes and
 * the stored specs alone, so no fault of a controller can hide in it. Undefined if they name nothing that exists.
 */
export function wantedContent(cluster: ClusterView, key: ObjectKey): Content | undefined {
  const result = attempt(() => wanted(installed(cluster, BEHAVIOURS), key, []));
  return result.failure ? undefined : result.value;
}
