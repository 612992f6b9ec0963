// Flux has go-git's reading of .gitignore, which is not Git's: `a/**` matches `a` itself, `/**` matches nothing, and
// `**` never backtracks. Source: fluxcd/pkg sourceignore/v0.18.0, gitignore/pattern.go.

/** Takes the segments of a path. */
export type PathMatcher = (path: readonly string[], isFolder: boolean) => boolean;

const literal = (character: string): string => character.replace(/[^\w]/, '\\$&');

/** One segment, as Go's filepath.Match reads it. A malformed one matches nothing. */
function segmentOf(glob: string): RegExp {
  const source = glob.replace(/\\(.)|\[(\^?)((?:\\.|[^\]\\])+)\]|\*+|[^\w]/gs, (whole, escaped, negation, members) => {
    if (members) return `[${negation}${members.replace(/\\(\w)/g, '$1')}]`;
    if (whole === '[' || whole === '\\') return '(?!)';
    return whole.startsWith('*') ? '.*' : whole === '?' ? '.' : literal(escaped ?? whole);
  });
  try {
    return new RegExp(`^${source}$`, 's');
  } catch {
    return /(?!)/;
  }
}

/** How many segments of the path the pattern uses up, or 0 if it does not match. */
function matchedLength(pattern: readonly (RegExp | '**' | '')[], path: readonly string[]): number {
  let used = 0;
  let skips = false;
  for (const segment of pattern) {
    if (typeof segment === 'string') {
      skips = segment === '**';
      continue;
    }
    const found = path.slice(used, skips ? undefined : used + 1).findIndex((name) => segment.test(name));
    if (found < 0) return 0;
    used += found + 1;
    skips = false;
  }
  return used;
}

/** A line of an ignore file, without its `!`. */
export function pathMatcher(line: string): PathMatcher {
  const trimmed = line.endsWith('\\ ') ? line : line.replace(/ +$/, '');
  const globs = trimmed.replace(/\/$/, '').split('/');
  if (globs.length > 1 && globs.some((glob) => glob !== '**' && glob.includes('**'))) return () => false;
  // A pattern without a slash matches at any depth.
  const pattern =
    globs.length === 1
      ? (['**', segmentOf(globs.join())] as const)
      : globs.map((glob) => (glob === '**' || glob === '' ? glob : segmentOf(glob)));
  return (path, isFolder) => {
    const used = matchedLength(pattern, path);
    return used > 0 && (used < path.length || isFolder || !trimmed.endsWith('/'));
  };
}
