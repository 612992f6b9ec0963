// The addresses and ports that the server gives a Service, keeps for it, and takes away when its type changes.
// Source: kubernetes/kubernetes v1.34.3, pkg/registry/core/service/{strategy.go,storage/storage.go,storage/alloc.go}.
import { type Json, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { asList, asObject, isEmpty, withFields, withPath } from '../plain-data.js';
import { type Cause, invalid, serverError } from '../status.js';
import type { Stamps } from '../write-request.js';
import { inEach, isExternallyAccessible } from './struct-defaults.js';
import { Field } from './validation/field.js';
import { ipVersionOf } from './validation/formats.js';
import { checkClusterAddresses, needsHealthCheck } from './validation/service-spec.js';

const [FIRST_PORT, LAST_PORT] = [30_000, 32_767];

const hasAddress = ({ type }: JsonObject): boolean => type !== 'ExternalName';
const mayHaveNodePorts = ({ type }: JsonObject): boolean => type === 'NodePort' || type === 'LoadBalancer';
const getsNodePorts = (spec: JsonObject): boolean =>
  spec.type === 'NodePort' || (spec.type === 'LoadBalancer' && spec.allocateLoadBalancerNodePorts !== false);
const portsOf = (spec: JsonObject): JsonObject[] => asList(spec.ports).map(asObject);
const nodePortsOf = (spec: JsonObject): Json[] => portsOf(spec).flatMap(({ nodePort }) => nodePort ?? []);

/** The real server draws at random. Here the name decides, so that runs repeat and no write depends on other Services. */
function drawFor({ metadata }: KubeObject): number {
  return [...`${metadata.namespace}/${metadata.name}`].reduce((sum, each) => (sum * 31 + each.charCodeAt(0)) >>> 0, 7);
}

function withKeptValues(spec: JsonObject, old: JsonObject): JsonObject {
  let kept = spec;
  if (hasAddress(spec) && hasAddress(old)) {
    kept = withFields(kept, {
      clusterIP: spec.clusterIP ?? old.clusterIP,
      clusterIPs: spec.clusterIPs ?? old.clusterIPs,
    });
  }
  if (getsNodePorts(spec) && getsNodePorts(old)) {
    const used = nodePortsOf(spec);
    kept = inEach(kept, 'ports', (port) => {
      const had = portsOf(old).findLast(({ name }) => name === port.name)?.nodePort;
      return port.nodePort || used.includes(had ?? 0) ? port : withFields(port, { nodePort: had });
    });
  }
  if (needsHealthCheck(spec) && needsHealthCheck(old)) {
    kept = withFields(kept, { healthCheckNodePort: spec.healthCheckNodePort ?? old.healthCheckNodePort });
  }
  // A client that knows only `clusterIP` changes the list through it.
  if (kept.clusterIP === old.clusterIP) return withFields(kept, { clusterIPs: kept.clusterIPs ?? old.clusterIPs });
  if (!jsonEqual(kept.clusterIPs, old.clusterIPs)) return kept;
  return withFields(kept, { clusterIPs: kept.clusterIP ? [kept.clusterIP] : undefined });
}

/** The cluster is taken to have the address families that a Service demands, and to prefer IPv4. */
function withFamilies(given: JsonObject, old: JsonObject | undefined, refuse: (found: Cause[]) => void): JsonObject {
  const isOpen = given.clusterIP === 'None' && isEmpty(asObject(given.selector));
  const ipFamilyPolicy = given.ipFamilyPolicy ?? old?.ipFamilyPolicy ?? (isOpen ? 'RequireDualStack' : 'SingleStack');
  const spec = withFields(given, { ipFamilyPolicy });
  refuse(Field.check({ spec }, (root) => checkClusterAddresses(root.at('spec'))));
  const isSingle = ipFamilyPolicy === 'SingleStack';
  const [addresses = [], families = []] = ['clusterIPs', 'ipFamilies'].map((key) =>
    isSingle && jsonEqual(spec[key], old?.[key]) ? asList(spec[key]).slice(0, 1) : asList(spec[key]),
  );
  refuse(
    Field.check({ spec }, (root) => {
      const rule = "must be 'RequireDualStack' or 'PreferDualStack' when multiple";
      const policy = isSingle ? root.at('spec', 'ipFamilyPolicy') : undefined;
      if (addresses.length === 2) policy?.invalid(`${rule} cluster IPs are specified`);
      if (families.length === 2) policy?.invalid(`${rule} IP families are specified`);
    }),
  );
  const implied = addresses.flatMap((address) => (address === 'None' ? [] : `IPv${ipVersionOf(String(address))}`));
  const [first = 'IPv4', ...others] = [...families, ...implied.slice(families.length)];
  const isDual = ipFamilyPolicy === 'RequireDualStack' || (isOpen && !isSingle) || others.length > 0;
  const ipFamilies = isDual ? [first, first === 'IPv4' ? 'IPv6' : 'IPv4'] : [first];
  return withFields(spec, { ipFamilies, clusterIPs: addresses.length > 0 ? addresses : undefined });
}

function withAddresses(spec: JsonObject, draw: number): JsonObject {
  if (spec.clusterIP === 'None') return spec;
  const drawn = (family: Json): string =>
    family === 'IPv4' ? `10.96.${(draw >> 8) & 255}.${draw & 255}` : `fd00::${(draw & 0xffff || 1).toString(16)}`;
  const clusterIPs = asList(spec.ipFamilies).map((family, index) => asList(spec.clusterIPs)[index] ?? drawn(family));
  return withFields(spec, { clusterIP: clusterIPs[0], clusterIPs });
}

function withNodePorts(spec: JsonObject, old: JsonObject | undefined, draw: number): JsonObject {
  const taken = new Set([spec, old ?? {}].flatMap((each) => [...nodePortsOf(each), each.healthCheckNodePort]));
  const free = (from: number): number => {
    const port = FIRST_PORT + (from % (LAST_PORT - FIRST_PORT + 1));
    return taken.has(port) && taken.size <= LAST_PORT - FIRST_PORT ? free(from + 1) : port;
  };
  const take = (): number => {
    const port = free(draw);
    taken.add(port);
    return port;
  };
  // On a create, the protocols of one port share a node port.
  const shared = new Map(portsOf(spec).flatMap(({ port, nodePort }) => (nodePort ? [[port, nodePort]] : [])));
  const ported = inEach(spec, 'ports', (port) => {
    if (port.nodePort || !getsNodePorts(spec)) return port;
    if (old || !shared.has(port.port)) shared.set(port.port, take());
    return withFields(port, { nodePort: shared.get(port.port) });
  });
  return needsHealthCheck(spec)
    ? withFields(ported, { healthCheckNodePort: spec.healthCheckNodePort ?? take() })
    : ported;
}

function rangeCauses(spec: JsonObject): Cause[] {
  const rule = `provided port is not in the valid range. The range of valid ports is ${FIRST_PORT}-${LAST_PORT}`;
  return Field.check({ spec }, (root) => {
    for (const port of root.at('spec', 'ports').items) port.at('nodePort').ifSet?.between(FIRST_PORT, LAST_PORT, rule);
  }).slice(0, 1);
}

/** What only the old type could have goes, unless the write changed it. */
function withoutLeftovers(spec: JsonObject, old: JsonObject): JsonObject {
  const loses = (has: (each: JsonObject) => boolean): boolean => has(old) && !has(spec);
  const unchanged = [
    ...(loses(hasAddress) ? ['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy'] : []),
    ...(loses(needsHealthCheck) ? ['healthCheckNodePort'] : []),
    ...(loses(({ type }) => type === 'LoadBalancer') ? ['allocateLoadBalancerNodePorts', 'loadBalancerClass'] : []),
    ...(loses(isExternallyAccessible) ? ['externalTrafficPolicy'] : []),
  ].filter((key) => jsonEqual(spec[key], old[key]));
  const rest = withFields(spec, Object.fromEntries(unchanged.map((key) => [key, undefined])));
  const dropsPorts = loses(mayHaveNodePorts) && nodePortsOf(spec).every((port) => nodePortsOf(old).includes(port));
  return dropsPorts ? inEach(rest, 'ports', (port) => withFields(port, { nodePort: undefined })) : rest;
}

export function allocateService(
  object: KubeObject,
  previous: KubeObject | null,
  _: Stamps,
  dryRun = false,
): KubeObject {
  const [given, old] = [asObject(object.spec), previous?.spec];
  if (given === old) return object;
  const refuse = (found: Cause[]): void => {
    if (found.length > 0) throw invalid({ group: '', kind: 'Service' }, object.metadata.name, found);
  };
  const listed = given.clusterIPs ?? (given.clusterIP ? [given.clusterIP] : undefined);
  let spec = old ? withKeptValues(given, old) : withFields(given, { clusterIPs: listed });
  if (hasAddress(spec)) spec = withAddresses(withFamilies(spec, old, refuse), drawFor(object));
  if (mayHaveNodePorts(spec)) {
    // A dry run does not ask the allocator, so only the real write finds a port out of its range.
    if (!dryRun) refuse(rangeCauses(spec));
    spec = withNodePorts(spec, old, drawFor(object));
    const used = portsOf(spec).flatMap(({ protocol, nodePort }) => (nodePort ? `{${protocol} ${nodePort}}` : []));
    const twice = used.find((port, index) => used.indexOf(port) < index);
    if (old && twice) throw serverError(`duplicate nodePort: ${twice}`);
  }
  const allocated = withFields(object, { spec: old ? withoutLeftovers(spec, old) : spec });
  return spec.type === 'LoadBalancer' ? allocated : withPath(allocated, ['status', 'loadBalancer'], {});
}
