import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { OverlayError } from '../../../model/flux/common/transformers.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { say } from '../../../model/flux/kustomize/messages.js';
import { inNamespace } from '../../../model/flux/kustomize/namespace.js';
import { withTextAnnotations } from '../../../model/flux/kustomize/normalize.js';
import { isApplied, setsNothing } from '../../../model/flux/kustomize/overlay-fields.js';
import { asManifest } from '../../../model/flux/kustomize/substitute.js';
import { type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import type { SourceLocation } from '../../../model/world/scenario.js';
import { memoize } from '../../engine/collections.js';
import { isGrafted, parseRemoteBase } from '../fetch/remote-bases.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { appliedFolderOf } from '../read/fields.js';
import { configurationIn, decodeManifests, faultIn, isYamlFile, type Located, manifestsOf } from '../read/manifests.js';
import { isInside, type Tree, type TreeFile } from '../read/tree.js';
import { hasKustomize } from './kustomize-program.js';
import { KustomizeRuns } from './kustomize-runs.js';
import { lenientOverlay } from './lenient.js';
import { locate } from './locate.js';
import { isNewerComplaint } from './newer-kustomize.js';
import { asksForKustomize, scanFolder, withSpec } from './overlay.js';
import { OVERLAY_NAMES, OverlayFiles, overlayFileIn, withoutCredentials } from './overlay-files.js';
import { redact, SecretMask } from './secrets.js';

export interface Built {
  readonly objects: readonly Located[];
  /** Why some of its objects, or parts of them, are missing. */
  readonly gaps: readonly string[];
  /** None of the gaps is an object, only the content of a generated one. */
  readonly hasAllObjects?: boolean;
  /** The files that the build read, as reports name them. */
  readonly files: readonly string[];
  /** One of its bases that is in another Git repository, whether or not that was at hand. */
  readonly remoteBase?: string;
  /** Its kustomization.yaml sets nothing, which some releases refuse. */
  readonly listsNothing?: boolean;
}

/** kustomize could not read a file, or could not make JSON of it. */
const READING_COMPLAINT = /yaml: |json: unsupported|missing (Resource metadata|metadata\.name|kind)/;

/** No remote base could make up for these. */
const OWN_FAULT =
  /no such file or directory|failed to decode Kubernetes YAML|already registered id|produces ID conflict|invalid Kustomization/;

/** What a walk asks of a builder. */
export type Building = Pick<Builder, 'build' | 'masked'>;

/** Builds what Kustomizations point at, as kustomize-controller does up to postBuild. */
export class Builder {
  readonly #secrets = new SecretMask();
  /** By the content that went in, so that what two commits share is built once. */
  readonly #outputs = new Map<string, Promise<Located[]>>();
  readonly #runs: KustomizeRuns;
  readonly #hasKustomize = hasKustomize();

  /** `signal` ends the builds, and rejects them with its reason. */
  constructor(signal?: AbortSignal) {
    this.#runs = new KustomizeRuns(signal);
  }

  /** `flux` is the cluster's release. @throws BuildFailure, Unbuildable, InputError */
  async build(tree: Tree, kustomization: Located, flux: string): Promise<Built> {
    const inputs = new OverlayFiles(tree, flux);
    const files = (): string[] => [...new Set([...inputs.read].map(({ origin }) => origin))];
    const objects = await this.#objects(tree, kustomization, inputs).catch((error: unknown) => {
      if (error instanceof Unbuildable) error.files = files();
      if (!(error instanceof BuildFailure)) throw error;
      const folder = appliedFolderOf(kustomization.manifest);
      const own = tree.filter((path) => isYamlFile(path) && isInside(path, folder));
      error.inputs = digestOf(new Map([...own.files, ...inputs.files]));
      // A patch may have lost its target with the remote base.
      const [gap] = OWN_FAULT.test(error.message) ? [] : inputs.skipped.values();
      const newer = `the kustomize on PATH refuses what that of Flux ${flux} may accept (${error.message})`;
      const doubt = gap ?? (isNewerComplaint(flux, error.message) ? newer : undefined);
      throw Object.assign(doubt ? new Unbuildable(doubt) : error, { files: files() });
    });
    return {
      objects,
      gaps: [...inputs.skipped.values(), ...inputs.emptied.values()],
      hasAllObjects: inputs.skipped.size === 0,
      files: files(),
      remoteBase: remoteBaseIn(inputs),
      listsNothing: objects.length === 0 && listsNothing(tree, kustomization.manifest),
    };
  }

  async #objects(tree: Tree, located: Located, inputs: OverlayFiles): Promise<Located[]> {
    const { manifest: kustomization, location } = located;
    const folder = folderOf(tree, located);
    const overlayPath = overlayFileIn(tree, folder);
    const own = tree.files.get(overlayPath ?? '');
    const scanned = own ? [] : scanFolder(tree, folder);
    const files = scanned.flatMap((path) => tree.files.get(path) ?? []);
    for (const file of own ? [own] : files) inputs.read.add(file);
    const isPlain = !own && files.length === scanned.length && !asksForKustomize(kustomization);
    if (isPlain && (!this.#hasKustomize || files.length === 0)) {
      return this.#applied(placed(files.flatMap(decodeManifests), textAt(kustomization, 'spec', 'targetNamespace')));
    }
    const resources = scanned.map((path) => `./${posix.relative(folder, path)}`);
    const overlay = withSpec(own ? lenientOverlay(configurationIn(own)) : { resources }, kustomization, tree, folder);
    const path = overlayPath ?? posix.join(folder, 'kustomization.yaml');
    const at = own ? { file: own.origin, line: 1 } : location;
    // The user's own file is added first, so that a complaint about one of its own paths has its line.
    if (own) inputs.addOverlay(path, configurationIn(own), at);
    inputs.addOverlay(path, JSON.parse(JSON.stringify(overlay)), own ? at : location);
    const others = OVERLAY_NAMES.map((name) => posix.join(folder, name)).filter((one) => one !== path);
    // kustomize refuses a folder with two overlays.
    for (const other of others) if (tree.files.has(other)) inputs.addOverlay(other, {}, at);
    const key = JSON.stringify([folder, at, ...inputs.folders, digestOf(inputs.files)]);
    const output = this.#outputs.get(key) ?? this.#kustomize(tree, inputs, folder, at);
    this.#outputs.set(key, output);
    return output;
  }

  async #kustomize(tree: Tree, inputs: OverlayFiles, folder: string, at: SourceLocation): Promise<Located[]> {
    for (const file of inputs.resources) refuseHuge(file);
    const built = await this.#runs.build({ inputs, folder, origin: at.file }).catch((error: unknown) => {
      throw error instanceof BuildFailure ? explained(error.message, inputs) : error;
    });
    // The controller refuses an object without an API version, and drops one whose name is a number.
    if (built.some(({ apiVersion }) => !apiVersion)) throw explained('missing kind or apiVersion', inputs);
    const manifests = built.flatMap((manifest) => asManifest(manifest) ?? []);
    return this.#applied(manifests.map((manifest) => locate(manifest, tree, folder, at)));
  }

  /** The objects with stand-ins for their secrets. */
  masked(objects: readonly Located[]): Located[] {
    return objects.map((one) => ({ ...one, manifest: this.#secrets.mask(one.manifest) }));
  }

  #applied(built: readonly Located[]): Located[] {
    const applied = built.filter(({ manifest }) => isApplied(manifest));
    return this.masked(applied.map((one) => ({ ...one, manifest: withTextAnnotations(one.manifest) })));
  }
}

function folderOf(tree: Tree, { manifest }: Located): string {
  const folder = appliedFolderOf(manifest);
  tree.checkLinks(folder);
  tree.requireCheckedOut(folder);
  if (tree.isFolder(folder)) return folder;
  throw new BuildFailure(
    tree.has(folder) ? say.pathIsFile({ folder }) : say.pathNotFound({ folder }) + tree.linkHint(folder),
  );
}

function remoteBaseIn({ skipped, files }: OverlayFiles): string | undefined {
  const written = [...skipped.keys()].find((url) => parseRemoteBase(url).url !== undefined);
  if (written) return withoutCredentials(written);
  return [...files].find(([path]) => isGrafted(path) && OVERLAY_NAMES.includes(posix.basename(path)))?.[1].origin;
}

/** kustomize has no limit of its own on what aliases expand to. */
function refuseHuge(file: TreeFile): void {
  const fault = faultIn(file);
  if (fault?.message.includes('the limit of')) throw fault;
}

/** If kustomize could not read a file, the reader's complaint is better: it has the line, and quotes no value. */
function explained(complaint: string, inputs: OverlayFiles): BuildFailure {
  const resources = [...inputs.resources];
  const named = resources.filter(({ origin }) => complaint.includes(`${posix.basename(origin)}'`));
  const suspects = READING_COMPLAINT.test(complaint) ? (named.length > 0 ? named : resources) : [];
  const fault = suspects.map(faultIn).find(Boolean);
  return fault ?? new BuildFailure(`kustomize build failed: ${redact(complaint, [...inputs.files.values()])}`);
}

function listsNothing(tree: Tree, kustomization: KubeObject): boolean {
  const folder = appliedFolderOf(kustomization);
  const own = tree.files.get(overlayFileIn(tree, folder) ?? '');
  return own !== undefined && setsNothing(withSpec(lenientOverlay(configurationIn(own)), kustomization, tree, folder));
}

const contentDigest = memoize((file: TreeFile) => createHash('sha256').update(file.read()).digest('hex'));

function digestOf(files: ReadonlyMap<string, TreeFile>): string {
  const entries = [...files].map(([path, file]) => `${path}\0${file.origin}\0${contentDigest(file)}`);
  return createHash('sha256').update(entries.sort().join('\0')).digest('hex');
}

/** What kustomize would make of a folder of plain YAML, for a machine that lacks it. */
function placed(plain: readonly Located[], namespace: string | undefined): Located[] {
  const seen = new Set<string>();
  for (const { manifest, location } of plain) {
    const id = `${manifest.apiVersion} ${keyOf(manifest)}`;
    const cause = `may not add resource with an already registered id: ${keyOf(manifest)}`;
    if (seen.has(id)) throw new BuildFailure(`kustomize build failed: ${location.file}: ${cause}`);
    seen.add(id);
  }
  if (!namespace) return [...plain];
  try {
    const moved = inNamespace(manifestsOf(plain), namespace);
    return plain.map((located, index) => ({ ...located, manifest: moved[index] ?? located.manifest }));
  } catch (error) {
    throw error instanceof OverlayError ? new BuildFailure(`kustomize build failed: ${error.message}`) : error;
  }
}
