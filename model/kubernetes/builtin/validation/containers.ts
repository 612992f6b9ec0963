// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/validation/validation.go.
import type { Json } from '../../../../src/engine/json.js';
import { labelName, qualifiedName } from '../../schema/validate-metadata.js';
import { thousandthsOf } from '../quantity.js';
import { MAX_INT32 } from '../struct-defaults.js';
import { checkEnvironment } from './environment.js';
import type { Field } from './field.js';
import { checkPort, descendingPath, headerName, PROTOCOLS, portName } from './formats.js';
import { checkMounts } from './volumes.js';

const PROBES = 'livenessProbe readinessProbe startupProbe';
const CONTAINER_RESOURCE = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/;
const QUOTA_RESOURCE = /^(storage|pods|services|secrets|configmaps|(requests|limits)\.(cpu|memory|ephemeral-storage))$/;

const isNative = (name: string): boolean => !name.includes('/') || name.includes('kubernetes.io/');

function checkAmount(amount: Field, name: string): void {
  const named = amount.holding(name);
  const isQualified = named.named(qualifiedName);
  if (!name.includes('/') && !CONTAINER_RESOURCE.test(name)) {
    if (isQualified && !QUOTA_RESOURCE.test(name)) named.invalid('must be a standard resource type or fully qualified');
    named.invalid('must be a standard resource for containers');
  }
  const thousandths = thousandthsOf(amount.value);
  if (thousandths < 0n) amount.invalid('must be greater than or equal to 0');
  if (!isNative(name) && thousandths % 1000n !== 0n) amount.invalid('must be an integer');
}

function checkResources(resources: Field): void {
  const [limits, requests] = [resources.at('limits'), resources.at('requests')];
  for (const name of limits.keys) checkAmount(limits.entry(name), name);
  for (const name of requests.keys) {
    const [request, limit] = [requests.get(name), limits.get(name)];
    checkAmount(requests.entry(name), name);
    const mayOvercommit = isNative(name) && !name.startsWith('hugepages-');
    const excess = thousandthsOf(request) - thousandthsOf(limit);
    if (limit === undefined) {
      if (!mayOvercommit) limits.missing('Limit must be set for non overcommitable resources');
    } else if (excess !== 0n && !mayOvercommit) requests.invalid(`must be equal to ${name} limit of ${limit}`, request);
    else if (excess > 0n) requests.invalid(`must be less than or equal to ${name} limit of ${limit}`, request);
  }
  const names = [...limits.keys, ...requests.keys];
  if (names.some((name) => name.startsWith('hugepages-')) && !names.includes('cpu') && !names.includes('memory')) {
    resources.forbidden('HugePages require cpu or memory');
  }
}

function checkPorts(ports: Field): void {
  const names = new Set<Json>();
  for (const port of ports.items) {
    if (port.at('name').ifSet?.named(portName)) port.at('name').unique(names);
    port.at('containerPort').required()?.between(1, 65_535);
    port.at('hostPort').ifSet?.between(1, 65_535);
    port.at('protocol').oneOf(PROTOCOLS);
  }
}

function checkHostPorts(containers: readonly Field[]): void {
  const taken = new Set<Json>();
  for (const port of containers.flatMap((container) => container.at('ports').items)) {
    const host = port.at('hostPort').ifSet;
    host?.unique(taken, `${port.get('protocol')}/${port.at('hostIP').text}/${host.value}`);
  }
}

function checkHandler(handler: Field, pod: Field): void {
  const [action, ...others] = handler.present('exec httpGet tcpSocket grpc sleep');
  const grace = pod.at('terminationGracePeriodSeconds').number;
  if (!action) handler.missing('must specify a handler type');
  else if (handler.get('exec')) action.at('command').required();
  else if (action.value === handler.get('sleep')) {
    const rule = `must be non-negative and less than terminationGracePeriodSeconds (${grace})`;
    action.holding(action.get('seconds')).between(0, grace, rule);
  } else {
    checkPort(action.at('port'));
    action.at('scheme').ifSet?.oneOf('HTTP HTTPS');
    const headers = action.at('httpHeaders');
    for (const header of headers.items) headers.holding(header.get('name')).named(headerName);
  }
  for (const other of others) other.forbidden('may not specify more than 1 handler type');
}

