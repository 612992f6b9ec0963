import { posix } from 'node:path';
import { stringify } from 'yaml';
import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxApiVersion, fluxKindOf } from '../../../model/flux/kinds.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { valueAt } from '../../engine/json.js';
import { appliedFolderOf, isFlux, listAt, sourceOf } from '../read/fields.js';
import { isYamlFile, type Located, objectsIn } from '../read/manifests.js';
import { isInside, Tree, textFile } from '../read/tree.js';
import { standInComponents } from './installation.js';

const NAME = 'flux-system';
const CLUSTER_OF_FILE = /^(.*)\/flux-system\/gotk-sync\.yaml$|^((?:.*?\/)?clusters\/[^/]+)\//;
const STAND_IN_HOST = 'example.invalid';
const STAND_IN_URL = `${STAND_IN_HOST}/working-tree`;

/** The source and the root Kustomization that `flux bootstrap` applies. */
export interface Bootstrap {
  /** With stand-ins for the generated files that were left empty. */
  readonly tree: Tree;
  readonly source: Located;
  readonly root: Located;
  /** The repository does not say how Flux is bootstrapped. */
  readonly isSynthetic: boolean;
  /** Flux Operator applies the two, for a FluxInstance. */
  readonly isByOperator?: boolean;
  /** The top of gotk-components.yaml. */
  readonly header: string;
}

