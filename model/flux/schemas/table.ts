import { memoize } from '../../../src/engine/collections.js';
import type { Json, JsonObject } from '../../../src/engine/json.js';
import { asList } from '../../kubernetes/plain-data.js';
import { RELEASES } from '../releases.js';
import { PATTERNS, RULES } from './constraints.js';

/** What is known of one kind's schema. docs/flux/schemas.md has the notation, and says how the facts were drawn. */
export interface Table {
  /** Each API version with the releases that serve it. The last that a release serves is the one that it stores. */
  readonly served: string;
  /** A line for each field, `name type facts @ when`, below its parent. A line `+ facts @ when` adds to that parent. */
  readonly fields: string;
}

/** `v1,v1beta2:0.35.0..2.7.0`, in which each part is optional. The last release is not included. */
interface Span {
  readonly versions?: readonly string[];
  readonly from: number;
  readonly until: number;
}

interface Line {
  readonly name: string;
  readonly words: readonly string[];
  /** Empty if it holds wherever its parent does. */
  readonly when: readonly Span[];
  readonly below: Line[];
}

const POSITIONS = new Map(RELEASES.map(({ flux }, index) => [flux, index]));

function positionOf(flux: string): number {
  const position = POSITIONS.get(flux);
  if (position === undefined) throw new Error(`${flux} is not a release of Flux`);
  return position;
}

function spanOf(text: string): Span {
  const parts = text.split(':');
  const [from, until] = parts.find((part) => part.includes('..'))?.split('..') ?? [];
  return {
    versions: parts.find((part) => part.startsWith('v'))?.split(','),
    from: from ? positionOf(from) : 0,
    until: until ? positionOf(until) : RELEASES.length,
  };
}

const linesOf = memoize(({ fields }: Table): Line => {
  const parents: Line[] = [{ name: '', words: ['object'], when: [], below: [] }];
  for (const text of fields.trim().split('\n')) {
    const [fact = '', when] = text.trimStart().split(' @ ');
    const [name = '', ...words] = fact.split(' ');
    const depth = text.search(/\S/) / 2;
    const line = { name, words, when: when?.split(' ').map(spanOf) ?? [], below: [] };
    parents[depth]?.below.push(line);
    parents[depth + 1] = line;
  }
  return parents[0] as Line;
});

const spansOf = memoize(({ served }: Table) => served.split(' ').map(spanOf));

const changesIn = memoize((table: Table): number[] => {
  const below = (line: Line): Span[] => [...line.when, ...line.below.flatMap(below)];
  return [...spansOf(table), ...below(linesOf(table))].flatMap(({ from, until }) => [from, until]);
});

/** The same for all the releases between two changes of a fact. */
export function eraOf(table: Table, flux: string): number {
  const position = positionOf(flux);
  return changesIn(table).reduce((latest, change) => (change <= position ? Math.max(latest, change) : latest), 0);
}

const covers = ({ from, until }: Span, position: number): boolean => from <= position && position < until;

/** The API versions that a release serves, oldest first. */
export function servedIn(table: Table, flux: string): string[] {
  return spansOf(table).flatMap((span) => (covers(span, positionOf(flux)) && span.versions) || []);
}

export function lastToServe(table: Table, version: string): string | undefined {
  const span = spansOf(table).find(({ versions }) => versions?.includes(version));
  return span && RELEASES[span.until - 1]?.flux;
}

function keyword(node: JsonObject, fact: string): JsonObject {
  const [name = '', value = ''] = fact.split(/=(.*)/);
  switch (name) {
    case 'open':
      return { 'x-kubernetes-preserve-unknown-fields': true };
    case 'map':
    case 'list':
      return { [`x-kubernetes-${name}-type`]: value };
    case 'keys':
      return { 'x-kubernetes-list-map-keys': value.split('|') };
    case 'enum':
      return { enum: value.split('|') };
    case 'default':
      return { default: node.type === 'string' ? value : (JSON.parse(value) as Json) };
    case 'pattern':
      return { pattern: PATTERNS[value] };
    case 'format':
      return { format: value };
    case 'rule': {
      const [rule, message] = RULES[value] ?? [];
      return { 'x-kubernetes-validations': [...asList(node['x-kubernetes-validations']), { message, rule }] };
    }
    default:
      return { [name]: Number(value) };
  }
}

const withFacts = (node: JsonObject, facts: readonly string[]): JsonObject =>
  facts.reduce((built, fact) => Object.assign(built, keyword(built, fact)), node);

/** A fact about the items of a list, or the values of a map. */
const EACH = 'each:';

function fieldOf(line: Line, holds: (line: Line) => boolean): { schema: JsonObject; isRequired: boolean } {
  const below = line.below.filter(holds);
  const [type = '', ...facts] = [...line.words, ...below.flatMap(({ name, words }) => (name === '+' ? words : []))];
  const fields = below.filter(({ name }) => name !== '+').map((each) => ({ name: each.name, ...fieldOf(each, holds) }));
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  const [, base, container] = /^(\w+)(.*)$/.exec(type) ?? [];
  const inner: JsonObject = withFacts(
    {
      ...(base !== 'any' && { type: base }),
      ...(fields.length > 0 && { properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])) }),
      ...(required.length > 0 && { required }),
    },
    facts.filter((fact) => fact.startsWith(EACH)).map((fact) => fact.slice(EACH.length)),
  );
  const outer = container === '[]' ? { type: 'array', items: inner } : { type: 'object', additionalProperties: inner };
  const own = facts.filter((fact) => fact !== 'required' && !fact.startsWith(EACH));
  return { schema: withFacts(container ? outer : inner, own), isRequired: facts.includes('required') };
}

/** The `openAPIV3Schema` of one version on one release, less the fields that every object has. */
export function schemaIn(table: Table, version: string, flux: string): JsonObject {
  const position = positionOf(flux);
  const holds = ({ when }: Line): boolean =>
    when.length === 0 || when.some((span) => covers(span, position) && (span.versions?.includes(version) ?? true));
  return fieldOf(linesOf(table), holds).schema;
}
