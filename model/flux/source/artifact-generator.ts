import { assign } from 'xstate';
import { HOUR } from '../../../src/engine/duration.js';
import type { JsonObject } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { type Content, digestOf, entryOf } from '../../remotes/content.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Watch } from '../../runtime/definition.js';
import { call, type ReconcileError, wrapping } from '../common/calls.js';
import { isReady, observed, withStatus } from '../common/conditions.js';
import { calling, errorStates, type FetchContext, type FetchInput, fetchSetup, met } from '../common/fetch-stages.js';
import { fluxController } from '../common/reconcile-chart.js';
import { fluxApiVersion, fluxGroupKind, type Kind } from '../kinds.js';
import {
  type Artifact,
  artifactFolder,
  artifactOf,
  downloadArtifact,
  fileOf,
  newArtifact,
  revisionChanged,
} from './artifact.js';
import { type GeneratorSpec, generate, generatorSources, type Output } from './generator-spec.js';
import { generator as say } from './messages.js';
import { folderOf, storeFile } from './storage.js';
import { failedAfterRewrite, succeeded } from './summary.js';

// Source: source-watcher v2.2.1, internal/controller.

type Entry = { readonly name: string; readonly namespace?: string; readonly digest: string };
type Built = { readonly name: string; readonly artifact: Artifact; readonly content: Content };
type Plan = { readonly sourcesDigest: string; readonly built: readonly Built[]; readonly published: number };
type Context = FetchContext<Plan>;

const SOURCE_KINDS: readonly Kind[] = ['GitRepository', 'OCIRepository', 'Bucket', 'HelmChart', 'ExternalArtifact'];
const INTERVAL = HOUR;
const READY = { type: 'Ready', status: 'True', reason: 'Succeeded', message: 'Artifact is ready' };

const externalKey = (client: Client, name: string): ObjectKey =>
  objectKey(fluxGroupKind('ExternalArtifact'), parseKey(client.key).namespace, name);
const inventoryOf = ({ status }: KubeObject): readonly Entry[] => (status?.inventory as Entry[] | undefined) ?? [];

function external(name: string, { metadata: { namespace } }: KubeObject): KubeObject {
  return { apiVersion: fluxApiVersion('ExternalArtifact'), kind: 'ExternalArtifact', metadata: { name, namespace } };
}

function observe(client: Client, key: ObjectKey): Artifact {
  const { artifact } = client.require(key, (source) => ({ artifact: artifactOf(source) }));
  return artifact ?? fail({ message: say.sourceNotReady(parseKey(key)) });
}

function isIntact(client: Client, { name, digest }: Entry): boolean {
  const artifact = artifactOf(client.inspect(externalKey(client, name)));
  return artifact?.digest === digest && fileOf(client.tx, artifact) !== undefined;
}

/** Returns nothing if neither the sources nor the artifacts have drifted. */
const build = call(({ object }: FetchInput, client): Plan | undefined => {
  const sources = wrapping(client, say.sourceUnavailable, {}, () =>
    Object.fromEntries(generatorSources(object).map(([alias, key]) => [alias, observe(client, key)])),
  );
  const sourcesDigest = `sha256:${digestOf(Object.values(sources).map(({ digest }) => digest))}`;
  const same = isReady(object) && object.status?.observedSourcesDigest === sourcesDigest;
  const areIntact = (): boolean => inventoryOf(object).every((entry) => isIntact(client, entry));
  if (same && wrapping(client, say.driftUnknown, {}, areIntact)) return undefined;
  const contents = wrapping(client, say.downloadFailed, {}, () =>
    Object.fromEntries(Object.entries(sources).map(([alias, artifact]) => [alias, downloadArtifact(client, artifact)])),
  );
  const builtFor = (output: Output): Built => {
    const content = wrapping(client, say.buildFailed, { name: output.name }, () => generate(object, output, contents));
    const digest = digestOf(content);
    const revision = entryOf(sources, output.revision?.slice(1) ?? '')?.revision ?? `latest@sha256:${digest}`;
    const artifact = newArtifact(external(output.name, object), revision, `${digest}.tar.gz`, digest);
    return { name: output.name, content, artifact };
  };
  return { sourcesDigest, built: ((object.spec as GeneratorSpec).artifacts ?? []).map(builtFor), published: 0 };
});

