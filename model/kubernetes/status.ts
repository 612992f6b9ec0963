// Source: kubernetes/apimachinery v0.34.3, pkg/api/errors/errors.go and pkg/util/validation/field/errors.go.
import type { Json, JsonObject } from '../../src/engine/json.js';
import { qualified } from './object.js';
import { goJson } from './plain-data.js';

export type Cause = { readonly reason: string; readonly message: string; readonly field: string };
export type Named = { readonly group: string; readonly plural: string; readonly kind: string };

/** Thrown to end a request. It does not extend Error, because a search throws many and stack traces are slow. */
export class StatusError {
  constructor(
    readonly code: number,
    readonly reason: string | undefined,
    readonly message: string,
    readonly details?: JsonObject,
  ) {}

  get status(): JsonObject {
    const { code, reason, message, details } = this;
    const status = { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', message };
    return { ...status, ...(reason && { reason }), ...(details && { details }), code };
  }
}

export function statusDetails(type: Named, name: string): JsonObject {
  return { name, ...(type.group && { group: type.group }), kind: type.plural };
}

function described(type: Named, name: string): string {
  return `${qualified(type.plural, type.group)} ${JSON.stringify(name)}`;
}

export function badRequest(message: string): StatusError {
  return new StatusError(400, 'BadRequest', message);
}

export function serverError(message: string): StatusError {
  return new StatusError(500, undefined, message);
}

export function notFound(type: Named, name: string): StatusError {
  return new StatusError(404, 'NotFound', `${described(type, name)} not found`, statusDetails(type, name));
}

export function noSuchResource(): StatusError {
  return new StatusError(404, 'NotFound', 'the server could not find the requested resource', {});
}

export function alreadyExists(type: Named, name: string, terminating: boolean): StatusError {
  const message = `${terminating ? 'object is being deleted: ' : ''}${described(type, name)} already exists`;
  return new StatusError(409, 'AlreadyExists', message, statusDetails(type, name));
}

export const STALE = 'the object has been modified; please apply your changes to the latest version and try again';

export function conflict(type: Named, name: string, why: string): StatusError {
  const message = `Operation cannot be fulfilled on ${described(type, name)}: ${why}`;
  return new StatusError(409, 'Conflict', message, statusDetails(type, name));
}

export function forbidden(type: Named, name: string, why: string, causes?: readonly Cause[]): StatusError {
  const details = { ...statusDetails(type, name), ...(causes && { causes }) };
  return new StatusError(403, 'Forbidden', `${described(type, name)} is forbidden: ${why}`, details);
}

export function unsupportedMediaType(accepted: readonly string[]): StatusError {
  const message = `the body of the request was in an unknown format - accepted media types include: ${accepted.join(', ')}`;
  return new StatusError(415, 'UnsupportedMediaType', message);
}

export function invalid(type: Omit<Named, 'plural'>, name: string, causes: readonly Cause[]): StatusError {
  const lines = [...new Set(causes.map(({ field, message }) => `${field}: ${message}`))];
  const list = lines.length === 1 ? lines[0] : `[${lines.join(', ')}]`;
  const message = `${qualified(type.kind, type.group)} ${JSON.stringify(name)} is invalid: ${list}`;
  const details = { ...(name && { name }), ...(type.group && { group: type.group }), kind: type.kind, causes };
  return new StatusError(422, 'Invalid', message, details);
}

function shown(value: Json | undefined): string {
  return typeof value === 'string' ? JSON.stringify(value) : goJson(value ?? null);
}

function cause(reason: string, field: string, ...parts: readonly string[]): Cause {
  return { reason: `FieldValue${reason}`, message: parts.filter(Boolean).join(': '), field };
}

export const causes = {
  required: (field: string, detail = ''): Cause => cause('Required', field, 'Required value', detail),
  forbidden: (field: string, detail: string): Cause => cause('Forbidden', field, 'Forbidden', detail),
  invalid: (field: string, value: Json | undefined, detail: string): Cause =>
    cause('Invalid', field, 'Invalid value', shown(value), detail),
  wrongType: (field: string, value: Json, detail: string): Cause =>
    cause('TypeInvalid', field, 'Invalid value', shown(value), detail),
  duplicate: (field: string, value: Json): Cause => cause('Duplicate', field, 'Duplicate value', shown(value)),
  notFound: (field: string, value: Json): Cause => cause('NotFound', field, 'Not found', shown(value)),
  tooLong: (field: string, limit: number): Cause =>
    cause('TooLong', field, 'Too long', `may not be more than ${limit} ${limit === 1 ? 'byte' : 'bytes'}`),
  tooMany: (field: string, count: number, limit: number): Cause =>
    cause('TooMany', field, 'Too many', `${count}`, `must have at most ${limit} ${limit === 1 ? 'item' : 'items'}`),
  unsupported: (field: string, value: Json | undefined, supported: readonly Json[]): Cause => {
    const values = supported.map((item) => JSON.stringify(typeof item === 'string' ? item : goJson(item)));
    return cause('NotSupported', field, 'Unsupported value', shown(value), `supported values: ${values.join(', ')}`);
  },
};
