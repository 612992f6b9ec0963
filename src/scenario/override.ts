import { Field } from './field.js';
import { InputError } from './input-error.js';
import type { LoadOptions } from './load-options.js';
import { markOf, putEntry, type SourceMark } from './marks.js';
import { readYaml } from './read-yaml.js';
import { fluxRelease } from './schema/names.js';
import { parse } from './schema/parse.js';

/** The input as `--set` and `--flux` change it. */
export function withOverrides(root: Field, { set = [], flux }: LoadOptions): Field {
  const chosen = flux === undefined ? [] : [`flux=${parse(fluxRelease, new Field(flux, { file: '--flux' }))}`];
  return [...set, ...chosen].reduce(override, root);
}

/** Applies one `KEY.PATH=VALUE` to a copy, so that what an anchor shares changes in one place only. */
function override(root: Field, assignment: string): Field {
  const [, path, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!path) throw new InputError('expected KEY.PATH=VALUE, such as timeline.1.every=20m', { file: '--set' });
  const file = `--set ${path}`;
  const keys = path
    .replace(/\[(\d+)\]/g, '.$1')
    .split(/(?<!\\)\./)
    .map((key) => key.replaceAll('\\.', '.'));
  if (keys.includes('')) throw new InputError('the path has an empty key', { file });
  return new Field(assign(root.value, keys, readValue(text ?? '', file)), root.mark);
}

function readValue(text: string, file: string): Field {
  try {
    const [document] = readYaml(text, file);
    return new Field(document?.value ?? null, { file, written: document?.written, asBoolean: document?.asBoolean });
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.cause, { file }) : error;
  }
}

function assign(container: unknown, keys: readonly string[], value: Field): unknown {
  if (keys.length === 0) return value.value;
  const current = container ?? (keys[0] === '0' ? [] : {});
  if (typeof current !== 'object') value.fail(`"${keys[0]}" is looked for in a single value`);
  const { key, rest } = nextKey(current, keys);
  const entries = Object.entries(current).map(([name, entry]): Entry => [name, entry, markOf(current, name)]);
  const isList = Array.isArray(current);
  if (isList && !(/^(0|[1-9]\d*)$/.test(key) && Number(key) <= current.length)) {
    value.fail(`"${key}" is not an index of a list of ${current.length}, which counts from 0`);
  }
  const index = entries.findIndex(([name]) => name === key);
  const [, old, oldMark] = entries[index] ?? [];
  const entry: Entry = [key, assign(old, rest, value), rest.length > 0 && oldMark ? oldMark : value.mark];
  const removed = isList && entry[1] === null;
  entries.splice(index < 0 ? entries.length : index, 1, ...(removed ? [] : [entry]));
  const copy = isList ? [] : {};
  for (const [position, [name, item, mark]] of entries.entries()) putEntry(copy, isList ? position : name, item, mark);
  return copy;
}

type Entry = [key: string, value: unknown, mark: SourceMark | undefined];

/** A key that exists may hold dots, as file names and versions do. */
function nextKey(container: object, keys: readonly string[]): { key: string; rest: readonly string[] } {
  let length = keys.length;
  while (length > 1 && !Object.hasOwn(container, keys.slice(0, length).join('.'))) length--;
  return { key: keys.slice(0, length).join('.'), rest: keys.slice(length) };
}
