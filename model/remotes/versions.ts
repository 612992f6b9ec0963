import type SemVer from 'semver/classes/semver.js';
import parse from 'semver/functions/parse.js';

// Flux reads ranges with Masterminds/semver. npm's ranges differ from those in their grammar, their wildcards and their
// prereleases, so npm's library only orders versions here. Source: Masterminds/semver v3.3.0 and v3.5.0, constraints.go.

/** The behaviours of the release that reads a version. The default is the newest. */
export type Dialect = { readonly looseVersions?: boolean; readonly quotedConstraint?: boolean };
const NEWEST: Dialect = { looseVersions: true, quotedConstraint: true };

/** `open` is the first number that is a wildcard or left out. In `bound`, it and the later ones are 0. */
type Term = { readonly operator: string; readonly bound: SemVer; readonly open?: 'major' | 'minor' | 'patch' };
type Range = { readonly groups: readonly (readonly Term[])[]; readonly error?: string };

const LABELS = '[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*';
const numbers = (number: string): string =>
  `v?(${number})(?:\\.(${number}))?(?:\\.(${number}))?(-${LABELS})?(?:\\+${LABELS})?`;
const VERSION = new RegExp(`^${numbers('\\d+')}$`);
const BOUND = numbers('[\\d|xX*]+');
const TERM = `(?:(!=|>=|=>|<=|=<|~>|[=><~^])\\s*)?${BOUND}`;
const GROUP = new RegExp(`^\\s*${TERM}(?:(?:\\s*,\\s*|\\s+)${TERM})*\\s*$`);
const HYPHEN = new RegExp(`\\s*(?<from>${BOUND})\\s+-\\s+(?<to>${BOUND})\\s*`, 'g');
const SPELLINGS: Readonly<Record<string, string>> = { '=>': '>=', '=<': '<=', '~>': '~' };
const [LONGEST_RANGE, MOST_GROUPS] = [512, 32];

function versionOf(parts: readonly (string | undefined)[], prerelease = ''): SemVer | undefined {
  return parse(parts.map((part) => Number(part ?? 0)).join('.') + prerelease) ?? undefined;
}

/** Three numbers, and perhaps a `v`. Source: fluxcd/pkg version/v0.9.0 and v0.16.0, version.go. */
export function parseVersion(version: string, { looseVersions }: Dialect = NEWEST): SemVer | undefined {
  const [, major, minor, patch, prerelease] = VERSION.exec(version) ?? [];
  if (major === undefined || version.split('.').length < 3) return undefined;
  const isStrict = [major, minor, patch].every((part) => /^(0|[1-9]\d*)$/.test(part ?? ''));
  return isStrict || looseVersions ? versionOf([major, minor, patch], prerelease) : undefined;
}

function termOf([, written = '=', ...rest]: RegExpExecArray): Term | undefined {
  const parts = rest.slice(0, 3);
  const first = parts.findIndex((part) => part === undefined || /^[xX*]$/.test(part));
  const known = parts.map((part, index) => (first >= 0 && index >= first ? '0' : part));
  const bound = known.every((part) => /^\d+$/.test(part)) ? versionOf(known, rest[3]) : undefined;
  const open = (['major', 'minor', 'patch'] as const)[first];
  return bound && { operator: SPELLINGS[written] ?? written, bound, open };
}

function parseRange(range: string, { quotedConstraint }: Dialect): Range {
  const refused = (error: string): Range => ({ groups: [], error });
  if (range.length > LONGEST_RANGE) return refused(`constraint string is too long (max ${LONGEST_RANGE} bytes)`);
  const texts = range.replace(HYPHEN, '>= $<from>, <= $<to> ').split('||');
  if (texts.length > MOST_GROUPS) return refused(`too many constraint groups (max ${MOST_GROUPS})`);
  const groups: Term[][] = [];
  for (const text of texts) {
    if (!GROUP.test(text)) return refused(`improper constraint: ${quotedConstraint ? JSON.stringify(text) : text}`);
    const terms = [...text.matchAll(new RegExp(TERM, 'g'))].map(termOf);
    if (!terms.every((term) => term !== undefined)) return refused('constraint parser error');
    groups.push(terms);
  }
  return { groups };
}

