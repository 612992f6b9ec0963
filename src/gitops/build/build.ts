import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import pLimit from 'p-limit';
import { OverlayError } from '../../../model/flux/common/transformers.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { inNamespace } from '../../../model/flux/kustomize/namespace.js';
import { withTextAnnotations } from '../../../model/flux/kustomize/normalize.js';
import { isApplied, knownFieldsOf, setsNothing } from '../../../model/flux/kustomize/overlay-fields.js';
import { type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import type { SourceLocation } from '../../../model/world/scenario.js';
import { InputError } from '../../scenario/input-error.js';
import { readYaml } from '../../scenario/read-yaml.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { appliedFolderOf } from '../read/fields.js';
import { decodeManifests, isYamlFile, type Located, manifestsOf } from '../read/manifests.js';
import { isInside, joinInside, type Tree, type TreeFile } from '../read/tree.js';
import { kustomizeCommand, runKustomize } from './kustomize-program.js';
import { locate } from './locate.js';
import { asksForKustomize, scanFolder, withSpec } from './overlay.js';
import { OverlayFiles, overlayFileIn, readOverlay, withOriginalPaths } from './overlay-files.js';
import { redact, SecretMask } from './secrets.js';

export interface Built {
  readonly objects: readonly Located[];
  /** Why some of its objects are missing. */
  readonly gaps: readonly string[];
  /** Its kustomization.yaml sets nothing, which some releases refuse. */
  readonly listsNothing?: boolean;
}

/** Builds what Kustomizations point at, as kustomize-controller does up to postBuild. */
export class Builder {
  readonly #secrets = new SecretMask();
  /** By the content that went in, so that what two commits share is built once. */
  readonly #outputs = new Map<string, Promise<KubeObject[]>>();
  readonly #inTurn = pLimit(availableParallelism());
  #command: string[] | undefined;

  /** `signal` ends the builds, and rejects them with its reason. */
  constructor(private readonly signal?: AbortSignal) {}

  /** @throws BuildFailure, Unbuildable, InputError */
  async build(tree: Tree, kustomization: Located): Promise<Built> {
    const inputs = new OverlayFiles(tree);
    const built = await this.#unmasked(tree, kustomization, inputs).catch((error: unknown) => {
      if (!(error instanceof BuildFailure)) throw error;
      const folder = appliedFolderOf(kustomization.manifest) ?? '.';
      const own = tree.filter((path) => isYamlFile(path) && isInside(path, folder));
      error.inputs = digestOf(new Map([...own.files, ...inputs.files]));
      // A patch may have lost its target with the remote base.
      const [gap] = inputs.skipped.values();
      throw gap ? new Unbuildable(gap) : error;
    });
    const objects = built
      .filter(({ manifest }) => isApplied(manifest))
      .map(({ manifest, location }) => ({ manifest: this.#secrets.mask(withTextAnnotations(manifest)), location }));
    return {
      objects,
      gaps: [...inputs.skipped.values()],
      listsNothing: objects.length === 0 && listsNothing(tree, kustomization.manifest),
    };
  }

  async #unmasked(tree: Tree, located: Located, inputs: OverlayFiles): Promise<Located[]> {
    const { manifest: kustomization, location } = located;
    const written = textAt(kustomization, 'spec', 'path') ?? '.';
    const folder = joinInside('.', written);
    if (folder === undefined) throw new InputError(`spec.path "${written}" leaves the repository`, location);
    tree.checkLinks(folder);
    if (!tree.isFolder(folder)) {
      const cause = tree.has(folder) ? 'not a directory' : `no such file or directory${tree.linkHint(folder)}`;
      throw new BuildFailure(`kustomization path not found: stat ${folder}: ${cause}`);
    }
    const overlayPath = overlayFileIn(tree, folder);
    const scanned = overlayPath ? [] : scanFolder(tree, folder);
    const files = scanned.flatMap((path) => tree.files.get(path) ?? []);
    const plain = files.flatMap(decodeManifests);
    if (!overlayPath && files.length === scanned.length && !asksForKustomize(kustomization)) {
      return placed(plain, textAt(kustomization, 'spec', 'targetNamespace'));
    }
    const own = tree.files.get(overlayPath ?? '');
    const resources = scanned.map((path) => `./${posix.relative(folder, path)}`);
    const overlay = withSpec(own ? knownFieldsOf(readOverlay(own)) : { resources }, kustomization, tree, folder);
    const path = overlayPath ?? posix.join(folder, 'kustomization.yaml');
    const at = own ? { file: own.origin, line: 1 } : location;
    // The user's own file is added first, so that a complaint about one of its own paths has its line.
    if (own) inputs.addOverlay(path, readOverlay(own), at);
    inputs.addOverlay(path, JSON.parse(JSON.stringify(overlay)), location);
    return (await this.#kustomize(inputs, folder, at)).map((manifest) => locate(manifest, tree, folder, at));
  }

  #kustomize(inputs: OverlayFiles, folder: string, at: SourceLocation): Promise<KubeObject[]> {
    const key = JSON.stringify([folder, ...inputs.folders, digestOf(inputs.files)]);
    this.#command ??= kustomizeCommand(at.file);
    const output = this.#outputs.get(key) ?? this.#inTurn(stageAndRun, this.#command, inputs, folder, at, this.signal);
    this.#outputs.set(key, output);
    return output;
  }
}

function listsNothing(tree: Tree, kustomization: KubeObject): boolean {
  const folder = appliedFolderOf(kustomization) ?? '.';
  const own = tree.files.get(overlayFileIn(tree, folder) ?? '');
  return own !== undefined && setsNothing(withSpec(knownFieldsOf(readOverlay(own)), kustomization, tree, folder));
}

function digestOf(files: ReadonlyMap<string, TreeFile>): string {
  const hash = createHash('sha256');
  for (const path of [...files.keys()].sort()) hash.update(`\0${path}\0`).update(files.get(path)?.read() ?? '');
  return hash.digest('hex');
}

/** kustomize runs on a copy, because Flux rewrites kustomization.yaml and the working tree must stay as it is. */
async function stageAndRun(
  command: string[],
  inputs: OverlayFiles,
  folder: string,
  at: SourceLocation,
  signal?: AbortSignal,
): Promise<KubeObject[]> {
  signal?.throwIfAborted();
  const stage = realpathSync(mkdtempSync(join(tmpdir(), 'stuckcheck-')));
  try {
    for (const path of inputs.folders) mkdirSync(join(stage, path), { recursive: true });
    for (const [path, file] of inputs.files) {
      mkdirSync(dirname(join(stage, path)), { recursive: true });
      writeFileSync(join(stage, path), file.read());
    }
    const output = await runKustomize(command, join(stage, folder), signal);
    return readYaml(output, at.file).map(({ value }) => value as KubeObject);
  } catch (error) {
    if (!(error instanceof BuildFailure)) throw error;
    const complaint = withOriginalPaths(error.message.replaceAll(`${stage}/`, '').replaceAll(stage, '.'));
    throw new BuildFailure(`kustomize build failed: ${redact(complaint, [...inputs.files.values()])}`);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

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
