import type { ResourceType } from '../resource-type.js';
import { badRequest, noSuchResource } from '../status.js';
import { subresourcesOf } from '../write.js';
import type { WriteRequest } from '../write-request.js';
import type { ControlPlane } from './control-plane.js';

export interface ParsedPath {
  readonly segments: readonly string[];
  readonly query: URLSearchParams;
}

export interface Route {
  readonly type: ResourceType;
  readonly namespace?: string;
  readonly name?: string;
  readonly subresource?: WriteRequest['subresource'];
  readonly query: URLSearchParams;
}

export function parsePath(path: string): ParsedPath {
  const [, pathname = '', search = ''] = /^([^?]*)\??(.*)$/s.exec(path) ?? [];
  try {
    return {
      segments: pathname
        .split('/')
        .filter(Boolean)
        .map((part) => (part.includes('%') ? decodeURIComponent(part) : part)),
      query: new URLSearchParams(search),
    };
  } catch {
    throw badRequest(`the path is not properly escaped: ${pathname}`);
  }
}

/** The API group and version that a path starts with, and what follows them. */
export function splitVersion(segments: readonly string[]): { group?: string; version?: string; rest: string[] } {
  const [root, ...below] = segments;
  if (root !== 'api' && root !== 'apis') return { rest: [] };
  const [group, version, ...rest] = root === 'api' ? ['', ...below] : below;
  return { group, version, rest };
}

export function route(plane: ControlPlane, { segments, query }: ParsedPath): Route {
  const { group, version, rest } = splitVersion(segments);
  const inNamespace = rest[0] === 'namespaces' && rest.length > 2 && rest[2] !== 'status' && rest[2] !== 'finalize';
  const namespace = inNamespace ? rest[1] : undefined;
  const [plural, name, below, ...extra] = inNamespace ? rest.slice(2) : rest;
  const resource = plane.resources.find(
    (each) => each.plural === plural && each.group === group && each.version === version,
  );
  if (!resource || extra.length > 0) throw noSuchResource();
  if (resource.namespaced ? name !== undefined && !inNamespace : inNamespace) throw noSuchResource();
  if ([namespace, name].some((part) => part?.includes('/'))) throw badRequest("a name may not contain '/'");
  const type = plane.typeOf(resource);
  const subresource = subresourcesOf(type).find((each) => each === below);
  if (below !== subresource) throw noSuchResource();
  return { type, namespace, name, subresource, query };
}

export function isSet(query: URLSearchParams, parameter: string): boolean {
  return !['0', 'false', undefined].includes(query.get(parameter)?.toLowerCase());
}
