// From an HTTP request to a write. Source: kubernetes/apiserver v0.34.3, pkg/endpoints/handlers.
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { asList, asObject, withPath } from '../plain-data.js';
import { badRequest, causes, invalid, StatusError, unsupportedMediaType } from '../status.js';
import { PATCH_TYPES } from '../write.js';
import type { WriteRequest } from '../write-request.js';
import type { ControlPlane } from './control-plane.js';
import { generatedName } from './generated-name.js';
import { listObjects } from './reads.js';
import { parseBody, strictDecodingError } from './request-body.js';
import { isSet, type Route } from './route.js';

export interface ApiRequest {
  readonly method: string;
  /** With the query string. */
  readonly path: string;
  /** Default `application/json`. A PATCH needs one of the four patch types. */
  readonly contentType?: string;
  /** A value, or JSON or YAML text. */
  readonly body?: unknown;
  /** Asks for a Table, for metadata only or for aggregated discovery, as the HTTP header does. */
  readonly accept?: string;
  /** Names the field manager if the path does not. */
  readonly userAgent?: string;
}

export interface ApiResponse {
  readonly code: number;
  /** The object, list or Status. */
  readonly body: JsonObject;
}

const OBJECT_TYPES = ['application/json', 'application/yaml'];

function verbOf(
  method: string,
  contentType: string,
  { type, name, namespace, subresource }: Route,
): WriteRequest['verb'] {
  if (method === 'PATCH' && name) {
    const patches = Object.entries(PATCH_TYPES).filter(([verb]) => !type.custom || verb !== 'strategicPatch');
    const verb = patches.find(([, mediaType]) => mediaType === contentType)?.[0];
    if (!verb) throw unsupportedMediaType(patches.map(([, mediaType]) => mediaType));
    return verb as WriteRequest['verb'];
  }
  const placed = !type.namespaced || namespace !== undefined;
  const allowed = {
    create: method === 'POST' && !name && placed,
    update: method === 'PUT' && name,
    delete: method === 'DELETE' && !subresource && placed,
  };
  const verb = (['create', 'update', 'delete'] as const).find((each) => allowed[each]);
  if (!verb)
    throw new StatusError(
      405,
      'MethodNotAllowed',
      'the server does not allow this method on the requested resource',
      {},
    );
  if (!OBJECT_TYPES.includes(contentType)) throw unsupportedMediaType(OBJECT_TYPES);
  return verb;
}

/** A create takes the object's name from the body. */
function named(body: Json | undefined, revision: number): { name: string; body: Json | undefined } {
  const { name, generateName } = asObject(valueAt(body, 'metadata'));
  if (name || typeof generateName !== 'string' || !generateName)
    return { name: typeof name === 'string' ? name : '', body };
  const generated = generatedName(generateName, revision);
  return { name: generated, body: withPath(asObject(body), ['metadata', 'name'], generated) };
}

function isDryRun(verb: WriteRequest['verb'], query: URLSearchParams, body: Json | undefined): boolean {
  const values = verb === 'delete' ? asList(valueAt(body, 'dryRun')) : query.getAll('dryRun');
  if (values.every((value) => value === 'All')) return values.length > 0;
  const kind =
    { create: 'CreateOptions', update: 'UpdateOptions', delete: 'DeleteOptions' }[verb as string] ?? 'PatchOptions';
  throw invalid({ group: 'meta.k8s.io', kind }, '', [causes.unsupported('dryRun', values, ['All'])]);
}

function checkStrictly({ type, query, subresource }: Route, { verb, body }: WriteRequest): void {
  if (query.get('fieldValidation') !== 'Strict' || subresource === 'scale' || (verb !== 'create' && verb !== 'update'))
    return;
  const error = strictDecodingError(type, body);
  if (error) throw badRequest(error);
}

export function handleWrite(plane: ControlPlane, route: Route, request: ApiRequest): ApiResponse {
  const { type, namespace, name, subresource, query } = route;
  // A delete without a body may name any type, as there is nothing to decode.
  const isBare = request.method.toUpperCase() === 'DELETE' && !request.body;
  const contentType = (!isBare && request.contentType?.split(';')[0]?.trim()) || 'application/json';
  const verb = verbOf(request.method.toUpperCase(), contentType, route);
  // DeleteOptions come from the body if there is one, and only otherwise from the query.
  const options = { propagationPolicy: query.get('propagationPolicy'), dryRun: query.getAll('dryRun') };
  const body = parseBody(request.body, contentType) ?? (verb === 'delete' ? options : undefined);
  if (type.kind.endsWith('AccessReview') && !type.custom && verb === 'create')
    return { code: 201, body: { ...asObject(body), status: { allowed: true } } };
  const created = verb === 'create' ? named(body, plane.storage.revision) : undefined;
  const write: WriteRequest = {
    verb,
    namespace,
    subresource,
    name: created?.name ?? name ?? '',
    body: created?.body ?? body,
    manager: query.get('fieldManager') || (verb === 'apply' ? '' : request.userAgent?.split('/')[0] || undefined),
    force: isSet(query, 'force'),
    dryRun: isDryRun(verb, query, body),
  };
  checkStrictly(route, write);
  if (verb !== 'delete' || name) return plane.submit(type, write);
  const list = listObjects(plane.storage, route);
  for (const { metadata } of list.items) plane.submit(type, { ...write, name: metadata.name });
  return { code: 200, body: list };
}
