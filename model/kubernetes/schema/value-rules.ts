// Source: kubernetes/kube-openapi pkg/validation/validate/{values,validator}.go.

import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { compilePattern } from '../../remotes/go-regexp.js';
import { entriesOf, isList } from '../plain-data.js';
import { type Cause, causes } from '../status.js';
import { time } from './go-types.js';

/** Syntax that JavaScript lacks, or reads otherwise. */
export const GO_PATTERN = /\[:\^?\w+:\]|\\[pPAzQ]|\(\?[a-zA-Z]/;

const patterns = new Map<string, (value: string) => boolean>();

function goMatcher(pattern: string): (value: string) => boolean {
  const compiled = compilePattern(pattern);
  return (value) => 'error' in compiled || compiled.matcher(value).find();
}

/** Most patterns mean the same in JavaScript, which spares loading Go's engine. */
function matcherOf(pattern: string): (value: string) => boolean {
  if (GO_PATTERN.test(pattern)) return goMatcher(pattern);
  try {
    const native = new RegExp(pattern);
    return (value) => native.test(value);
  } catch {
    return goMatcher(pattern);
  }
}

function matches(pattern: string, value: string): boolean {
  if (!patterns.has(pattern)) patterns.set(pattern, matcherOf(pattern));
  return patterns.get(pattern)?.(value) ?? true;
}

function broken(path: string, value: Json, rule: string): Cause[] {
  return [causes.invalid(path, value, `${path} in body ${rule}`)];
}

function textCauses({ minLength, maxLength, pattern }: JsonObject, value: string, path: string): Cause[] {
  if (typeof maxLength === 'number' && [...value].length > maxLength) return [causes.tooLong(path, maxLength)];
  if (typeof minLength === 'number' && [...value].length < minLength) {
    return broken(path, value, `should be at least ${minLength} chars long`);
  }
  return typeof pattern !== 'string' || matches(pattern, value) ? [] : broken(path, value, `should match '${pattern}'`);
}

function numberCauses(rules: JsonObject, value: number, path: string): Cause[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = rules;
  const found: Cause[] = [];
  if (typeof multipleOf === 'number' && Math.abs(value / multipleOf - Math.round(value / multipleOf)) > 1e-9) {
    found.push(...broken(path, value, `should be a multiple of ${multipleOf}`));
  }
  if (typeof minimum === 'number' && (exclusiveMinimum ? value <= minimum : value < minimum)) {
    found.push(...broken(path, value, `should be greater than ${exclusiveMinimum ? '' : 'or equal to '}${minimum}`));
  }
  if (typeof maximum === 'number' && (exclusiveMaximum ? value >= maximum : value > maximum)) {
    found.push(...broken(path, value, `should be less than ${exclusiveMaximum ? '' : 'or equal to '}${maximum}`));
  }
  return found;
}

function sizeCauses(size: number, [least, most]: readonly (Json | undefined)[], noun: string, path: string): Cause[] {
  if (typeof most === 'number' && size > most) return [causes.tooMany(path, size, most)];
  return typeof least === 'number' && size < least ? broken(path, size, `should have at least ${least} ${noun}`) : [];
}

/** The rules on one value: lengths, bounds, pattern, enum and the date-time format. */
export function valueRuleCauses(rules: JsonObject, value: Json, path: string): Cause[] {
  const found: Cause[] = [];
  if (typeof value === 'string') {
    found.push(...textCauses(rules, value, path));
    if (rules.format === 'date-time' && time.canonical?.(value) === undefined) {
      found.push(causes.wrongType(path, value, `${path} in body must be of type date-time: ${JSON.stringify(value)}`));
    }
  } else if (typeof value === 'number') found.push(...numberCauses(rules, value, path));
  else if (isList(value)) found.push(...sizeCauses(value.length, [rules.minItems, rules.maxItems], 'items', path));
  else if (isJsonObject(value) && (rules.minProperties ?? rules.maxProperties) !== undefined) {
    found.push(...sizeCauses(entriesOf(value).length, [rules.minProperties, rules.maxProperties], 'properties', path));
  }
  if (isList(rules.enum) && !rules.enum.some((allowed) => value !== null && jsonEqual(allowed, value))) {
    found.push(causes.unsupported(path, value, rules.enum));
  }
  return found;
}