/** Why the text is not a range, if it is not. */
export const rangeError = (range: string, dialect = NEWEST): string | undefined => parseRange(range, dialect).error;

function isWithinTilde(version: SemVer, { bound, open }: Term): boolean {
  if (version.compare(bound) < 0) return false;
  if (bound.major + bound.minor + bound.patch === 0 && open !== 'minor' && open !== 'patch') return true;
  return version.major === bound.major && (version.minor === bound.minor || open === 'minor');
}

function isWithinCaret(version: SemVer, { bound, open }: Term): boolean {
  if (version.compare(bound) < 0 || version.major !== bound.major) return false;
  if (bound.major > 0 || open === 'minor') return true;
  return version.minor === bound.minor && (bound.minor > 0 || open === 'patch' || version.patch === bound.patch);
}

function satisfies(version: SemVer, term: Term): boolean {
  const { operator, bound, open } = term;
  const order = version.compare(bound);
  const byMajor = version.major - bound.major;
  const byMinor = byMajor || version.minor - bound.minor;
  const byKnownParts = open === 'minor' ? byMajor : open === 'patch' ? byMinor : order;
  switch (operator) {
    case '>':
      return byKnownParts > 0;
    case '>=':
      return order >= 0;
    case '<':
      return order < 0;
    case '<=':
      return (open === 'major' ? byMinor : byKnownParts) <= 0;
    case '!=':
      return byKnownParts !== 0 || (open === 'patch' && version.comparePre(bound) !== 0);
    case '^':
      return isWithinCaret(version, term);
    default:
      return operator === '~' || open ? isWithinTilde(version, term) : order === 0;
  }
}

/** A prerelease counts only if a term of the group names one. In older releases, every term must. */
function admits(terms: readonly Term[], version: SemVer, { looseVersions }: Dialect): boolean {
  const namesOne = ({ bound }: Term): boolean => bound.prerelease.length > 0;
  const takesPrereleases = looseVersions
    ? terms.some(namesOne)
    : terms.every((term) => namesOne(term) || (term.operator === '!=' && !term.open));
  return (version.prerelease.length === 0 || takesPrereleases) && terms.every((term) => satisfies(version, term));
}

/** The highest of `versions` in `range`, spelt as it is there. Of equal ones the last wins. */
export function highestMatching(versions: readonly string[], range: string, dialect = NEWEST): string | undefined {
  const { groups } = parseRange(range, dialect);
  let best: { readonly text: string; readonly version: SemVer } | undefined;
  for (const text of versions) {
    const version = parseVersion(text, dialect);
    if (!version || !groups.some((terms) => admits(terms, version, dialect))) continue;
    if (!best || version.compare(best.version) >= 0) best = { text, version };
  }
  return best?.text;
}

/** The version that a HelmChart's `spec.version` picks: itself if it is listed, else the highest in its range. */
export function selectChartVersion(versions: readonly string[], wanted = '', dialect = NEWEST): string | undefined {
  return versions.includes(wanted) ? wanted : highestMatching(versions, wanted || '*', dialect);
}

/** A version in `range`, for a remote that is taken to have whatever is asked of it. */
export function someVersionIn(range: string): string | undefined {
  if (parseVersion(range)) return range;
  const near = parseRange(range, NEWEST)
    .groups.flat()
    .flatMap(({ bound: { major, minor, patch, version } }) => [
      `${major}.${minor}.${patch}`,
      version,
      `${major}.${minor}.${patch + 1}`,
      `${major}.${minor + 1}.0`,
      `${major + 1}.0.0`,
    ]);
  return ['1.0.0', ...near, '0.0.0'].find((version) => highestMatching([version], range));
}
