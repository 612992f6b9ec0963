// The documents from which clients learn what is served: version, discovery in both forms, and the least of
// OpenAPI that kubectl needs. Source: kubernetes/api v0.34.3, apidiscovery/v2/types.go.
import type { JsonObject } from '../../../src/engine/json.js';
import type { ApiResource } from '../builtin/catalog.js';
import { formatApiVersion } from '../object.js';
import { PATCH_TYPES, subresourcesOf } from '../write.js';
import type { ControlPlane } from './control-plane.js';
import { splitVersion } from './route.js';

const VERBS = ['create', 'delete', 'deletecollection', 'get', 'list', 'patch', 'update', 'watch'];
const SUBRESOURCE_VERBS = ['get', 'patch', 'update'];
const SCALE = { group: 'autoscaling', version: 'v1', kind: 'Scale' };
/** Clients that are generated from OpenAPI, such as Python's, refuse a document that lacks any of its required fields. */
const VERSION = {
  ...{ major: '1', minor: '34', gitVersion: 'v1.34.3+stuckcheck', platform: 'model' },
  ...{ gitCommit: '', gitTreeState: '', buildDate: '', goVersion: '', compiler: '' },
};

const unique = (values: readonly string[]): string[] => [...new Set(values)];
const pathOf = ({ group, version }: ApiResource): string =>
  `${group ? 'apis' : 'api'}/${formatApiVersion(group, version)}`;

function groupsOf(plane: ControlPlane): string[] {
  return unique(plane.resources.map(({ group }) => group)).filter(Boolean);
}

function versionsOf(plane: ControlPlane, group: string): string[] {
  return unique(plane.resources.filter((resource) => resource.group === group).map(({ version }) => version));
}

function resourcesOf(plane: ControlPlane, group?: string, version?: string): ApiResource[] {
  return plane.resources.filter((resource) => resource.group === group && resource.version === version);
}

/** Reviews and bindings can only be created, which keeps `kubectl get` from listing them. */
function verbsOf({ kind, group }: ApiResource): string[] {
  return /^auth(entication|orization)\.k8s\.io$/.test(group) || (kind === 'Binding' && !group) ? ['create'] : VERBS;
}

function aggregated(plane: ControlPlane, groups: readonly string[]): JsonObject {
  const describe = (resource: ApiResource): JsonObject => {
    const { group, version, kind, plural, singular, namespaced, shortNames, categories } = resource;
    const responseKind = { group, version, kind };
    const subresources = subresourcesOf(plane.typeOf(resource)).map((subresource) => ({
      subresource,
      responseKind: subresource === 'scale' ? SCALE : responseKind,
      verbs: SUBRESOURCE_VERBS,
    }));
    const names = { resource: plural, singularResource: singular, shortNames, categories };
    return {
      ...names,
      responseKind,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      verbs: verbsOf(resource),
      subresources,
    };
  };
  const items = groups.map((group) => ({
    metadata: { name: group },
    versions: versionsOf(plane, group).map((version) => ({
      version,
      resources: resourcesOf(plane, group, version).map(describe),
      freshness: 'Current',
    })),
  }));
  return { kind: 'APIGroupDiscoveryList', apiVersion: 'apidiscovery.k8s.io/v2', metadata: {}, items };
}

function apiGroup(plane: ControlPlane, name: string): JsonObject {
  const versions = versionsOf(plane, name).map((version) => ({
    groupVersion: formatApiVersion(name, version),
    version,
  }));
  return { name, versions, preferredVersion: versions[0] };
}

function resourceList(plane: ControlPlane, group: string, version: string): JsonObject {
  const resources = resourcesOf(plane, group, version).flatMap((resource) => {
    const { plural, singular, namespaced, kind, shortNames, categories } = resource;
    const below = subresourcesOf(plane.typeOf(resource)).map((subresource) => ({
      ...{ name: `${plural}/${subresource}`, singularName: '', namespaced, verbs: SUBRESOURCE_VERBS },
      ...(subresource === 'scale' ? SCALE : { kind }),
    }));
    return [
      { name: plural, singularName: singular, namespaced, kind, verbs: verbsOf(resource), shortNames, categories },
      ...below,
    ];
  });
  return { kind: 'APIResourceList', apiVersion: 'v1', groupVersion: formatApiVersion(group, version), resources };
}

/** No schemas: only enough to tell kubectl that the server validates fields, so that it does not try to. */
function openApi(plane: ControlPlane, segments: readonly string[]): JsonObject | undefined {
  if (segments.length === 0) {
    const paths = unique(plane.resources.map(pathOf)).map((path) => [
      path,
      { serverRelativeURL: `/openapi/v3/${path}` },
    ]);
    return { paths: Object.fromEntries(paths) };
  }
  const { group, version } = splitVersion(segments);
  const paths = resourcesOf(plane, group, version).map((resource) => {
    const patch = {
      'x-kubernetes-group-version-kind': { group, version, kind: resource.kind },
      parameters: [{ name: 'fieldValidation', in: 'query', schema: { type: 'string' } }],
      requestBody: { content: { [PATCH_TYPES.mergePatch]: {} } },
    };
    return [`/${pathOf(resource)}/${resource.plural}/{name}`, { patch }];
  });
  if (paths.length === 0) return undefined;
  return {
    openapi: '3.0.0',
    info: { title: 'Kubernetes', version: VERSION.gitVersion },
    paths: Object.fromEntries(paths),
  };
}

/** The document at a path, or `undefined` if the path is not a document's. */
export function documentAt(plane: ControlPlane, segments: readonly string[], accept: string): JsonObject | undefined {
  const path = segments.join('/');
  if (path === 'version') return VERSION;
  if (segments[0] === 'openapi' && segments[1] === 'v3') return openApi(plane, segments.slice(2));
  if ((path === 'api' || path === 'apis') && accept.includes('v=v2;as=APIGroupDiscoveryList')) {
    return aggregated(plane, path === 'api' ? [''] : groupsOf(plane));
  }
  if (path === 'api') return { kind: 'APIVersions', versions: ['v1'], serverAddressByClientCIDRs: [] };
  if (path === 'apis')
    return { kind: 'APIGroupList', apiVersion: 'v1', groups: groupsOf(plane).map((name) => apiGroup(plane, name)) };
  const { group, version, rest } = splitVersion(segments);
  if (group === undefined || rest.length > 0) return undefined;
  if (version) return versionsOf(plane, group).includes(version) ? resourceList(plane, group, version) : undefined;
  return groupsOf(plane).includes(group)
    ? { kind: 'APIGroup', apiVersion: 'v1', ...apiGroup(plane, group) }
    : undefined;
}
