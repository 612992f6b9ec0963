// Source: fluxcd/pkg envsubst/v1.7.0 envsubst/template.go, funcs.go and path/match.go.
import { DEFAULTING, type Part, parseTemplate } from './envsubst-parser.js';

/** `bare` is `${VAR}`, `defaulted` is `${VAR:=x}` or the like, and `transformed` is any other form. */
export type Use = 'bare' | 'defaulted' | 'transformed';
export type Lookup = (name: string, use: Use) => string;

/** @throws SubstitutionError */
export function envsubst(text: string, lookup: Lookup): string {
  const evaluate = (part: Part): string => {
    if (typeof part === 'string') return part;
    const { name, operator } = part;
    const args = part.args.map(evaluate);
    // `:+` and `:?` too only give a default.
    if (DEFAULTING.includes(operator)) return lookup(name, 'defaulted') || args.join('');
    return transform(lookup(name, operator ? 'transformed' : 'bare'), operator, args);
  };
  return parseTemplate(text).map(evaluate).join('');
}

const reversed = (text: string): string => [...text].reverse().join('');

function transform(value: string, operator: string, [first = '', second]: readonly string[]): string {
  switch (operator) {
    case 'length':
      return String(Buffer.byteLength(value));
    case '^^':
      return value.toUpperCase();
    case ',,':
      return value.toLowerCase();
    case '^':
      return value.replace(/^./su, (letter) => letter.toUpperCase());
    case ',':
      return value.replace(/^./su, (letter) => letter.toLowerCase());
    case ':':
      return substring(value, first, second);
    case '/':
      return value.replace(first, () => second ?? '');
    case '//':
      return value.replaceAll(first, () => second ?? '');
    case '/#':
      return second !== undefined && value.startsWith(first) ? second + value.slice(first.length) : value;
    case '/%':
      return second !== undefined && value.endsWith(first)
        ? value.slice(0, value.length - first.length) + second
        : value;
    case '#':
    case '##':
      return withoutPrefix(value, first, operator === '##');
    case '%':
    case '%%':
      // The pattern is reversed letter by letter, so a class such as [0-9] does not survive.
      return reversed(withoutPrefix(reversed(value), reversed(first), operator === '%%'));
    default:
      return value;
  }
}

function substring(value: string, offset: string, length = String(Number.MAX_SAFE_INTEGER)): string {
  if (![offset, length].every((text) => /^[-+]?\d+$/.test(text))) return value;
  const rest = Buffer.from(value).subarray(Number(offset));
  return rest.subarray(0, Math.max(0, Number(length))).toString();
}

const GLOB_PART = /\\.|\[\^?(?:(?:\\.|[^\\\]-])(?:-(?:\\.|[^\\\]-]))?)+\]|\*+|./gsu;

/** As Go's path.Match, but `*` matches slashes too. Undefined for a malformed pattern, which removes nothing. */
function globPattern(glob: string): RegExp | undefined {
  const literal = (text: string): string => `\\u{${[...text].at(-1)?.codePointAt(0)?.toString(16)}}`;
  const parts: string[] = glob.match(GLOB_PART) ?? [];
  if (parts.includes('[') || parts.includes('\\')) return undefined;
  const source = parts.map((part) => {
    if (part.startsWith('*')) return '.*';
    if (part.startsWith('[')) return part.replace(/^\[\^?|\]$|-|(\\?.)/gsu, (sign, own) => (own ? literal(own) : sign));
    return part === '?' ? '.' : literal(part);
  });
  try {
    return new RegExp(`^${source.join('')}$`, 'su');
  } catch {
    // A range that runs backwards matches nothing.
    return undefined;
  }
}

function withoutPrefix(value: string, glob: string, longest: boolean): string {
  const pattern = globPattern(glob);
  const sizes = Array.from({ length: value.length }, (_, index) => (longest ? value.length - index : index + 1));
  return value.slice(sizes.find((size) => pattern?.test(value.slice(0, size))) ?? 0);
}
