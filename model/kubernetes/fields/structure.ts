// Source: kubernetes-sigs/structured-merge-diff v6.3.0, typed/{validate,helpers}.go.
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { entriesOf, isList } from '../plain-data.js';
import { ANY, fieldSchema, type Schema } from '../schema/schema.js';
import { itemElement, showElement } from './path-element.js';

/** Each starts with its path from the value inspected. */
type Problems = readonly string[];

const NONE: Problems = [];

function goValue(value: Json): string {
  if (isList(value)) return `[${value.map(goValue).join(' ')}]`;
  if (!isJsonObject(value)) return value === null ? '<nil>' : String(value);
  const fields = entriesOf(value).map(([key, field]) => `${key}:${goValue(field)}`);
  return `map[${fields.sort().join(' ')}]`;
}

/** As Go's `%#v` has it. */
function goSyntax(value: Json): string {
  if (isList(value)) return `[]interface {}{${value.map(goSyntax).join(', ')}}`;
  if (!isJsonObject(value)) return value === null ? 'interface {}(nil)' : JSON.stringify(value);
  const fields = entriesOf(value).map(([key, field]) => `${JSON.stringify(key)}:${goSyntax(field)}`);
  return `map[string]interface {}{${fields.sort().join(', ')}}`;
}

function scalarProblem({ type }: Schema, value: Json): string | undefined {
  if (type === 'int-or-string') {
    return typeof value === 'object' ? `expected any scalar, got &{${goValue(value)}}` : undefined;
  }
  if (type === 'boolean') return typeof value === type ? undefined : `expected boolean, got &{${goValue(value)}}`;
  if (type === 'string') {
    return typeof value === type
      ? undefined
      : `expected string, got &value.valueUnstructured{Value:${goSyntax(value)}}`;
  }
  const found = isList(value) ? '[]interface {}' : isJsonObject(value) ? 'map[string]interface {}' : typeof value;
  return found === 'number' ? undefined : `expected numeric (int or float), got ${found.replace('boolean', 'bool')}`;
}

function itemProblem(list: Schema, item: Json): string | undefined {
  if (!list.keys) {
    if (item === null) return "associative list without keys has an element that's an explicit null";
    if (typeof item !== 'object') return undefined;
    return isList(item)
      ? 'not supported: associative list with lists as elements'
      : "associative list without keys has an element that's a map type";
  }
  if (item === null) return 'associative list with keys may not have a null element';
  if (!isJsonObject(item)) return 'associative list with keys may not have non-map elements';
  if (list.keys.some((key) => Object.hasOwn(item, key)) || itemElement(list, item) !== 'k:{}') return undefined;
  return `associative list with keys has an element that omits all key fields [${list.keys.map((key) => `"${key}"`).join(' ')}] (and doesn't have default values for any key fields)`;
}

function below(problems: Problems, path: string, found: Problems): Problems {
  return [...problems, ...found.map((problem) => path + problem)];
}

function inspectList(schema: Schema, list: readonly Json[], allowDuplicates: boolean): Problems {
  let problems = NONE;
  const seen = allowDuplicates || schema.atomic || list.length < 2 ? undefined : new Set<string>();
  for (const [index, item] of list.entries()) {
    const flaw = schema.atomic ? undefined : itemProblem(schema, item);
    if (flaw) return [...problems, `: element ${index}: ${flaw}`];
    const shown = (): string => (schema.atomic ? `[${index}]` : showElement(itemElement(schema, item)));
    if (seen && seen.size === seen.add(itemElement(schema, item)).size)
      problems = [...problems, `: duplicate entries for key ${shown()}`];
    const found = inspect(schema.items ?? ANY, item, allowDuplicates);
    if (found.length > 0) problems = below(problems, shown(), found);
  }
  return problems;
}

function inspectMap(schema: Schema, map: JsonObject, allowDuplicates: boolean): Problems {
  let problems = NONE;
  for (const key in map) {
    const [child, field] = [fieldSchema(schema, key), map[key]];
    if (field === undefined) continue;
    if (!child) return [...problems, `.${key}: field not declared in schema`];
    const found = inspect(child, field, allowDuplicates);
    if (found.length > 0) problems = below(problems, `.${key}`, found);
  }
  return problems;
}

function inspect(schema: Schema, value: Json, allowDuplicates: boolean): Problems {
  if (value === null || schema.type === 'any' || (schema.type === 'string' && typeof value === 'string')) return NONE;
  if (schema.type === 'array' && isList(value)) return inspectList(schema, value, allowDuplicates);
  if (schema.type === 'object' && isJsonObject(value)) return inspectMap(schema, value, allowDuplicates);
  const container = schema.type === 'array' ? 'list' : schema.type === 'object' && 'map';
  const problem = container ? `expected ${container}, got &{${goValue(value)}}` : scalarProblem(schema, value);
  return problem ? [`: ${problem}`] : NONE;
}

/** Why the value does not have the schema's structure, if it does not. */
export function structureProblem(schema: Schema, value: Json, allowDuplicates: boolean): string | undefined {
  const problems = inspect(schema, value, allowDuplicates);
  return problems.length > 1 ? `errors:\n  ${problems.join('\n  ')}` : problems[0];
}
