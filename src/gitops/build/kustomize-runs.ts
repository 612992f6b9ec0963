import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { withPath } from '../../../model/kubernetes/plain-data.js';
import { readYaml } from '../../scenario/read-yaml.js';
import { BuildFailure } from '../read/build-errors.js';
import { objectsIn } from '../read/manifests.js';
import { type TreeFile, textFile } from '../read/tree.js';
import { kustomizeCommand, runKustomize } from './kustomize-program.js';
import { type OverlayFiles, withOriginalPaths } from './overlay-files.js';
import { inTemporaryFolder } from './run-program.js';

/** kustomize compares each object with each other, so a larger run would cost more than the start that it saves. */
const MOST_OBJECTS_A_RUN = 100;
const ORIGIN = 'config.kubernetes.io/origin';
/** With these an object can change the names in others, or hide where it is from. */
const KUSTOMIZE_MARK =
  /^(internal\.config\.kubernetes\.io|kustomize\.config\.k8s\.io)\/|^config\.kubernetes\.io\/origin$/;

interface Stage {
  readonly files: Iterable<readonly [string, TreeFile]>;
  readonly folders: Iterable<string>;
}

interface Request {
  readonly inputs: OverlayFiles;
  readonly folder: string;
  /** The file to name if kustomize is missing. */
  readonly origin: string;
}

/** Overlays that share one run. No two hold the same object, which kustomize would refuse. */
class Batch {
  readonly requests: Request[] = [];
  readonly keys = new Set<string>();
  /** Undefined if they can't be built together. */
  readonly outputs: Promise<KubeObject[][] | undefined>;

  constructor(run: (batch: Batch) => Promise<KubeObject[][] | undefined>) {
    this.outputs = setImmediate().then(() => run(this));
  }
}

/**
 * Runs kustomize. Overlays that only list resources can't affect each other, so those that are asked for at the same
 * time are built in one run, as the bases of one overlay.
 */
export class KustomizeRuns {
  readonly #inTurn = pLimit(availableParallelism());
  readonly #open = new Set<Batch>();
  #command: string[] | undefined;

  /** `signal` ends the runs, and rejects them with its reason. */
  constructor(private readonly signal?: AbortSignal) {}

  /** @throws BuildFailure with kustomize's own words, which may quote a secret; Unbuildable; InputError */
  async build(request: Request): Promise<KubeObject[]> {
    const { inputs, folder, origin } = request;
    this.#command ??= kustomizeCommand(origin);
    const shared = inputs.onlyLists ? await this.#shared(request) : undefined;
    return shared ?? this.#inTurn(() => this.#run(inputs, folder, origin));
  }

  async #shared(request: Request): Promise<KubeObject[] | undefined> {
    const manifests = [...request.inputs.resources].flatMap(objectsIn).map(({ manifest }) => manifest);
    const annotations = manifests.flatMap(({ metadata }) => Object.keys(metadata.annotations ?? {}));
    if (annotations.some((name) => KUSTOMIZE_MARK.test(name))) return undefined;
    const keys = manifests.map(keyOf);
    const fits = (batch: Batch): boolean =>
      batch.keys.size + keys.length <= MOST_OBJECTS_A_RUN && !keys.some((key) => batch.keys.has(key));
    const batch = [...this.#open].find(fits) ?? new Batch((full) => this.#together(full));
    this.#open.add(batch);
    for (const key of keys) batch.keys.add(key);
    const index = batch.requests.push(request) - 1;
    return (await batch.outputs)?.[index];
  }

  async #together(batch: Batch): Promise<KubeObject[][] | undefined> {
    this.#open.delete(batch);
    const { requests } = batch;
    if (requests.length === 1) return undefined;
    const resources = requests.map(({ folder }, index) => posix.join(String(index), folder));
    const overlay = textFile('', JSON.stringify({ resources, buildMetadata: ['originAnnotations'] }));
    const files = requests.flatMap(({ inputs }, index) =>
      [...inputs.files].map(([path, file]) => [`${index}/${path}`, file] as const),
    );
    const folders = requests.flatMap(({ inputs }, index) => [...inputs.folders].map((path) => `${index}/${path}`));
    const stage = { files: [...files, ['kustomization.yaml', overlay] as const], folders };
    // Each is then built alone, and gets its own complaint.
    const built = await this.#inTurn(() => this.#run(stage, '.', '')).catch(() => undefined);
    return built && byOverlay(built, resources);
  }

  /** kustomize runs on a copy, because Flux rewrites kustomization.yaml and the working tree must stay as it is. */
  async #run({ files, folders }: Stage, folder: string, origin: string): Promise<KubeObject[]> {
    this.signal?.throwIfAborted();
    return inTemporaryFolder(async (stage) => {
      for (const path of folders) mkdirSync(join(stage, path), { recursive: true });
      for (const [path, file] of files) {
        mkdirSync(dirname(join(stage, path)), { recursive: true });
        writeFileSync(join(stage, path), file.read());
      }
      const output = await runKustomize(this.#command ?? [], join(stage, folder), this.signal).catch(
        (error: unknown) => {
          if (!(error instanceof BuildFailure)) throw error;
          throw new BuildFailure(withOriginalPaths(error.message.replaceAll(`${stage}/`, '').replaceAll(stage, '.')));
        },
      );
      return readYaml(output, origin).map(({ value }) => value as KubeObject);
    });
  }
}

/** Gives each object back to its overlay, with the origin that a run of its own would have noted. */
function byOverlay(built: readonly KubeObject[], folders: readonly string[]): KubeObject[][] | undefined {
  const outputs = folders.map((): KubeObject[] => []);
  for (const manifest of built) {
    const [, path, index] = /^path: ((\d+)\/.*)\n$/.exec(manifest.metadata.annotations?.[ORIGIN] ?? '') ?? [];
    const folder = folders[Number(index)];
    if (!path || !folder) return undefined;
    const note = `path: ${JSON.stringify(posix.relative(folder, path))}\n`;
    outputs[Number(index)]?.push(withPath(manifest, ['metadata', 'annotations', ORIGIN], note));
  }
  return outputs;
}
