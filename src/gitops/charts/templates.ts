import { createHash } from 'node:crypto';
import { BUILTIN_RESOURCES } from '../../../model/kubernetes/builtin/catalog.js';
import { memoize } from '../../engine/collections.js';
import type { Tree } from '../read/tree.js';

const TEMPLATE = /^(charts\/[^/]+\/)*templates\//;
const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|\x60[^\x60]*\x60|/\*[\s\S]*?\*/`;
const ACTION = new RegExp(String.raw`\{\{(?:${QUOTED}|[^{}"\x60/]|/(?!\*))*\}\}`, 'g');
const UNSTEADY = 'now|uuidv4|randAlphaNum|randAlpha|randAscii|randNumeric';
const UNSTEADY_CALL = new RegExp(String.raw`${QUOTED}|(?<![\w.$])(${UNSTEADY})\b`, 'g');
const LOOKUP = /(?<![\w.$"])lookup\s+["$(.]/;
const API_VERSION = /"([a-z][\w.-]*\/v\d\w*(?:\/[A-Z]\w*)?)"/g;

/** What the modelled server has built in, as `.Capabilities.APIVersions` lists it. */
export const BUILTIN_VERSIONS = [
  ...new Set(
    BUILTIN_RESOURCES.flatMap(({ group, version, kind }) => {
      const apiVersion = group ? `${group}/${version}` : version;
      return [apiVersion, `${apiVersion}/${kind}`];
    }),
  ),
];

const isOfBuiltinGroup = (apiVersion: string): boolean =>
  ['extensions', ...BUILTIN_RESOURCES.map(({ group }) => group)].includes(apiVersion.split('/')[0] ?? '');

/** The text of each template, by its path. */
export const templatesOf = memoize(
  ({ files }: Tree): ReadonlyMap<string, string> =>
    new Map(
      [...files].flatMap(([path, file]) => (TEMPLATE.test(path) ? [[path, file.read().toString()] as const] : [])),
    ),
);

const mentions = (tree: Tree, pattern: RegExp): boolean =>
  [...templatesOf(tree).values()].some((text) => pattern.test(text));

/** Whether an upgrade can render anything else than an install. */
export const tellsRevisions = memoize((tree: Tree): boolean =>
  mentions(tree, new RegExp(String.raw`\.(IsUpgrade|IsInstall|Revision)\b|\{\{[^}]*\b(${UNSTEADY})\b`)),
);

/** The API versions of custom kinds that the chart may ask the cluster about. */
export const askedVersions = memoize((tree: Tree): string[] => {
  const asking = [...templatesOf(tree).values()].filter((text) => /APIVersions/i.test(text));
  const named = asking.flatMap((text) => [...text.matchAll(API_VERSION)].map(([, version = '']) => version));
  return [...new Set(named)].filter((version) => /\..*\//.test(version) && !isOfBuiltinGroup(version));
});

/** Whether a template, or any that it includes, reads the cluster. `helm template` finds nothing there. */
export function usesLookup(tree: Tree, text: string): boolean {
  const definitions = [...templatesOf(tree).values()].flatMap((each) => each.split(/(?=\{\{-?\s*define\s)/));
  const reached = new Set([text]);
  for (const part of reached) {
    if (LOOKUP.test(part)) return true;
    // As in `include (print $.Template.BasePath "/secret.yaml")`.
    for (const [, file] of part.matchAll(/"(?:%s)?(\/[^"]+\.(?:ya?ml|tpl|txt))"/g)) {
      for (const [path, included] of templatesOf(tree)) if (path.endsWith(`templates${file}`)) reached.add(included);
    }
    for (const [, name] of part.matchAll(/\b(?:include|template)\s+("[^"]+")/g)) {
      for (const one of definitions) if (/^\{\{-?\s*define\s+("[^"]+")/.exec(one)?.[1] === name) reached.add(one);
    }
  }
  return false;
}

/**
 * A template in which chance and the clock give the same on every run, and something else for each release and revision.
 * Beside a `lookup`, a chart draws a value only once and then reads it back, so there the revision changes nothing.
 */
export function steadied(text: string, seed: string, upgrades: boolean): string {
  const revision = upgrades && !LOOKUP.test(text) ? 2 : 1;
  let calls = 0;
  const replace = (word: string, name: string | undefined): string => {
    if (!name) return word;
    const hex = createHash('shake256', { outputLength: 64 }).update(`${seed} ${revision} ${calls++}`).digest('hex');
    if (name === 'now') return `(toDate "2006-01-02 15:04:05" "203N-0N-0N 0N:0N:0N")`.replaceAll('N', String(revision));
    if (name === 'uuidv4') return `(print "${hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5')}")`;
    const alphabet = name === 'randNumeric' ? '1234567891234567' : 'abcdeghjkmpqrstw';
    // The count that follows becomes the precision.
    return `printf "%.[2]*[1]s" "${hex.replace(/./g, (digit) => alphabet[Number.parseInt(digit, 16)] ?? '')}"`;
  };
  return text.replace(ACTION, (action) => action.replace(UNSTEADY_CALL, replace));
}

/** `helm template` claims every version that its client knows, even those that servers have dropped. */
export const withoutDroppedVersions = (text: string): string =>
  text.replace(/(\.Has\s+")([^"/]+\/v\w+)"/g, (whole, start: string, version: string) =>
    isOfBuiltinGroup(version) && !BUILTIN_VERSIONS.includes(version) ? `${start}${'-'.repeat(version.length)}"` : whole,
  );

/** `helm template` has no flag for the revision. It renders the deepest file first, and all share `.Release`. */
export const SECOND_REVISION = [
  `templates/${'z/'.repeat(24)}revision.yaml`,
  '{{ $_ := set .Release "Revision" 2 }}',
] as const;
