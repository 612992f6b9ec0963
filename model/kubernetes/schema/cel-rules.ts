// Source: kubernetes/apiextensions-apiserver v0.34.3, pkg/apiserver/schema/cel/validation.go and
// pkg/registry/customresource/strategy.go; apiserver pkg/cel/escaping.go.

import { createRequire } from 'node:module';
import type { Environment } from '@marcbachmann/cel-js';
import { memoize } from '../../../src/engine/collections.js';
import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { itemElement } from '../fields/path-element.js';
import { asList, asObject, entriesOf, isList, own } from '../plain-data.js';
import { type Cause, causes } from '../status.js';
import { ANY, fieldSchema, type Schema } from './schema.js';
import { GO_PATTERN } from './value-rules.js';

type Variables = { readonly self: unknown; readonly oldSelf?: unknown };
type Program = (variables: Variables) => unknown;

let environment: Environment | undefined;
const programs = new Map<string, Program | undefined>();

/** Kubernetes compares sets and map lists in any order, and the library does not. */
const EQUALS_LIST = /[!=]=\s*\[[^\]]*,/;
/** Kubernetes gives strings of these formats other types. */
const TYPED_FORMATS: readonly Json[] = ['byte', 'date', 'date-time', 'duration'];

/** Undefined for an expression that the library can't run. It is loaded at the first rule, as most runs have none. */
function programOf(expression: string): Program | undefined {
  if (!programs.has(expression)) {
    if (!environment) {
      const cel: typeof import('@marcbachmann/cel-js') = createRequire(import.meta.url)('@marcbachmann/cel-js');
      environment = new cel.Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true });
    }
    // The library reads patterns as JavaScript does.
    const isRunnable =
      !GO_PATTERN.test(expression) && !EQUALS_LIST.test(expression) && environment.check(expression).valid;
    programs.set(expression, isRunnable ? environment.parse(expression) : undefined);
  }
  return programs.get(expression);
}

const RESERVED = new Set(
  'true false null in as break const continue else for function if import let loop package namespace return var void while'.split(
    ' ',
  ),
);
const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };

const escaped = (name: string): string[] =>
  RESERVED.has(name) ? [name, `__${name}__`] : [name.replace(/__|[./-]/g, (found) => `__${ESCAPES[found]}__`)];

/** Stands for a value that a rule can't be trusted with. Any use of it but `has` is an error. */
class Opaque {}

/** `sorts`: sets and map lists are put in one order, so that they can be compared with their old selves. */
function celValue(schema: Schema, value: Json, sorts: boolean): unknown {
  if (typeof value === 'number') return schema.type !== 'number' && Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value === 'string') return TYPED_FORMATS.includes(schema.rules?.format ?? '') ? new Opaque() : value;
  if (isList(value)) {
    const items = value.map((item) => [JSON.stringify(item), celValue(schema.items ?? ANY, item, sorts)] as const);
    const ordered =
      !sorts || schema.atomic || schema.type === 'any' ? items : items.sort(([a], [b]) => (a < b ? -1 : 1));
    return ordered.map(([, item]) => item);
  }
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    entriesOf(value).flatMap(([key, field]) => {
      const isDeclared = schema.fields?.has(key);
      if (isDeclared && field === null) return [];
      const converted = celValue(fieldSchema(schema, key) ?? ANY, field, sorts);
      return (isDeclared ? escaped(key) : [key]).map((name) => [name, converted]);
    }),
  );
}

/** The result, or the field that was missing. Any other error may be the library's, and gives undefined. */
function evaluate(expression: Json | undefined, variables: Variables): { value?: unknown; missing?: string } {
  try {
    return { value: typeof expression === 'string' ? programOf(expression)?.(variables) : undefined };
  } catch (error) {
    return { missing: /^No such key: (\w+)/.exec((error as Error).message)?.[1] };
  }
}

const rulesOf = (schema: Schema): JsonObject[] => asList(schema.rules?.['x-kubernetes-validations']).map(asObject);

const hasRules: (schema: Schema) => boolean = memoize(
  (schema) =>
    schema.rules !== undefined &&
    (rulesOf(schema).length > 0 ||
      [...(schema.fields?.values() ?? []), schema.items, schema.values].some((child) => child && hasRules(child))),
);

function brokenRule({ reason, fieldPath }: JsonObject, type: string, path: string, detail: string): Cause {
  const field = `${path}${fieldPath ?? ''}`.replace(/^\./, '') || '<nil>';
  if (reason === 'FieldValueForbidden') return causes.forbidden(field, detail);
  if (reason === 'FieldValueRequired') return causes.required(field, detail);
  return reason === 'FieldValueDuplicate' ? causes.duplicate(field, type) : causes.invalid(field, type, detail);
}

function ownCauses(schema: Schema, value: Json, old: Json | undefined, path: string): Cause[] {
  return rulesOf(schema).flatMap((rule) => {
    const isTransition = /\boldSelf\b/.test(String(rule.rule));
    if (rule.optionalOldSelf || (isTransition && (old ?? null) === null)) return [];
    const variables = { self: celValue(schema, value, isTransition), oldSelf: celValue(schema, old ?? null, true) };
    const { value: holds, missing } = evaluate(rule.rule, variables);
    const named = String(rule.message ?? rule.rule).trim();
    if (missing)
      return [causes.invalid(path || '<nil>', schema.type, `no such key: ${missing} evaluating rule: ${named}`)];
    if (holds !== false) return [];
    const { value: worded } = evaluate(rule.messageExpression, variables);
    const fallback = rule.message ? named : `failed rule: ${named}`;
    return [
      brokenRule(rule, schema.type, path, typeof worded === 'string' && worded.trim() ? worded.trim() : fallback),
    ];
  });
}

function ruleCauses(schema: Schema, value: Json, old: Json | undefined, path: string): Cause[] {
  // Ratcheting: a value that the write leaves as it was is never blamed.
  if (value === null || !hasRules(schema) || jsonEqual(value, old)) return [];
  const found = ownCauses(schema, value, old, path);
  for (const [index, item] of asList(value).entries()) {
    const before = schema.keys && asList(old).find((each) => itemElement(schema, each) === itemElement(schema, item));
    found.push(...ruleCauses(schema.items ?? ANY, item, before, `${path}[${index}]`));
  }
  for (const [key, field] of entriesOf(asObject(value))) {
    const at = schema.fields?.has(key) ? [path, key].filter(Boolean).join('.') : `${path}[${key}]`;
    found.push(...ruleCauses(fieldSchema(schema, key) ?? ANY, field, own(asObject(old), key), at));
  }
  return found;
}

const BLOCKING = /^FieldValue(NotSupported|Required|TooLong|TooMany|TypeInvalid)$/;
const UNCHECKED =
  'some validation rules were not checked because the object was invalid; correct the existing errors to complete validation';

/** What the schema's `x-kubernetes-validations` add to the causes that were `found` without them. */
export function celCauses(schema: Schema, object: Json, old: Json | undefined, found: readonly Cause[]): Cause[] {
  if (!hasRules(schema)) return [];
  const isBlocked = found.some(({ reason }) => BLOCKING.test(reason));
  return isBlocked ? [causes.invalid('<nil>', null, UNCHECKED)] : ruleCauses(schema, object, old, '');
}
