import type { Kind } from '../kinds.js';
import type { ErrorSite } from './site.js';
import { ERROR_SITES } from './sites.js';

/** Where a site's words stand in a message, as `plainText` gives it. */
export interface Match {
  readonly site: ErrorSite;
  readonly start: number;
  readonly end: number;
}

interface Pattern {
  readonly site: ErrorSite;
  readonly template: string;
  regExp?: RegExp;
}

const LONGEST_MESSAGE = 8000;
const HOLE = /\{\w+\}/;
const WORD = /[a-z][a-z0-9]{2,}/g;

/** Logs, YAML and chat each quote and wrap a message in their own way. */
export const plainText = (text: string): string =>
  text
    .slice(0, LONGEST_MESSAGE)
    .replace(/\\+[nt]/g, ' ')
    .replace(/(?:\\{0,8}["'`])+/g, "'")
    .replace(/\s+/g, ' ');

function templatesOf({ says }: ErrorSite): string[] {
  const wordings = says.flatMap((said) => (typeof said === 'string' ? [said] : Object.values(said.template.variants)));
  return wordings.map((wording) => plainText(typeof wording === 'string' ? wording : wording[1]));
}

/** The values at either end are left out, so a wrapper ends where the error that it wraps begins. */
function compile(template: string): RegExp {
  const parts = template.replace(/^(?:\{\w+\}[ /:]*)+|(?:[ /:,]*\{\w+\})+$/g, '').split(HOLE);
  const source = parts.map((part, index) => {
    const hole = index === 0 ? '' : part.startsWith("'") ? "[^']{0,300}" : '.{0,300}?';
    return hole + part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  });
  return new RegExp(`${/^\w/.test(parts[0] ?? '') ? '(?<![a-z])' : ''}${source.join('')}`, 'gi');
}

let byWord: Map<string, Pattern[]> | undefined;

/** Each template is filed under its longest word, so that a line is compared with few of them. */
function patternsByWord(): Map<string, Pattern[]> {
  if (byWord) return byWord;
  byWord = new Map();
  for (const site of ERROR_SITES) {
    for (const template of new Set(templatesOf(site))) {
      const words = template.split(HOLE).join(' ').toLowerCase().match(WORD) ?? [];
      const longest = words.reduce((best, word) => (word.length > best.length ? word : best), '');
      if (longest) byWord.set(longest, [...(byWord.get(longest) ?? []), { site, template }]);
    }
  }
  return byWord;
}

/** Every site whose words are in a text, the outermost first. */
export function sitesIn(message: string): Match[] {
  const text = plainText(message);
  const patterns = [...new Set(text.toLowerCase().match(WORD))].flatMap((word) => patternsByWord().get(word) ?? []);
  const matches = patterns.flatMap((pattern) => {
    const { site, template } = pattern;
    pattern.regExp ??= compile(template);
    const found = [...text.matchAll(pattern.regExp)];
    if (found.length === 0 || site.within?.test(text) === false) return [];
    return found.map(({ 0: words, index }) => ({ site, start: index, end: index + words.length }));
  });
  return matches.sort((a, b) => a.start - b.start || b.end - a.end);
}

const RANKS = { routine: 0, wrapper: 1, sequel: 2, vague: 3, opaque: 4 };

/** How much a site tells about the cause. */
export const rankOf = ({ role = 'opaque' }: Pick<ErrorSite, 'role'>): number => RANKS[role];

/** The match that explains a message: the innermost of those that tell the most. */
export function innermost(matches: readonly Match[]): Match | undefined {
  const [last] = matches.toSorted(
    (a, b) =>
      rankOf(b.site) - rankOf(a.site) ||
      b.end - a.end ||
      Number(b.site.within !== undefined) - Number(a.site.within !== undefined) ||
      a.start - b.start,
  );
  return matches.find(({ site }) => site.role === 'opaque') ?? last;
}

export const siteOf = (message: string): ErrorSite | undefined => innermost(sitesIn(message))?.site;

/** The kinds that could report a message. The outermost site decides, since one kind may quote another's error. */
export function kindsReporting(matches: readonly Match[]): readonly Kind[] {
  const [first = [], ...inner] = matches.flatMap(({ site }) => (site.on ? [site.on] : []));
  return inner.reduce((kinds, others) => {
    const both = kinds.filter((kind) => others.includes(kind));
    return both.length > 0 ? both : kinds;
  }, first);
}
