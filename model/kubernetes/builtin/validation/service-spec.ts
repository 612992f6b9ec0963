// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/validation/validation.go.
import type { Json, JsonObject } from '../../../../src/engine/json.js';
import { asList, asObject } from '../../plain-data.js';
import { labelName, qualifiedName, subdomainName } from '../../schema/validate-metadata.js';
import { isExternallyAccessible } from '../struct-defaults.js';
import { type Field, repeats } from './field.js';
import { checkLabels, checkPort, cidr, ipAddress, ipVersionOf, PROTOCOLS } from './formats.js';

const ONLY_BALANCERS = "may only be used when `type` is 'LoadBalancer'";
const ONCE_SET = 'may not change once set';

export const needsHealthCheck = ({ type, externalTrafficPolicy }: JsonObject): boolean =>
  type === 'LoadBalancer' && externalTrafficPolicy === 'Local';

export function checkClusterAddresses(spec: Field): void {
  const [first, addresses, families] = [spec.at('clusterIP'), spec.at('clusterIPs'), spec.at('ipFamilies')];
  if (!first.value) addresses.ifSet?.invalid('must be empty when `clusterIP` is not specified');
  else if (addresses.required() && addresses.entry(0).value !== first.value) {
    addresses.invalid('first value must match `clusterIP`');
  }
  const seen = new Set<Json>();
  for (const family of families.items) {
    family.oneOf('IPv4 IPv6');
    family.unique(seen);
  }
  spec.at('ipFamilyPolicy').ifSet?.oneOf('PreferDualStack RequireDualStack SingleStack');
  if (addresses.entry(0).value === 'None') {
    if (addresses.size > 1) addresses.invalid("'None' must be the first and only value");
    return;
  }
  for (const [index, address] of addresses.items.entries()) {
    const family = families.entry(index).text;
    if (address.named(ipAddress) && /^IPv[46]$/.test(family) && family !== `IPv${ipVersionOf(address.text)}`) {
      address.invalid(`expected an ${family} value as indicated by \`ipFamilies[${index}]\``);
    }
  }
}

function checkType(spec: Field): void {
  const [type, first] = [spec.get('type'), spec.at('clusterIPs').entry(0)];
  if (first.value !== 'None' && type !== 'ExternalName') spec.at('ports').required();
  if (first.value === 'None' && (type === 'LoadBalancer' || type === 'NodePort')) {
    first.invalid(`may not be set to 'None' for ${type} services`);
  }
  if (type !== 'ExternalName') return;
  for (const field of spec.present('clusterIPs ipFamilies ipFamilyPolicy')) {
    field.forbidden('may not be set for ExternalName services');
  }
  const name = spec.at('externalName');
  name.holding(name.text.replace(/\.$/, '')).required()?.named(subdomainName);
}

function checkPorts(ports: readonly Field[]): void {
  const names = new Set<Json>();
  for (const port of ports) {
    const name = ports.length > 1 ? port.at('name').required() : port.at('name').ifSet;
    name?.named(labelName);
    name?.unique(names);
    checkPort(port.at('port'));
    port.at('protocol').oneOf(PROTOCOLS);
    checkPort(port.at('targetPort'));
    port.at('appProtocol').ifSet?.named(qualifiedName);
  }
}

function checkRepeatedPorts(ports: readonly Field[]): void {
  const [onNodes, own] = [new Set<Json>(), new Set<Json>()];
  for (const port of ports) {
    const onNode = port.at('nodePort').ifSet;
    if (onNode && repeats(onNodes, `${port.get('protocol')} ${onNode.value}`)) onNode.duplicate();
  }
  for (const port of ports) {
    const identity = { Protocol: port.get('protocol'), Port: port.get('port') };
    if (repeats(own, JSON.stringify(identity))) port.duplicate(identity);
  }
}

function checkTraffic(spec: Field): void {
  const isBalancer = spec.get('type') === 'LoadBalancer';
  // The server spells this path with a capital.
  const ranges = spec.at('LoadBalancerSourceRanges').holding(spec.get('loadBalancerSourceRanges'));
  if (!isBalancer) ranges.ifSet?.forbidden(ONLY_BALANCERS);
  for (const range of ranges.items) range.holding(range.text.trim()).named(cidr);
  if (isBalancer) spec.at('loadBalancerClass').ifSet?.named(qualifiedName);
  else
    for (const field of spec.present('allocateLoadBalancerNodePorts loadBalancerClass'))
      field.forbidden(ONLY_BALANCERS);
  const external = spec.at('externalTrafficPolicy');
  if (isExternallyAccessible(asObject(spec.value))) external.oneOf('Cluster Local');
  else external.ifSet?.invalid('may only be set for externally-accessible services');
  if (!needsHealthCheck(asObject(spec.value))) {
    const rule = "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'";
    spec.at('healthCheckNodePort').ifSet?.invalid(rule);
  }
  spec.at('internalTrafficPolicy').ifSet?.oneOf('Cluster Local');
  spec.at('trafficDistribution').ifSet?.oneOf('PreferClose PreferSameZone PreferSameNode');
}

function checkUpdate(spec: Field, old: JsonObject): void {
  const now = asObject(spec.value);
  const both = (holds: (each: JsonObject) => boolean): boolean => holds(now) && holds(old);
  const checkKept = (key: string): void => {
    const list = spec.at(key);
    const changed = list.items.find(({ value }, index) => value !== (asList(old[key])[index] ?? value));
    changed?.invalid(ONCE_SET, list.value);
  };
  if (both(({ type }) => type !== 'ExternalName')) checkKept('clusterIPs');
  if (both(({ type, clusterIP }) => type !== 'ExternalName' && clusterIP !== 'None')) checkKept('ipFamilies');
  if (both(({ type }) => type === 'LoadBalancer') && now.loadBalancerClass !== old.loadBalancerClass) {
    spec.at('loadBalancerClass').invalid(ONCE_SET, now.loadBalancerClass ?? null);
  }
  if (both(needsHealthCheck) && now.healthCheckNodePort !== old.healthCheckNodePort) {
    spec.at('healthCheckNodePort').forbidden('field is immutable');
  }
}

export function checkServiceSpec(spec: Field, old: JsonObject | undefined): void {
  const ports = spec.at('ports').items;
  if (old) checkUpdate(spec, old);
  checkType(spec);
  checkPorts(ports);
  checkLabels(spec.at('selector'));
  spec.at('sessionAffinity').oneOf('ClientIP None');
  const timeout = spec.at('sessionAffinityConfig', 'clientIP', 'timeoutSeconds').ifSet;
  timeout?.between(1, 86_400, 'must be greater than 0 and less than 86400');
  for (const address of spec.at('externalIPs').items) address.named(ipAddress);
  spec.at('type').oneOf('ClusterIP ExternalName LoadBalancer NodePort');
  for (const port of spec.get('type') === 'ClusterIP' ? ports : []) {
    port.at('nodePort').ifSet?.forbidden("may not be used when `type` is 'ClusterIP'");
  }
  checkRepeatedPorts(ports);
  checkTraffic(spec);
}
