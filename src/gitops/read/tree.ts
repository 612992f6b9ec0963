import { posix } from 'node:path';
import { InputError } from '../../scenario/input-error.js';
import { Unbuildable } from './build-errors.js';

export interface TreeFile {
  /** Where the file is written, as reports name it. */
  readonly origin: string;
  read(): Buffer;
}

/** Flux leaves symbolic links out of its artifacts. They are kept here only to be complained about. */
export interface TreeLink {
  readonly origin: string;
  readonly fault?: string;
}

/** The folders that are there even if they hold no file. */
interface Outline {
  readonly folders: readonly string[];
  readonly submodules: readonly string[];
}

/** The files of one commit or artifact, by their path from its root, which is `.`. */
export class Tree {
  readonly #folders = new Map<string, Set<string>>([['.', new Set()]]);

  constructor(
    readonly files: ReadonlyMap<string, TreeFile>,
    readonly links: ReadonlyMap<string, TreeLink> = new Map(),
    readonly outline: Outline = { folders: [], submodules: [] },
  ) {
    for (const path of files.keys()) this.#index(path);
    for (const path of [...outline.folders, ...outline.submodules]) {
      if (!this.isFolder(path)) this.#folders.set(path, new Set());
      this.#index(path);
    }
  }

  #index(file: string): void {
    for (let path = file; path !== '.'; path = posix.dirname(path)) {
      const children = this.#folders.get(posix.dirname(path));
      if (children) return void children.add(path);
      this.#folders.set(posix.dirname(path), new Set([path]));
    }
  }

  isFolder(path: string): boolean {
    return this.#folders.has(path);
  }

  has(path: string): boolean {
    return this.files.has(path) || this.isFolder(path);
  }

  /** The paths directly inside a folder, sorted. */
  list(folder: string): string[] {
    return [...(this.#folders.get(folder) ?? [])].sort();
  }

  /** The file itself, or every file below the folder. */
  filesUnder(path: string): string[] {
    return this.files.has(path) ? [path] : this.list(path).flatMap((child) => this.filesUnder(child));
  }

  /** `keepsFolder` says which folders stay although they lose all their files. */
  filter(keep: (path: string) => boolean, keepsFolder = (_path: string) => false): Tree {
    const kept = <T>(entries: ReadonlyMap<string, T>): Map<string, T> =>
      new Map([...entries].filter(([path]) => keep(path)));
    const folders = [...this.#folders.keys()].filter(keepsFolder);
    const submodules = this.outline.submodules.filter((path) => keep(`${path}/`));
    return new Tree(kept(this.files), kept(this.links), { folders, submodules });
  }

  /** Refuses a link on the way to `path`, or below it, that loops or leaves the repository. */
  checkLinks(path: string): void {
    for (const [at, { origin, fault }] of this.links) {
      if (fault && (isInside(at, path) || isInside(path, at))) throw new InputError(fault, { file: origin });
    }
  }

  /** @throws Unbuildable if `path` is in a submodule whose files Flux has, and this clone lacks */
  requireCheckedOut(path: string): void {
    const absent = this.outline.submodules.find((at) => isInside(path, at) && this.list(at).length === 0);
    if (absent) throw new Unbuildable(`the submodule ${absent} is not checked out (git submodule update --init)`);
  }

  /** What to add to "not found" when a link is the reason. */
  linkHint(path: string): string {
    const link = [...this.links.keys()].find((at) => isInside(path, at));
    return link ? ` (${link} is a symbolic link, which Flux leaves out of its artifacts)` : '';
  }
}

export function isInside(path: string, folder: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** The path from the root, or undefined if it climbs out. */
export function joinInside(folder: string, relative: string): string | undefined {
  const path = posix.join(folder, relative).replace(/(.)\/$/, '$1');
  return path === '..' || path.startsWith('../') ? undefined : path;
}

export function textFile(origin: string, text: string): TreeFile {
  return { origin, read: () => Buffer.from(text) };
}
