import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { SchemaMistake } from '../input-error.js';

export const same = <T>(value: T): T => value;

/** Leaves out the keys that have no value. */
export function compact<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, entry]) => entry !== undefined)) as T;
}

const ANYTHING = z.any();

/** A value that has one form in a file and another in memory. `read` may call `refuse`. */
export function convert<Written extends z.ZodType, T>(
  written: Written,
  read: (value: z.output<Written>) => T,
  write: (value: T) => z.output<Written>,
): z.ZodCodec<Written, z.ZodType<T, T>> {
  const decode = (input: z.output<Written>, { issues }: z.core.ParsePayload): T => {
    try {
      return read(input);
    } catch (error) {
      if (!(error instanceof SchemaMistake)) throw error;
      issues.push({ code: 'custom', message: error.cause, path: error.path, input });
      return z.NEVER;
    }
  };
  return z.codec(written, ANYTHING as z.ZodType<T, T>, { decode, encode: write });
}

export const list = <T, In>(item: z.ZodType<T, In>): z.ZodType<readonly T[], readonly In[]> => z.array(item);

export const mapping = <Shape extends z.ZodRawShape>(shape: Shape) => convert(z.strictObject(shape), compact, same);

// `describe` would copy the schema, which slows every start.
export function optional<S extends z.ZodType>(schema: S, description: string): z.ZodOptional<S> {
  const result = z.optional(schema);
  z.globalRegistry.add(result, { description });
  return result;
}

/** An optional key, which reads as `empty` when it is absent, and is not written when it equals that. */
export function orElse<T, Written>(schema: z.ZodType<T, Written>, empty: NoInfer<T>, description: string) {
  const write = (value: T) => (isDeepStrictEqual(value, empty) ? undefined : value);
  return convert(optional(schema, description), (value): T => value ?? structuredClone(empty), write);
}
