import Range from 'semver/classes/range.js';
import type SemVer from 'semver/classes/semver.js';
import parse from 'semver/functions/parse.js';
import minVersion from 'semver/ranges/min-version.js';

// Flux uses Masterminds/semver, whose ranges differ a little from npm's: commas join terms, `!=` exists, and one
// prerelease in a group of terms lets every prerelease be considered.

type Group = { readonly terms: readonly Range[]; readonly excluded: readonly Range[]; readonly prerelease: boolean };

/** Source: fluxcd/pkg version/version.go. Three numbers, and perhaps a `v`. */
export function parseVersion(version: string): SemVer | undefined {
  return /^v?\d/.test(version) ? (parse(version) ?? undefined) : undefined;
}

function parseGroup(text: string): Group {
  const prerelease = /\d-[0-9A-Za-z]/.test(text);
  const words = text
    .replace(/=>/g, '>=')
    .replace(/=</g, '<=')
    .replace(/(^|[\s,<>=~^])(v?\d+)-(?=\w)/g, '$1$2.0.0-')
    .replace(/(^|[\s,<>=~^])(v?\d+\.\d+)-(?=\w)/g, '$1$2.0-')
    .match(/[^\s,]+\s+-\s+[^\s,]+|[<>=!~^]*\s*[^\s,<>=!~^]+/g);
  if (!words) throw new TypeError('empty range');
  const range = (word: string): Range => new Range(word.trim(), { includePrerelease: prerelease });
  return {
    terms: words.filter((word) => !word.startsWith('!=')).map(range),
    excluded: words.filter((word) => word.startsWith('!=')).map((word) => range(word.slice(2))),
    prerelease,
  };
}

function parseRange(range: string): readonly Group[] | undefined {
  try {
    return range.split('||').map(parseGroup);
  } catch {
    return undefined;
  }
}

export function isRange(range: string): boolean {
  return parseRange(range) !== undefined;
}

function admits({ terms, excluded, prerelease }: Group, version: SemVer): boolean {
  if (version.prerelease.length > 0 && !prerelease) return false;
  return terms.every((term) => term.test(version)) && !excluded.some((term) => term.test(version));
}

/** The highest of `versions` in `range`, spelt as it is there. Of equal ones the last wins. */
export function highestMatching(versions: readonly string[], range: string): string | undefined {
  const groups = parseRange(range) ?? [];
  let best: { readonly text: string; readonly version: SemVer } | undefined;
  for (const text of versions) {
    const version = parseVersion(text);
    if (!version || !groups.some((group) => admits(group, version))) continue;
    if (!best || version.compare(best.version) >= 0) best = { text, version };
  }
  return best?.text;
}

/** The version that a HelmChart's `spec.version` picks: itself if it is listed, else the highest in its range. */
export function selectChartVersion(versions: readonly string[], wanted: string | undefined): string | undefined {
  return wanted && versions.includes(wanted) ? wanted : highestMatching(versions, wanted || '*');
}

/** A version in `range`, for a remote that is taken to have whatever is asked of it. */
export function someVersionIn(range: string): string | undefined {
  if (parseVersion(range)) return range;
  const lowest = (parseRange(range) ?? []).flatMap(({ terms }) => terms.map((term) => minVersion(term)));
  const near = lowest.flatMap((version) =>
    version ? [version.version, `${version.major}.${version.minor}.${version.patch + 1}`] : [],
  );
  return ['1.0.0', ...near].find((version) => highestMatching([version], range));
}
