// Sets of paths, held directly as fieldsV1 tries so that unchanged parts are shared with the stored object.
// Source: kubernetes-sigs/structured-merge-diff v6.3.0, fieldpath/{set,serialize}.go.
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { goJson, isEmpty } from '../plain-data.js';
import { compareElements, showElement } from './path-element.js';

export type Trie = { readonly [element: string]: Trie };
/** `undefined` is the empty set; `{}` is the set of the node itself. */
export type FieldSet = Trie | undefined;
export type Children = Record<string, Trie>;

export const SELF: Trie = Object.freeze({});

export function isMember(set: FieldSet): boolean {
  return set !== undefined && (set === SELF || '.' in set || isEmpty(set));
}

export function node(member: boolean, children: Children): FieldSet {
  if (isEmpty(children)) return member ? SELF : undefined;
  return member ? { '.': SELF, ...children } : children;
}

export function withSelf(set: FieldSet): Trie {
  if (!set) return SELF;
  return isMember(set) ? set : { '.': SELF, ...set };
}

/** Rebuilds a node from its children; the same node if nothing differs. */
export function mapTrie(set: Trie, member: boolean, change: (child: Trie, element: string) => FieldSet): FieldSet {
  const children: Children = {};
  let same = member === isMember(set);
  for (const element in set) {
    if (element === '.') continue;
    const child = change(set[element] as Trie, element);
    if (child) children[element] = child;
    same &&= child === set[element];
  }
  return same ? set : node(member, children);
}

export function union(a: FieldSet, b: FieldSet): FieldSet {
  if (!a || !b || a === b) return a ?? b;
  const member = isMember(a) || isMember(b);
  const merged = mapTrie(a, member, (child, element) => union(child, b[element])) as Trie;
  const extra = Object.entries(b).filter(([element]) => element !== '.' && !a[element]);
  return extra.length === 0 ? merged : { ...(member && { '.': SELF }), ...merged, ...Object.fromEntries(extra) };
}

export function difference(a: FieldSet, b: FieldSet): FieldSet {
  if (!a || !b) return a;
  return mapTrie(a, isMember(a) && !isMember(b), (child, element) => difference(child, b[element]));
}

/** Also takes away everything below the members of `b`. */
export function withoutSubtrees(a: FieldSet, b: FieldSet): FieldSet {
  if (!a || !b) return a;
  if (isMember(b)) return undefined;
  return mapTrie(a, isMember(a), (child, element) => withoutSubtrees(child, b[element]));
}

export function intersection(a: FieldSet, b: FieldSet): FieldSet {
  if (!a || !b) return undefined;
  return mapTrie(a, isMember(a) && isMember(b), (child, element) => intersection(child, b[element]));
}

export function setOfPaths(...paths: readonly (readonly string[])[]): FieldSet {
  const single = (path: readonly string[]): Trie => path.reduceRight<Trie>((set, key) => ({ [`f:${key}`]: set }), SELF);
  return paths.map(single).reduce<FieldSet>(union, undefined);
}

/** Every member as a dotted path, in the server's order: a level's members come before deeper ones. */
export function pathsOf(set: FieldSet, prefix = ''): string[] {
  if (!set) return [];
  const elements = Object.keys(set)
    .filter((element) => element !== '.')
    .sort(compareElements);
  return [
    ...elements.filter((element) => isMember(set[element])).map((element) => prefix + showElement(element)),
    ...elements.flatMap((element) => pathsOf(set[element], prefix + showElement(element))),
  ];
}

/** Reads a trie that a client sent. Throws SyntaxError if it is malformed; unknown kinds of element are skipped. */
export function parseTrie(value: Json | undefined): FieldSet {
  if (!isJsonObject(value)) throw new SyntaxError('a fieldsV1 node must be an object');
  const children: Children = {};
  for (const [key, child] of Object.entries(value)) {
    if (key === '.') continue;
    if (key[1] !== ':') throw new SyntaxError(`missing colon: ${key}`);
    if (!'fkvi'.includes(key.charAt(0))) continue;
    const element = key[0] === 'f' ? key : key.slice(0, 2) + goJson(JSON.parse(key.slice(2)));
    children[element] = parseTrie(child) ?? SELF;
  }
  return node('.' in value, children);
}
