import { posix } from 'node:path';
import { maxSatisfying } from 'semver';
import type { Action, Manifests } from '../../../model/world/action.js';
import type { RemoteSpec } from '../../../model/world/scenario.js';
import { chartFile, chartTree, type Tree, textOf } from './archives.js';

export type Files = Readonly<Record<string, Manifests>>;
export type Commit = { readonly number: number; readonly files: Files; readonly tree: Tree };

export type Edition = { readonly at: number; readonly tree: Tree; readonly charts: Contents['charts'] };

/** What the scenario's objects ask for. A remote that does not list its branches or tags has these. */
export interface Asked {
  readonly branches: readonly string[];
  readonly tags: readonly string[];
  readonly commits: readonly string[];
  readonly layer?: string;
  readonly chartFolders: readonly string[];
}

export const cleanPath = (path: string): string => posix.join('/', path, '/').slice(1, -1);
export const isUnder = (folder: string, path: string): boolean => folder === '' || path.startsWith(`${folder}/`);

/** What one remote holds, whichever protocol reads it. */
export class Contents {
  readonly commits: Commit[] = [];
  readonly tags = new Map<string, Commit | undefined>();
  readonly branches: string[];
  charts: NonNullable<RemoteSpec['charts']>;
  /** What it held after each change. */
  readonly editions: Edition[] = [];

  constructor(
    readonly spec: RemoteSpec,
    readonly asked: Asked,
    private readonly laterTags: readonly string[],
  ) {
    this.charts = spec.charts ?? {};
    const listed = (kind: string): string[] =>
      (spec.refs ?? [])
        .map((ref) => ref.replace(`refs/${kind}/`, ''))
        .filter((ref) => !/^refs\/|^[0-9a-f]{40}$/.test(ref));
    this.branches = spec.refs ? listed('heads') : ['master', 'main', ...asked.branches];
    if (spec.files || spec.charts || spec.refs) this.commit(spec.files ?? {});
    for (const tag of [...listed('tags'), ...(spec.tags ?? [])]) this.tags.set(tag, this.head);
  }

  get head(): Commit | undefined {
    return this.commits.at(-1);
  }

  /** The tags that are not listed, and that exist because something asks for them. */
  get assumedTags(): string[] {
    if (this.spec.tags?.length || this.spec.refs) return [];
    return this.asked.tags.filter((tag) => !this.laterTags.includes(tag));
  }

  /** A chart is listed by its path, or by any tail of it. */
  versionsOf(path: string): Files | undefined {
    const segments = path.split('/');
    const name = segments
      .map((_, index) => segments.slice(index).join('/'))
      .find((tail) => Object.hasOwn(this.charts, tail));
    return name === undefined ? undefined : this.charts[name];
  }

  commit(changes: Readonly<Record<string, Manifests | null>>): void {
    const entries = Object.entries({ ...this.head?.files, ...changes });
    const files = Object.fromEntries(entries.filter((entry): entry is [string, Manifests] => entry[1] !== null));
    const texts = Object.entries(files).map(([path, manifests]) => [cleanPath(path), textOf(path, manifests)]);
    const charts = this.asked.chartFolders.map((folder) => this.chartIn(folder, files));
    this.commits.push({
      number: this.commits.length + 1,
      files,
      tree: Object.assign({}, ...charts, Object.fromEntries(texts)),
    });
    this.changed();
  }

  publish({ chart = '', version = '', manifests = [], tag, branch }: Action & { type: 'publish' }): void {
    if (tag) this.tags.set(tag, this.head);
    else if (branch) this.branches.push(branch);
    else {
      this.charts = { ...this.charts, [chart]: { ...this.charts[chart], [version]: manifests } };
      if (this.asked.chartFolders.length > 0) this.commit({});
    }
    this.changed();
  }

  private changed(): void {
    this.editions.push({ at: performance.now(), tree: this.head?.tree ?? {}, charts: this.charts });
  }

  /** A scenario's files are manifests, so the chart's own file is added. */
  private chartIn(folder: string, files: Files): Tree {
    const name = posix.basename(folder) || 'chart';
    const versions = this.versionsOf(folder) ?? {};
    const version = maxSatisfying(Object.keys(versions), '*', { includePrerelease: true });
    if (version) return chartTree(folder, name, version, versions[version] ?? []);
    const paths = Object.keys({ ...files, ...this.charts });
    const exists = paths.length === 0 || paths.some((path) => isUnder(folder, path));
    return exists ? { [posix.join(folder, 'Chart.yaml')]: chartFile(name, '0.1.0') } : {};
  }
}
