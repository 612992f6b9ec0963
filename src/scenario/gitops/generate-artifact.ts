// Source: fluxcd/source-watcher 825fa15 internal/builder/builder.go.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse, stringify } from 'yaml';
import type { SourceLocation } from '../../../model/world/scenario.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { InputError } from '../input-error.js';
import { BuildFailure, Unbuildable } from './build-errors.js';
import { listAt, textAt } from './fields.js';
import { joinInside, Tree, type TreeFile, textFile } from './tree.js';

const GLOB = /[*?[\]]/;

/** The alias of the source that a copy operation reads. */
export function aliasOf(operation: Json): string {
  return /^@([^/]*)/.exec(textAt(operation, 'from') ?? '')?.[1] ?? '';
}

/** Runs an ArtifactGenerator's copy operations for one artifact. */
export function generateArtifact(artifact: Json, sources: ReadonlyMap<string, Tree>, at?: SourceLocation): Tree {
  const files = new Map<string, TreeFile>();
  for (const operation of listAt(artifact, 'copy')) {
    const source = sources.get(aliasOf(operation));
    if (!source) throw new BuildFailure(`source alias '${aliasOf(operation)}' not found`);
    const strategy = textAt(operation, 'strategy');
    if (strategy === 'Extract') throw new Unbuildable('archives in an ArtifactGenerator are not unpacked');
    for (const [from, to] of copies(operation, source, new Tree(files), at)) {
      const [file, existing] = [source.files.get(from), files.get(to)];
      if (file) files.set(to, existing && strategy === 'Merge' ? merged(existing, file) : file);
    }
  }
  return new Tree(files);
}

function copies(operation: Json, source: Tree, staged: Tree, at?: SourceLocation): [from: string, to: string][] {
  const [from = '', to = ''] = [textAt(operation, 'from'), textAt(operation, 'to')];
  const pattern = joinInside('.', from.replace(/^@[^/]*\/?/, './'));
  const target = joinInside('.', to.replace(/^@artifact\//, './'));
  if (!pattern || !target) throw new InputError(`the copy from "${from}" to "${to}" leaves the repository`, at);
  const segments = pattern.split('/');
  const firstGlob = segments.findIndex((segment) => GLOB.test(segment));
  const base = firstGlob < 0 ? pattern : segments.slice(0, firstGlob).join('/') || '.';
  source.checkLinks(base);
  const kept = (path: string): boolean => !isExcluded(path, base, listAt(operation, 'exclude').map(String));
  if (firstGlob < 0) {
    if (!source.has(pattern)) throw new BuildFailure(`source '${pattern}' does not exist${source.linkHint(pattern)}`);
    const intoFolder = source.isFolder(pattern) || to.endsWith('/') || staged.isFolder(target);
    const place = (path: string): string => posix.join(target, posix.relative(posix.dirname(pattern), path));
    return source
      .filesUnder(pattern)
      .filter(kept)
      .map((path) => [path, intoFolder ? place(path) : target]);
  }
  // Go's fs.Glob reads ** as *, and a folder that matches is copied whole.
  const matches = picomatch(pattern.replace(/\*+/g, '*'), { dot: true, nobrace: true, noextglob: true });
  const found = source.filesUnder(base).filter((path) => matches(path.split('/').slice(0, segments.length).join('/')));
  const where = `pattern '${pattern}' in source '${aliasOf(operation)}'`;
  if (found.length === 0) throw new BuildFailure(`no files match ${where}`);
  if (!found.some(kept)) throw new BuildFailure(`all files matching ${where} were excluded`);
  const stripped = pattern === `${base}/**` ? base : '.';
  return found.filter(kept).map((path) => [path, posix.join(target, posix.relative(stripped, path))]);
}

function isExcluded(file: string, base: string, patterns: readonly string[]): boolean {
  if (patterns.length === 0) return false;
  const matches = picomatch(patterns.filter(Boolean), { dot: true });
  for (let path = file; path !== '.' && (path !== base || path === file); path = posix.dirname(path)) {
    if ([path, posix.relative(base, path), posix.basename(path)].some((form) => matches(form))) return true;
  }
  return false;
}

function merged(first: TreeFile, second: TreeFile): TreeFile {
  const read = (file: TreeFile): Json => {
    try {
      return parse(file.read().toString(), { logLevel: 'error' }) as Json;
    } catch {
      throw new BuildFailure(`cannot merge ${file.origin}: it is not one YAML document`);
    }
  };
  return textFile(first.origin, stringify(mergeValues(read(first), read(second))));
}

function mergeValues(first: Json | undefined, second: Json | undefined): Json | undefined {
  if (!isJsonObject(first) || !isJsonObject(second)) return second === undefined ? first : second;
  return Object.fromEntries(
    Object.keys({ ...first, ...second }).map((key) => [key, mergeValues(first[key], second[key])]),
  );
}
