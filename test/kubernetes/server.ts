import { PATCH_TYPES } from '../../model/kubernetes/write.js';
import { createApiServer } from '../../src/api/kubernetes.js';

export const CONFIG_MAPS = '/api/v1/namespaces/default/configmaps';
export const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
export const things = (version = 'v1') => `/apis/example.com/${version}/namespaces/default/things`;

export const text = { type: 'string' };
export const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
export const struct = (properties, more = {}) => ({ type: 'object', properties, ...more });

export function version(name, spec, more = {}) {
  const schema = { openAPIV3Schema: struct({ spec, status: struct({ phase: text }) }) };
  return { name, served: true, storage: name === 'v1', subresources: { status: {} }, schema, ...more };
}

export function crdOf(versions, names = { kind: 'Thing', plural: 'things' }) {
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${names.plural}.example.com` },
    spec: { group: 'example.com', scope: 'Namespaced', names, versions },
  };
}

export const thing = (content, at = 'v1') => ({
  apiVersion: `example.com/${at}`,
  kind: 'Thing',
  ...content,
  metadata: { name: 'a', ...content.metadata },
});
export const configMap = (name, content = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  ...content,
  metadata: { name, ...content.metadata },
});

export function deployment(spec = {}, pod = {}) {
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'app', image: 'app:1' }], ...pod } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}

/** A server with a shorthand for each kind of request. */
export function start(options = {}) {
  const server = createApiServer(options);
  const send = (method) => (path, body) => server.request({ method, path, body });
  const patch =
    (verb) =>
    (path, body, manager = 'alpha') =>
      server.request({
        method: 'PATCH',
        path: `${path}?fieldManager=${manager}`,
        contentType: PATCH_TYPES[verb],
        body,
      });
  return {
    ...server,
    ...{ get: send('GET'), post: send('POST'), put: send('PUT'), remove: send('DELETE') },
    ...{
      apply: patch('apply'),
      merge: patch('mergePatch'),
      json: patch('jsonPatch'),
      strategic: patch('strategicPatch'),
    },
    names: (path) => server.request({ method: 'GET', path }).body.items.map(({ metadata }) => metadata.name),
  };
}

export const causesOf = ({ body }) => body.details.causes.map(({ field, reason }) => `${field}: ${reason}`);
