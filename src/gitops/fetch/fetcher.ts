import pLimit from 'p-limit';
import { inTemporaryFolder } from '../build/run-program.js';
import type { Tree } from '../read/tree.js';
import { BadArchive, unpack } from './archive.js';
import { throughCache } from './cache.js';
import { type Download, FetchFailure } from './download.js';

const AT_ONCE = 4;

/** What `--fetch` switches on. Nothing else uses the network or the cache. */
export class Fetcher {
  readonly #started = new Map<string, Promise<Tree | FetchFailure>>();
  readonly #inTurn = pLimit(AT_ONCE);

  constructor(private readonly signal?: AbortSignal) {}

  fetch(download: Download): Promise<Tree | FetchFailure> {
    const result = this.#started.get(download.name) ?? this.#inTurn(() => this.#fetch(download));
    this.#started.set(download.name, result);
    return result;
  }

  async #fetch({ name, isPinned, run }: Download): Promise<Tree | FetchFailure> {
    const originOf = (path: string): string => `${name}/${path}`;
    let tree: Tree | undefined;
    const download = async (): Promise<Buffer> => {
      const archive = await inTemporaryFolder((folder) => run(folder, this.signal));
      // What can't be unpacked must not get into the cache.
      tree = unpack(archive, originOf);
      return archive;
    };
    try {
      const archive = await (isPinned ? throughCache(name, download) : download());
      return tree ?? unpack(archive, originOf);
    } catch (error) {
      if (!(error instanceof FetchFailure || error instanceof BadArchive)) throw error;
      return new FetchFailure(`${name} could not be fetched: ${error.message}`);
    }
  }
}
