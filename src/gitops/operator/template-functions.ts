// Source: Go 1.25 text/template funcs.go; go-task/slim-sprig v3.0.0; gosimple/slug v1.15.0; and
// controlplaneio-fluxcd/flux-operator v0.58.1 internal/builder/resourceset.go.
import { createHash } from 'node:crypto';
import { toGoYaml } from '../../../model/flux/kustomize/yaml-text.js';
import { compareText } from '../../../model/kubernetes/plain-data.js';
import { TemplateError, Unsupported } from './template-syntax.js';

/** An integer is a bigint. A number is a float64, as every number in the inputs is. */
export type Value = null | boolean | string | number | bigint | readonly Value[] | Mapping;
type Mapping = { readonly [key: string]: Value };

/** The most characters, list items or steps that one template may make or take. */
export const MOST_WORK = 5_000_000;

export const isMapping = (value: Value | undefined): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const sortedEntries = (mapping: Mapping): [string, Value][] =>
  Object.entries(mapping).sort(([a], [b]) => compareText(a, b));

export function isTrue(value: Value | undefined): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** As Go's `%v` prints it. */
export function printed(value: Value): string {
  if (value === null) return '<nil>';
  if (isMapping(value))
    return `map[${sortedEntries(value)
      .map(([key, item]) => `${key}:${printed(item)}`)
      .join(' ')}]`;
  if (typeof value === 'object') return `[${value.map(printed).join(' ')}]`;
  const hasExponent = typeof value === 'number' && value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4);
  return hasExponent ? value.toExponential().replace(/(?<=e[-+])\d$/, '0$&') : String(value);
}

function misfit(): never {
  throw new Unsupported('a value of a type that its function may not take');
}
const text = (value: Value | undefined): string => (typeof value === 'string' ? value : misfit());
const list = (value: Value | undefined): readonly Value[] => (Array.isArray(value) ? value : misfit());
const mapping = (value: Value | undefined): Mapping => (isMapping(value) ? value : misfit());
const count = (value: Value | undefined): number =>
  typeof value === 'bigint' && value < MOST_WORK ? Number(value) : misfit();
const entry = (holder: Mapping, key: string): Value | undefined =>
  Object.hasOwn(holder, key) ? holder[key] : undefined;

function integer(value: Value | undefined): bigint {
  if (typeof value === 'number') return BigInt(Math.trunc(value));
  if (typeof value === 'string') return /^[-+]?\d+$/.test(value) ? BigInt(value) : 0n;
  return typeof value === 'bigint' || typeof value === 'boolean' ? BigInt(value) : 0n;
}

function order(a: Value | undefined, b: Value | undefined): number {
  if (typeof a !== typeof b || typeof a === 'object' || a === undefined) return misfit();
  return a === b ? 0 : (a as string) < (b as string) ? -1 : 1;
}
const equal = (a: Value | undefined, b: Value | undefined): boolean =>
  a === null || b === null ? a === b : order(a, b) === 0;

const toJson = (value: Value = null): string =>
  JSON.stringify(value, (_, item: Value) => {
    if (typeof item === 'bigint') return Number(item);
    return isMapping(item) ? Object.fromEntries(sortedEntries(item)) : item;
  }).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);

const toYaml = (value?: Value): string => toGoYaml(JSON.parse(toJson(value)));
const quoted = (value: Value): string => JSON.stringify(printed(value));
const present = (values: readonly Value[]): Value[] => values.filter((value) => value !== null);
const indented = (width: Value | undefined, lines: Value | undefined): string =>
  text(lines).replace(/^|(?<=\n)/g, ' '.repeat(Math.max(0, count(width))));

function printf(format?: Value, ...values: Value[]): string {
  const result = text(format).replace(/%(.?)/gs, (_, verb: string) => {
    if (verb === '%') return '%';
    const value = values.shift();
    if (verb === 's') return text(value);
    if (verb === 'q') return quoted(text(value));
    return value !== undefined && (verb === 'v' || (verb === 'd' && typeof value === 'bigint'))
      ? printed(value)
      : misfit();
  });
  return values.length > 0 ? misfit() : result;
}

function indexed(holder: Value | undefined, key: Value): Value {
  if (!Array.isArray(holder)) return entry(mapping(holder), text(key)) ?? null;
  if (count(key) < 0 || count(key) >= holder.length) throw new TemplateError('error calling index: index out of range');
  return holder[count(key)];
}

