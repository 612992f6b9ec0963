import type * as z from 'zod';
import { Field } from '../field.js';
import { MAX_DEPTH, tooDeep } from '../read-yaml.js';
import { suggest } from '../suggest.js';

type Issue = z.core.$ZodIssue;

const originals = new WeakMap<WeakKey, Field>();

/** @throws InputError with the line and cause of the first mistake. No cause quotes a value that may be a Secret's. */
export function parse<T>(schema: z.ZodType<T>, field: Field): T {
  const result = schema.safeParse(forSchema(field, 0), { error: causeOf, jitless: true });
  return result.success ? result.data : report(result.error.issues, field);
}

/** The input behind a value that a schema was given. */
export function originalOf(value: unknown): Field {
  return originals.get(value as WeakKey) ?? new Field(value, {});
}

/**
 * The copy of the input that a schema sees. A key with no value counts as absent, so null becomes undefined.
 * A number whose spelling would be lost, such as the version 0.30, becomes a symbol that carries the spelling.
 */
function forSchema(field: Field, depth: number): unknown {
  const { value, mark } = field;
  if (depth > MAX_DEPTH) throw tooDeep(mark);
  if (value === null || value === undefined) return undefined;
  if (value instanceof Date) return value.toISOString();
  const spelling = mark.written === undefined || mark.written === String(value) ? undefined : Symbol(mark.written);
  const copy = typeof value === 'object' ? field.map((child) => forSchema(child, depth + 1)) : spelling;
  if (copy) originals.set(copy, field);
  return copy ?? value;
}

function causeOf(issue: z.core.$ZodRawIssue): string | undefined {
  const keys = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
  if (issue.code === 'unrecognized_keys') return `unknown key "${issue.keys[0]}"${suggest(`${issue.keys[0]}`, keys)}`;
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.expected === 'array') return 'must be a list';
  return keys.length > 0 ? `must be a mapping with ${keys.join(', ')}` : 'must be a mapping';
}

function report(issues: readonly Issue[], root: Field): never {
  const first = issues[0] as Issue;
  // A misspelt key explains what is missing beside it, so it comes first. Zod lists the outermost last.
  const encloses = ({ path }: Issue): boolean => path.every((key, index) => key === first.path[index]);
  const issue = issues.findLast((each) => each.code === 'unrecognized_keys' && encloses(each)) ?? first;
  const field = issue.path.reduce<Field>((parent, key) => parent.get(key), root);
  if (issue.code === 'unrecognized_keys') field.fail(issue.message, field.get(`${issue.keys[0]}`).mark);
  if (issue.code === 'invalid_key') report(issue.issues, field);
  const isWrongType = ({ path, message }: Issue): boolean => path.length === 0 && message.startsWith('must be');
  if (issue.code === 'invalid_union') {
    // Of several forms, the user meant the one whose type is right. Failing that, the first is the usual one.
    report(issue.errors.find((form) => !form.some(isWrongType)) ?? issue.errors[0] ?? [], field);
  }
  return field.fail(field.present ? issue.message : issue.message.replace(/^must be/, 'is missing; it must be'));
}
