import { createdBy, fluxKindOf } from '../../model/flux/kinds.js';
import { type GroupKind, groupKindOf, type KubeObject, keyOf, type ObjectKey } from '../../model/kubernetes/object.js';
import { withFields, withPath } from '../../model/kubernetes/plain-data.js';
import { type Prebuilt, prebuiltFile } from '../../model/remotes/prebuilt.js';
import type { Manifests } from '../../model/world/action.js';
import type { Kinds } from '../scenario/kinds.js';
import { withGuesses } from './assume/guesses.js';
import type { Survey } from './assume/survey.js';
import { isModelledElsewhere } from './build/installation.js';
import { isGenerator } from './build/sources.js';
import type { Applied, KustomizationBuild, Walk } from './build/walk.js';
import { imageMarkersOf, missingUpdatePaths } from './image-markers.js';
import { BuildFailure } from './read/build-errors.js';
import { manifestsOf } from './read/manifests.js';
import { slim } from './slim.js';

/** Every kind of these groups is modelled, so an unknown one is misspelt, and must not be assumed to have a CRD. */
const MODELLED_GROUP = /^(source|kustomize|helm)\.toolkit\.fluxcd\.io\//;

export interface Shaping {
  /** The kinds that have instances. */
  readonly used: ReadonlySet<GroupKind>;
  readonly kinds: Kinds;
  readonly leftOut: ReadonlySet<ObjectKey>;
}

/**
 * One commit as the model sees it. Objects of the `other` commit are built against it too, since a spec and the
 * revision that it reads do not change in the same instant.
 */
export async function filesOf(
  { walk, charts }: Survey,
  other: Survey | undefined,
  shaping: Shaping,
): Promise<Record<string, Manifests>> {
  const inventory = new Map([...(other?.walk.inventory ?? []), ...walk.inventory]);
  const crossed = await walk.buildAll(other?.walk.builds.map(({ kustomization }) => kustomization) ?? [], inventory);
  const generated = (generator: Applied): readonly [string, Manifests] => {
    const asWritten = new Map(inventory).set(keyOf(generator.manifest), generator);
    const deliveries = createdBy(generator.manifest).map((key) => walk.sources.deliveryOf(key, asWritten));
    const failure = deliveries.find((delivery) => delivery instanceof BuildFailure);
    return prebuiltFile(generator.manifest, failure ? { error: failure.message } : { manifests: [] });
  };
  const applied = [...walk.objects, ...(other?.objects ?? [])];
  const generators = applied.filter(({ manifest }) => isGenerator(manifest));
  const built = (build: KustomizationBuild) =>
    prebuiltFile(build.kustomization.manifest, prebuilt(build, walk, shaping));
  const entries = [...walk.builds.map(built), ...crossed.map(built), ...generators.map(generated)];
  const files: Record<string, Manifests> = {};
  for (const [path, content] of entries) files[path] ??= content;
  const ofCharts = charts.files((object) => shaped(object, shaping));
  const { tree } = walk.bootstrap;
  const manifests = applied.map(({ manifest }) => manifest);
  return { ...files, ...ofCharts, ...imageMarkersOf(tree, shaping.used), ...missingUpdatePaths(tree, manifests) };
}

const EMPTY_OVERLAY = {
  apiVersion: 'kustomize.config.k8s.io/v1beta1',
  kind: 'Kustomization',
  metadata: { name: 'kustomization' },
};

function prebuilt({ kustomization, outcome }: KustomizationBuild, walk: Walk, shaping: Shaping): Prebuilt {
  const { isSynthetic, root } = walk.bootstrap;
  const variables = walk.variablesFor(kustomization.manifest);
  if (outcome.type === 'failed') return { error: outcome.failure.message };
  if (outcome.type === 'built' && outcome.listsNothing) return { manifests: [EMPTY_OVERLAY] };
  const objects = outcome.type === 'built' ? outcome.objects : [];
  const misspelt = objects.find(({ manifest }) => MODELLED_GROUP.test(manifest.apiVersion) && !fluxKindOf(manifest));
  if (misspelt) {
    const { manifest, location } = misspelt;
    return {
      error: `${location.file}:${location.line}: no matches for kind "${manifest.kind}" in version "${manifest.apiVersion}"`,
    };
  }
  // A stand-in for the bootstrap's Kustomization can't know whether the real one decrypts.
  const decrypts = isSynthetic && keyOf(kustomization.manifest) === keyOf(root.manifest);
  return {
    manifests: manifestsOf(objects)
      .filter((manifest) => !isModelledElsewhere(manifest) && !shaping.leftOut.has(keyOf(manifest)))
      .map((manifest) => withGuesses(walk.sources.unpinned(manifest, walk.inventory), variables))
      .map((manifest) => shaped(decrypts ? withFields(manifest, { sops: undefined }) : manifest, shaping)),
  };
}

function shaped(manifest: KubeObject, { used, kinds }: Shaping): KubeObject {
  // kustomize gives a namespace to every kind that it does not know, and the server ignores it.
  const isGlobal = !kinds.isNamespaced(groupKindOf(manifest));
  return slim(isGlobal ? withPath(manifest, ['metadata', 'namespace'], undefined) : manifest, used);
}
