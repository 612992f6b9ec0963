import { types } from 'node:util';
import { hiddenFields, outerVariables, scriptOf } from './closures.js';
import { isUsersFile } from './source-location.js';

/** Reads one variable, or the contents of one object, that users' code can reach from outside itself. */
interface Probe {
  readonly name: string;
  read(): readonly unknown[];
}

const WORDS = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
/** The names before an `=`, `+=` and the like, or beside `++` and `--`. To match too many only costs time. */
const ASSIGNED =
  /[\p{ID_Continue}$]+(?=[\p{ID_Continue}$\s,\]}]*(?:[-+*/%&|^?]*=(?![=>])|\+\+|--))|(?<=\+\+|--)[\p{ID_Continue}$]+/gu;
const GLOBALS = /(?<=\b(?:globalThis|global)\.)[\p{ID_Continue}$]+/gu;

const isObject = (value: unknown): value is object => Object(value) === value;
const isPlain = (value: object): boolean =>
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
const isCollection = (value: object): boolean => Array.isArray(value) || types.isMap(value) || types.isSet(value);

/** Getters are left out, since reading them could do anything. */
function contentsOf(object: object): unknown[] {
  if (types.isMap(object) || types.isSet(object)) return [...object.entries()].flat();
  if (Array.isArray(object)) return [...object];
  return Object.keys(object).flatMap((key) => [key, Object.getOwnPropertyDescriptor(object, key)?.value]);
}

const usersCode = new WeakMap<object, boolean>();

function isUsersCode(code: unknown): boolean {
  if (typeof code !== 'function') return false;
  if (!usersCode.has(code)) usersCode.set(code, isUsersFile(scriptOf(code)));
  return usersCode.get(code) === true;
}

/** Loaders turn each import into a field of an object that stands for the module. */
const isModule = (value: unknown): value is object =>
  isObject(value) && isPlain(value) && (Symbol.toStringTag in value || '__esModule' in value);

/** Finds all that users' functions can reach through the variables that they name. Libraries' caches are left out. */
class Walk {
  readonly probes: Probe[] = [];
  readonly functions = new Set<() => unknown>();
  readonly texts = new Set<string>();
  /** It is remembered, because XState starts a machine twice and drops what the first start throws. */
  changed: string | undefined;
  private readonly seen = new Map<object, string | undefined>();

  /** Without a variable's name, the value only holds functions, as a machine's definition does. */
  visit(value: unknown, name?: string): void {
    if (typeof value === 'string') this.texts.add(value);
    if (!isObject(value) || this.seen.get(value) || (this.seen.has(value) && !name)) return;
    this.seen.set(value, name);
    if (typeof value === 'function') this.visitFunction(value, name);
    else if (isPlain(value) || isCollection(value)) this.visitContents(value, name);
    else if (isUsersCode(value.constructor)) this.visitInstance(value, name);
  }

  private visitContents(object: object, name: string | undefined): void {
    if (name) this.probes.push({ name, read: () => contentsOf(object) });
    for (const each of contentsOf(object)) this.visit(each, name);
  }

  private visitInstance(object: object, name: string | undefined): void {
    this.visitContents(object, name);
    this.visit(object.constructor, name);
    const read = (): unknown[] => [...hiddenFields(object).values()];
    if (name && read().length > 0) this.probes.push({ name, read });
    for (const each of read()) this.visit(each, name);
  }

  private visitFunction(code: object, name: string | undefined): void {
    const isUsers = isUsersCode(code);
    // A library's function may hold users' ones, as what XState's `assign` gives does.
    this.visitContents(code, isUsers ? name : undefined);
    for (const each of hiddenFields(code).values()) this.visit(each, name ?? 'this');
    if (!isUsers) return;
    this.functions.add(code as () => unknown);
    this.visit(Object.getPrototypeOf(code), name);
    const source = Function.prototype.toString.call(code);
    const words = new Set(source.match(WORDS));
    const variables = outerVariables(code, words);
    for (const name of new Set(source.match(ASSIGNED))) {
      const read = (): unknown[] => [outerVariables(code, new Set([name])).get(name)];
      if (variables.has(name)) this.probes.push({ name, read });
    }
    for (const name of new Set(source.match(GLOBALS))) {
      this.probes.push({ name, read: () => [Reflect.get(globalThis, name)] });
      variables.set(name, Reflect.get(globalThis, name));
    }
    for (const [name, value] of variables) {
      if (!isModule(value)) this.visit(value, name);
      else for (const field of Object.keys(value)) if (words.has(field)) this.visit(Reflect.get(value, field), field);
    }
  }
}

const walks = new WeakMap<object, Walk>();

function walkFrom(code: object): Walk {
  const walk = walks.get(code) ?? new Walk();
  if (!walks.has(code)) walk.visit(code);
  walks.set(code, walk);
  return walk;
}

/** The functions of users' own that this code holds or can call. */
export const usersFunctionsIn = (code: object): (() => unknown)[] => [...walkFrom(code).functions];

/** Whether the word is in one of those functions, or in a text that they can read. */
export const mentions = (code: object, word: string): boolean =>
  [...usersFunctionsIn(code), ...walkFrom(code).texts].some((each) => String(each).includes(word));

/**
 * Call it before users' code runs. What it gives names a variable outside the code that has changed since.
 * Running the code twice would not show a change that is the same both times, such as adding a name to a set.
 */
export function watchOutsideState(code: object): () => string | undefined {
  const walk = walkFrom(code);
  const before = walk.probes.map(({ read }) => read());
  const differs = ({ read }: Probe, index: number): boolean => {
    const [was = [], is] = [before[index], read()];
    return was.length !== is.length || was.some((value, at) => !Object.is(value, is[at]));
  };
  return () => (walk.changed ??= walk.probes.find(differs)?.name);
}