const publish = call(({ object, built }: { object: KubeObject; built: Built }, client) => {
  const { name, artifact, content } = built;
  const { path, digest } = artifact;
  storeFile(client.tx, client.process.name, { path, digest, content }, false);
  const { apiVersion, kind, metadata } = object;
  const sourceRef = { apiVersion, kind, name: metadata.name, namespace: metadata.namespace };
  const apply = (fields: JsonObject, subresource?: 'status'): KubeObject => {
    const body = { ...external(name, object), ...fields };
    return client.write(externalKey(client, name), { verb: 'apply', force: true, subresource, body });
  };
  wrapping(client, say.publishFailed, { name }, () => {
    const observedGeneration = apply({ spec: { sourceRef } }).metadata.generation;
    apply({ status: { artifact, conditions: [{ ...READY, observedGeneration }] } }, 'status');
  });
  client.tx.send(folderOf(client.process.name, path), { type: 'collect', keep: path });
});

/** A failure to delete is only logged. */
const remove = call((names: readonly string[], client) => {
  for (const key of names.map((name) => externalKey(client, name))) {
    client.tx.reset(folderOf(client.process.name, artifactFolder(key)));
    client.tryWrite(key, { verb: 'delete' });
  }
});

function orphans({ object, found: plan }: Context): string[] {
  return inventoryOf(object).flatMap(({ name }) => (plan?.built.some((built) => built.name === name) ? [] : [name]));
}

function generated({ object, found }: Context): Partial<Context> {
  const { built, sourcesDigest } = found as Plan;
  const { namespace } = object.metadata;
  const inventory = built.map(({ name, artifact }) => ({ name, namespace, digest: artifact.digest }));
  const text = say.generated({ count: built.length });
  const recorded = withStatus(object, { inventory, observedSourcesDigest: sourcesDigest });
  return { object: succeeded(recorded, text), result: { after: INTERVAL }, found: undefined };
}

const stages = fetchSetup<Plan>({ build, publish, remove }).extend({
  guards: {
    isDisabled: ({ context }) =>
      context.object.metadata.annotations?.['source.extensions.fluxcd.io/reconcile']?.toLowerCase() === 'disabled',
    allPublished: ({ context }) => context.found?.published === context.found?.built.length,
    noDrift: ({ context }) => !context.found && !context.error,
    hasNoOrphans: ({ context }) => orphans(context).length === 0,
  },
});

const work = stages.createMachine({
  id: 'artifactGenerator',
  context: ({ input }) => input,
  initial: 'starting',
  states: {
    starting: { always: [{ guard: 'isDisabled', target: 'disabled' }, { target: 'building' }] },
    disabled: { type: 'final' },
    building: calling('build', 'observingSources'),
    observingSources: {
      always: [
        { guard: met(say.sourceUnavailable, say.driftUnknown, say.downloadFailed), target: 'Waiting' },
        { guard: met(say.buildFailed), target: 'Generic' },
        { guard: 'noDrift', target: 'unchanged' },
        { target: 'nextArtifact' },
      ],
    },
    nextArtifact: { always: [{ guard: 'allPublished', target: 'pruning' }, { target: 'publishing' }] },
    publishing: {
      invoke: {
        src: 'publish',
        input: ({ context: { object, found } }) => ({ object, built: found?.built[found.published] }),
        onDone: {
          target: 'nextArtifact',
          actions: assign({ found: ({ context: { found } }) => found && { ...found, published: found.published + 1 } }),
        },
        onError: { target: 'Generic', actions: assign({ error: ({ event }) => event.error as ReconcileError }) },
      },
    },
    pruning: {
      always: { guard: 'hasNoOrphans', target: 'generated' },
      invoke: { src: 'remove', input: ({ context }) => orphans(context), onDone: 'generated' },
    },
    generated: { type: 'final', entry: assign(({ context }) => generated(context)) },
    unchanged: { type: 'final', entry: assign({ result: { after: INTERVAL } }) },
    ...errorStates((context, error, retry) =>
      failedAfterRewrite({ ...context, object: observed(context.object) }, error, retry),
    ),
  },
});

const finalize = stages.createMachine({
  context: ({ input }) => input,
  initial: 'removingArtifacts',
  states: {
    removingArtifacts: { invoke: { src: 'remove', input: ({ context }) => orphans(context), onDone: 'removed' } },
    removed: { type: 'final' },
  },
});

const sourceWatch = (kind: Kind): Watch => ({
  kind: fluxGroupKind(kind),
  passes: (before, after, settings) =>
    before && after ? revisionChanged(before, after, settings) : Boolean(artifactOf(before ?? after)),
  references: (generator) =>
    generatorSources(generator).flatMap(([, key]) => (parseKey(key).kind === kind ? [key] : [])),
});

export const artifactGenerators = fluxController<Context>({
  name: 'artifactgenerator',
  kind: fluxGroupKind('ArtifactGenerator'),
  watches: SOURCE_KINDS.map(sourceWatch),
  finalizer: () => 'own-reconcile',
  work,
  finalize,
});