export function bootstrapOf(commit: Tree, folder: string, origin: string): Bootstrap {
  const files = new Map(commit.files);
  const paths = commit.filesUnder(folder).filter(isYamlFile);
  const named = (name: string): string[] => paths.filter((path) => posix.basename(path) === name);
  const [components] = named('gotk-components.yaml');
  const objects = paths
    .filter((path) => path !== components)
    .flatMap((path) => files.get(path) ?? [])
    .flatMap(objectsIn);
  const kustomizations = objects.filter(({ manifest }) => isFlux(manifest, 'Kustomization'));
  const written = findRoot(kustomizations, folder);
  const location = { file: files.get(named('gotk-sync.yaml')[0] ?? '')?.origin ?? origin, line: 1 };
  const root = inFluxNamespace(written ?? { manifest: standInRoot(kustomizations, folder), location });
  const key = sourceOf(root.manifest);
  const writtenSource = objects.map(inFluxNamespace).find(({ manifest }) => keyOf(manifest) === key);
  const source = writtenSource ?? { manifest: standInSource(key, commit), location };
  const fill = (path: string | undefined, manifests: readonly KubeObject[]): void => {
    const file = files.get(path ?? '');
    if (!path || !file || /^\s*[^#\s-]/m.test(file.read().toString())) return;
    const documents = manifests.map((manifest) => stringify(manifest, { aliasDuplicateObjects: false }));
    files.set(path, textFile(file.origin, documents.join('---\n')));
  };
  fill(components, standInComponents());
  fill(named('gotk-sync.yaml')[0], [...(writtenSource ? [] : [source.manifest]), ...(written ? [] : [root.manifest])]);
  const componentsFile = commit.files.get(components ?? '');
  const header = componentsFile?.read().toString('utf8', 0, 1000) ?? '';
  return { tree: new Tree(files, commit.links, commit.outline), source, root, isSynthetic: !written, header };
}

/** The bootstrap with the root and source that are among what the cluster's folder builds, or that fit it. */
export function withBuiltRoot(bootstrap: Bootstrap, built: readonly Located[]): Bootstrap {
  const folder = appliedFolderOf(bootstrap.root.manifest);
  // An empty gotk-sync.yaml was filled with the stand-ins, which are no find.
  const isFilled = built.some(({ manifest }) =>
    JSON.stringify(manifest.spec?.url ?? manifest.spec?.endpoint ?? '').includes(STAND_IN_HOST),
  );
  const kustomizations = built.filter(({ manifest }) => !isFilled && isFlux(manifest, 'Kustomization'));
  const found = findRoot(
    kustomizations.filter(({ manifest }) => appliedFolderOf(manifest) === folder),
    folder,
  );
  if (kustomizations.length === 0) return bootstrap;
  // Even without the root, the base tells which kind of source the others read.
  const root = inFluxNamespace(found ?? { ...bootstrap.root, manifest: standInRoot(kustomizations, folder) });
  const key = sourceOf(root.manifest);
  const source = built.map(inFluxNamespace).find(({ manifest }) => keyOf(manifest) === key);
  const otherwise = { manifest: standInSource(key, bootstrap.tree), location: root.location };
  return { ...bootstrap, root, source: source ?? otherwise, isSynthetic: !found };
}

/** The clusters in a folder that is no cluster itself, such as the top of the repository. */
export function clustersBelow(tree: Tree, folder: string): string[] {
  const hasFluxObjects = (path: string): boolean => {
    const file = tree.files.get(path);
    return file !== undefined && isYamlFile(path) && objectsIn(file).some(({ manifest }) => fluxKindOf(manifest));
  };
  if (tree.isFolder(posix.join(folder, NAME)) || tree.list(folder).some(hasFluxObjects)) return [];
  const inner = tree.filesUnder(folder).flatMap((path) => CLUSTER_OF_FILE.exec(path)?.slice(1).find(Boolean) ?? []);
  return [...new Set(inner)].filter((cluster) => cluster !== folder && isInside(cluster, folder));
}

/** The one in gotk-sync.yaml, or else one that applies the folder that it lies in and could be the first to run. */
function findRoot(kustomizations: readonly Located[], folder: string): Located | undefined {
  const sourceName = ({ manifest }: Located): string | undefined => textAt(manifest, 'spec', 'sourceRef', 'name');
  const appliesFolder = ({ manifest }: Located): boolean => appliedFolderOf(manifest) === folder;
  const generated = kustomizations.filter(
    (one) => sourceName(one) && posix.basename(one.location.file) === 'gotk-sync.yaml',
  );
  const usesUsualSource = kustomizations.some((one) => sourceName(one) === NAME);
  const couldBeFirst = (one: Located): boolean =>
    (usesUsualSource ? sourceName(one) === NAME : sourceName(one) !== undefined && folder !== '.') &&
    listAt(one.manifest, 'spec', 'dependsOn').length === 0 &&
    !one.manifest.spec?.kubeConfig;
  return generated.find(appliesFolder) ?? kustomizations.filter(couldBeFirst).find(appliesFolder) ?? generated[0];
}

/** An overlay usually sets the namespace of what is written without one. */
function inFluxNamespace({ manifest, location }: Located): Located {
  return { manifest: { ...manifest, metadata: { namespace: NAME, ...manifest.metadata } }, location };
}

// Source: flux2 v2.9.4 pkg/manifestgen/sync/sync.go.
function standInRoot(kustomizations: readonly Located[], folder: string): KubeObject {
  const references = kustomizations.map(({ manifest }) => valueAt(manifest.spec, 'sourceRef'));
  const kinds = references.filter((one) => textAt(one, 'name') === NAME).map((one) => textAt(one, 'kind'));
  const kind = ['GitRepository', 'OCIRepository', 'Bucket'].find((one) => kinds.includes(one)) ?? 'GitRepository';
  const isTaken = kustomizations.some(
    ({ manifest }) => manifest.metadata.name === NAME && textAt(manifest, 'spec', 'sourceRef', 'name'),
  );
  return {
    apiVersion: fluxApiVersion('Kustomization'),
    kind: 'Kustomization',
    metadata: { name: isTaken ? 'flux-bootstrap' : NAME, namespace: NAME },
    spec: { interval: '10m0s', path: `./${folder}`, prune: true, sourceRef: { kind, name: NAME } },
  };
}

function standInSource(key: ObjectKey, { outline }: Tree): KubeObject {
  const { kind, namespace, name } = parseKey(key);
  const submodules = outline.submodules.length > 0 && { recurseSubmodules: true };
  const address = {
    OCIRepository: { url: `oci://${STAND_IN_URL}` },
    Bucket: { endpoint: STAND_IN_HOST, bucketName: 'working-tree' },
  }[kind] ?? { url: `https://${STAND_IN_URL}`, ref: { branch: 'main' }, ...submodules };
  const spec = { interval: '1m0s', ...address };
  return { apiVersion: fluxApiVersion('GitRepository'), kind, metadata: { name, namespace }, spec };
}