function checkHooksAndProbes(container: Field, pod: Field): void {
  for (const hook of container.at('lifecycle').present('postStart preStop')) checkHandler(hook, pod);
  for (const probe of container.present(PROBES)) {
    checkHandler(probe, pod);
    probe.nonNegative('initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold');
    const grace = probe.at('terminationGracePeriodSeconds').ifSet;
    grace?.between(1, Infinity, 'must be greater than 0');
    if (probe.path.endsWith('readinessProbe')) grace?.invalid('must not be set for readinessProbes');
    else probe.at('successThreshold').between(1, 1, 'must be 1');
  }
}

/** A seccomp or AppArmor profile, of a pod or a container. */
export function checkProfile(context: Field, field: 'seccompProfile' | 'appArmorProfile'): void {
  const profile = context.at(field).ifSet;
  if (!profile) return;
  const [type, file] = [profile.at('type'), profile.at('localhostProfile')];
  const when = `when ${field === 'seccompProfile' ? 'seccomp' : 'AppArmor'} type is Localhost`;
  type.required(`type is required when ${field} is set`)?.oneOf('Localhost RuntimeDefault Unconfined');
  if (type.text !== 'Localhost') file.ifSet?.invalid(`can only be set ${when}`);
  else if (!file.ifSet) file.missing(`must be set ${when}`);
  else if (field === 'seccompProfile') file.named(descendingPath);
}

/** The cluster is taken to allow privileged containers. */
function checkSecurity(context: Field, pod: Field): void {
  for (const id of context.present('runAsUser runAsGroup')) id.between(0, MAX_INT32);
  const procMount = context.at('procMount');
  procMount.ifSet?.oneOf('Default Unmasked');
  if (procMount.text === 'Unmasked' && pod.get('hostUsers') !== false) {
    procMount.invalid('`hostUsers` must be false to use `Unmasked`');
  }
  checkProfile(context, 'seccompProfile');
  if (context.get('allowPrivilegeEscalation') === false) {
    const rule = 'cannot set `allowPrivilegeEscalation` to false and';
    if (context.get('privileged')) context.invalid(`${rule} \`privileged\` to true`);
    if (context.at('capabilities', 'add').items.some(({ text }) => text === 'CAP_SYS_ADMIN')) {
      context.invalid(`${rule} \`capabilities.Add\` CAP_SYS_ADMIN`);
    }
  }
  checkProfile(context, 'appArmorProfile');
}

function checkCommon(container: Field, pod: Field, volumes: ReadonlyMap<string, Field>): void {
  container.at('name').required()?.named(labelName);
  container.at('image').required();
  container.at('terminationMessagePolicy').oneOf('File FallbackToLogsOnError');
  checkPorts(container.at('ports'));
  checkEnvironment(container);
  checkMounts(container, volumes);
  container.at('imagePullPolicy').oneOf('Always IfNotPresent Never');
  checkResources(container.at('resources'));
  const policies = container.at('resizePolicy');
  for (const policy of policies.items) {
    policies.holding(policy.get('resourceName')).required()?.oneOf('cpu memory');
    policies.holding(policy.get('restartPolicy')).required()?.oneOf('NotRequired RestartContainer');
  }
  for (const context of container.present('securityContext')) checkSecurity(context, pod);
}

export function checkContainers(pod: Field, volumes: ReadonlyMap<string, Field>): void {
  const names = new Set<Json>();
  const containers = pod.at('containers').required()?.items ?? [];
  for (const container of containers) {
    checkCommon(container, pod, volumes);
    container.at('name').unique(names);
    checkHooksAndProbes(container, pod);
  }
  checkHostPorts(containers);
  for (const container of pod.at('initContainers').items) {
    checkCommon(container, pod, volumes);
    const isSidecar = container.get('restartPolicy') === 'Always';
    container.at('name').unique(names);
    if (isSidecar) checkHooksAndProbes(container, pod);
    for (const field of isSidecar ? [] : container.present(`lifecycle ${PROBES}`)) {
      field.forbidden('may not be set for init containers without restartPolicy=Always');
    }
  }
}
