// Source: kubernetes/kubernetes v1.34.3, pkg/apis/networking/validation/validation.go.
import { BlockList } from 'node:net';
import type { KubeObject } from '../object.js';
import { type NameRule, pathSegmentName, subdomainName } from '../schema/validate-metadata.js';
import { type KindRules, whenSpecChanges } from './builtin-type.js';
import type { Field } from './validation/field.js';
import {
  checkPort,
  checkSelector,
  cidr,
  ipVersionOf,
  plainAddress,
  serviceName,
  wildcardName,
} from './validation/formats.js';

const CLASS_ANNOTATION = 'kubernetes.io/ingress.class';

const hostName: NameRule = (host) => (host.includes('*') ? wildcardName : subdomainName)(host);
const absolutePath: NameRule = (path) => (path.startsWith('/') ? [] : ['must be an absolute path']);
const plainPath: NameRule = (path) => [
  ...absolutePath(path),
  ...['//', '/./', '/../', '%2f', '%2F'].flatMap((part) => (path.includes(part) ? `must not contain '${part}'` : [])),
  ...['/..', '/.'].flatMap((end) => (path.endsWith(end) ? `cannot end with '${end}'` : [])),
];

function checkBackend(backend: Field): void {
  const [resource, service] = [backend.at('resource').ifSet, backend.at('service').ifSet];
  if (resource && service) backend.invalid('cannot set both resource and service backends', '');
  else if (resource) {
    resource.at('apiGroup').ifSet?.named(subdomainName);
    for (const key of ['kind', 'name']) resource.at(key).required()?.named(pathSegmentName);
  } else if (service) {
    service.at('name').required()?.named(serviceName);
    const [port, other] = service.at('port').present('name number');
    if (other) backend.invalid('cannot set both port name & port number', '');
    else if (port) checkPort(port);
    else backend.missing('port name or number is required');
  } else backend.invalid('resource or service backend is required', '');
}

function checkPath(route: Field): void {
  const [type, path] = [route.at('pathType'), route.at('path')];
  if (!type.ifSet) {
    type.missing('pathType must be specified');
    return;
  }
  if (type.text === 'ImplementationSpecific') path.ifSet?.named(absolutePath);
  else if (type.oneOf('Exact ImplementationSpecific Prefix')) path.named(plainPath);
  checkBackend(route.at('backend'));
}

function checkIngress(object: Field, old: KubeObject | null): void {
  const spec = object.at('spec');
  if (spec.present('rules defaultBackend').length === 0) {
    spec.invalid('either `defaultBackend` or `rules` must be specified', null);
  }
  spec.present('defaultBackend').forEach(checkBackend);
  for (const rule of spec.at('rules').items) {
    const host = rule.at('host');
    if (ipVersionOf(host.text)) host.invalid('must be a DNS name, not an IP address');
    host.ifSet?.named(hostName);
    rule.at('http').ifSet?.at('paths').required()?.items.forEach(checkPath);
  }
  for (const tls of spec.at('tls').items) {
    for (const host of tls.at('hosts').items) host.named(hostName);
    tls.at('secretName').ifSet?.named(subdomainName);
  }
  const named = spec.at('ingressClassName').ifSet;
  named?.named(subdomainName);
  const annotated = object.get('metadata', 'annotations', CLASS_ANNOTATION);
  if (!old && named && annotated !== undefined && annotated !== named.value) {
    object
      .at('annotations', CLASS_ANNOTATION)
      .invalid('must match `ingressClassName` when both are specified', annotated);
  }
}

function isStrictlyWithin(inner: string, outer: string): boolean {
  const [[address = '', length], [network = '', outerLength]] = [inner.split('/'), outer.split('/')];
  if (ipVersionOf(address) !== ipVersionOf(network)) return false;
  const family = ipVersionOf(network) === 4 ? 'ipv4' : 'ipv6';
  const block = new BlockList();
  block.addSubnet(plainAddress(network), Number(outerLength), family);
  return Number(length) > Number(outerLength) && block.check(plainAddress(address), family);
}

function checkPeer(peer: Field): void {
  peer.present('podSelector namespaceSelector').forEach(checkSelector);
  const block = peer.at('ipBlock').ifSet;
  const range = block?.at('cidr').required();
  for (const except of block && range?.named(cidr) ? block.at('except').items : []) {
    if (except.named(cidr) && !isStrictlyWithin(except.text, range?.text ?? '')) {
      except.invalid('must be a strict subset of `cidr`');
    }
  }
  if (peer.keys.length === 0) peer.missing('must specify a peer');
  if (block && peer.keys.length > 1) peer.forbidden('may not specify both ipBlock and another peer');
}

function checkPolicyPort(entry: Field): void {
  const [port, end] = [entry.at('port'), entry.at('endPort').ifSet];
  entry.at('protocol').oneOf('TCP UDP SCTP');
  if (typeof port.value === 'string') end?.invalid('may not be specified when `port` is non-numeric');
  if (port.ifSet) checkPort(port);
  else end?.invalid('may not be specified when `port` is not specified');
  if (!end || typeof port.value !== 'number') return;
  if (end.number < port.value) end.invalid('must be greater than or equal to `port`', port.value);
  checkPort(end);
}

function checkNetworkPolicy(object: Field): void {
  const spec = object.at('spec');
  checkSelector(spec.at('podSelector'));
  for (const rule of spec.present('ingress egress').flatMap(({ items }) => items)) {
    rule.at('ports').items.forEach(checkPolicyPort);
    for (const peers of rule.present('from to')) peers.items.forEach(checkPeer);
  }
  const types = spec.at('policyTypes');
  if (types.size > 2) types.invalid('may not specify more than two policyTypes');
  else for (const type of types.items) type.oneOf('Ingress Egress');
}

export const ingress: KindRules = { check: checkIngress, strategy: { raisesGeneration: whenSpecChanges } };
export const networkPolicy: KindRules = { check: checkNetworkPolicy, strategy: { raisesGeneration: whenSpecChanges } };