function slugify(value?: Value): string {
  if (/[^ -~]/.test(text(value))) throw new Unsupported('slugify of a text that is not ASCII');
  const words = text(value).replace(/["']/g, '').replaceAll('&', 'and').replaceAll('@', 'at');
  const slug = words
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, '-')
    .replace(/^[-_]+|[-_]+$/g, '');
  const cut = slug.lastIndexOf('-', 63);
  return slug.length <= 63 ? slug : slug.slice(0, cut < 0 ? 63 : cut);
}

type Implementation = (...values: Value[]) => Value;

/** `and` and `or` stop early, so the interpreter has them. */
export const FUNCTIONS: Readonly<Record<string, Implementation>> = {
  not: (value) => !isTrue(value),
  eq: (first, ...others) => others.some((other) => equal(first, other)),
  ne: (a, b) => !equal(a, b),
  lt: (a, b) => order(a, b) < 0,
  le: (a, b) => order(a, b) <= 0,
  gt: (a, b) => order(a, b) > 0,
  ge: (a, b) => order(a, b) >= 0,
  len: (value) =>
    BigInt(
      typeof value === 'string'
        ? Buffer.byteLength(value)
        : Object.keys(Array.isArray(value) ? value : mapping(value)).length,
    ),
  index: (holder = null, ...keys) => keys.reduce(indexed, holder),
  print: (...values) => values.map(text).join(''),
  printf,
  default: (fallback = null, given = null) => (isTrue(given) ? given : fallback),
  empty: (value) => !isTrue(value),
  coalesce: (...values) => values.find(isTrue) ?? null,
  ternary: (yes = null, no = null, test) => (typeof test === 'boolean' ? (test ? yes : no) : misfit()),
  fail: (message) => {
    throw new TemplateError(`error calling fail: ${text(message)}`);
  },
  quote: (...values) => present(values).map(quoted).join(' '),
  squote: (...values) =>
    present(values)
      .map((value) => `'${printed(value)}'`)
      .join(' '),
  toString: (value: Value = null) => printed(value),
  int: integer,
  int64: integer,
  atoi: (value) => integer(text(value)),
  add: (...values) => values.reduce<bigint>((sum, value) => sum + integer(value), 0n),
  add1: (value) => integer(value) + 1n,
  sub: (a, b) => integer(a) - integer(b),
  mul: (...values) => values.reduce<bigint>((product, value) => BigInt.asIntN(64, product * integer(value)), 1n),
  lower: (value) => text(value).toLowerCase(),
  upper: (value) => text(value).toUpperCase(),
  title: (value) => text(value).replace(/\b[a-z]/g, (letter) => letter.toUpperCase()),
  trim: (value) => text(value).trim(),
  trimPrefix: (prefix, value) => text(value).slice(text(value).startsWith(text(prefix)) ? text(prefix).length : 0),
  trimSuffix: (suffix, value) =>
    text(value).slice(0, text(value).length - (text(value).endsWith(text(suffix)) ? text(suffix).length : 0)),
  trunc: (length, value) =>
    count(length) < 0 ? text(value).slice(count(length)) : text(value).slice(0, count(length)),
  replace: (old, replacement, value) => text(value).replaceAll(text(old), () => text(replacement)),
  contains: (part, value) => text(value).includes(text(part)),
  hasPrefix: (prefix, value) => text(value).startsWith(text(prefix)),
  hasSuffix: (suffix, value) => text(value).endsWith(text(suffix)),
  indent: indented,
  nindent: (width, lines) => `\n${indented(width, lines)}`,
  join: (separator, values) => present(list(values)).map(printed).join(text(separator)),
  splitList: (separator, value) => text(value).split(text(separator)),
  b64enc: (value) => Buffer.from(text(value)).toString('base64'),
  sha256sum: (value) => createHash('sha256').update(text(value)).digest('hex'),
  slugify,
  toJson,
  toYaml,
  mustToYaml: toYaml,
  list: (...values) => values,
  first: (values) => list(values)[0] ?? null,
  last: (values) => list(values).at(-1) ?? null,
  has: (value = null, values) =>
    list(values ?? []).some((item) => typeof item === typeof value && toJson(item) === toJson(value)),
  until: (end) => Array.from({ length: count(end) }, (_, index) => BigInt(index)),
  dict: (...values) =>
    Object.fromEntries(
      values.flatMap((key, index) => (index % 2 === 0 ? [[printed(key), values[index + 1] ?? '']] : [])),
    ),
  get: (holder, key) => (Object.hasOwn(mapping(holder), text(key)) ? (mapping(holder)[text(key)] ?? null) : ''),
  hasKey: (holder, key) => Object.hasOwn(mapping(holder), text(key)),
  dig: (...values) => {
    const [fallback = null, holder] = values.splice(-2);
    return (
      values.reduce<Value | undefined>((at, key) => (at === undefined ? at : entry(mapping(at), text(key))), holder) ??
      fallback
    );
  },
};
