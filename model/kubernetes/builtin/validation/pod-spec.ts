// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/validation/validation.go.
import type { Json } from '../../../../src/engine/json.js';
import { labelName, qualifiedName, subdomainName } from '../../schema/validate-metadata.js';
import { matchesLabels, requirementsOf } from '../../selectors.js';
import { MAX_INT32 } from '../struct-defaults.js';
import { checkContainers, checkProfile } from './containers.js';
import type { Field } from './field.js';
import { checkAnnotations, checkLabels, ipAddress, searchDomain } from './formats.js';
import { checkAffinity, checkSpread, checkTolerations } from './scheduling.js';
import { checkVolumes } from './volumes.js';

const APP_ARMOR = 'container.apparmor.security.beta.kubernetes.io/';
const SYSCTL_PART = '[a-z0-9]([-_a-z0-9]*[a-z0-9])?';
const SYSCTL = `^(${SYSCTL_PART}[\\./])*${SYSCTL_PART}$`;

export const containersOf = (pod: Field): Field[] =>
  pod.present('containers initContainers').flatMap(({ items }) => items);

function checkSysctls(sysctls: Field, pod: Field): void {
  const names = new Set<Json>();
  for (const name of sysctls.items.map((sysctl) => sysctl.at('name'))) {
    if (!name.required()) continue;
    if (new RegExp(SYSCTL).test(name.text)) name.unique(names);
    else name.invalid(`must have at most 253 characters and match regex ${SYSCTL}`);
    if (pod.get('hostNetwork') && /^net[./]/.test(name.text)) {
      name.invalid("may not be specified when 'hostNetwork' is true");
    }
  }
}

function checkSecurity(context: Field, pod: Field): void {
  const ids = [...context.present('fsGroup runAsUser runAsGroup'), ...context.at('supplementalGroups').items];
  for (const id of ids) id.between(0, MAX_INT32);
  if (pod.get('shareProcessNamespace') && pod.get('hostPID')) {
    context.at('shareProcessNamespace').invalid('ShareProcessNamespace and HostPID cannot both be enabled', true);
  }
  checkSysctls(context.at('sysctls'), pod);
  context.at('fsGroupChangePolicy').ifSet?.oneOf('Always OnRootMismatch');
  checkProfile(context, 'seccompProfile');
  checkProfile(context, 'appArmorProfile');
  context.at('supplementalGroupsPolicy').ifSet?.oneOf('Merge Strict');
}

function checkDns(config: Field, policy: Field): void {
  const servers = config.at('nameservers');
  if (policy.text === 'None') {
    const when = 'when `dnsPolicy` is None';
    if (!config.required(`must provide \`dnsConfig\` ${when}`)) return;
    if (!servers.required(`must provide at least one DNS nameserver ${when}`)) return;
  }
  if (servers.size > 3) servers.invalid('must not have more than 3 nameservers');
  for (const server of servers.items) server.named(ipAddress);
  for (const search of config.at('searches').items) {
    if (search.text !== '.') search.holding(search.text.replace(/\.$/, '')).named(searchDomain);
  }
  for (const option of config.at('options').items) if (!option.get('name')) option.missing('must not be empty');
}

function checkHostNetwork(pod: Field): void {
  for (const port of pod.at('containers').items.flatMap((container) => container.at('ports').items)) {
    if (port.get('hostPort') === port.get('containerPort')) continue;
    port.at('hostPort').ifSet?.invalid('must match `containerPort` when `hostNetwork` is true');
  }
}

export function checkPodSpec(pod: Field): void {
  checkContainers(pod, checkVolumes(pod.at('volumes')));
  if (pod.get('hostNetwork')) checkHostNetwork(pod);
  pod.at('restartPolicy').oneOf('Always OnFailure Never');
  pod.at('dnsPolicy').oneOf('ClusterFirstWithHostNet ClusterFirst Default None');
  checkLabels(pod.at('nodeSelector'));
  checkSecurity(pod.at('securityContext'), pod);
  pod.present('affinity').forEach(checkAffinity);
  checkDns(pod.at('dnsConfig'), pod.at('dnsPolicy'));
  for (const gate of pod.at('readinessGates').items) gate.at('conditionType').named(qualifiedName);
  for (const gate of pod.at('schedulingGates').items) gate.holding(gate.get('name')).named(qualifiedName);
  checkSpread(pod.at('topologySpreadConstraints'));
  if (pod.get('hostUsers') === false) {
    const shown = { hostNetwork: 'hostNetwork', hostPID: 'HostPID', hostIPC: 'HostIPC' };
    for (const [key, name] of Object.entries(shown))
      if (pod.get(key)) pod.at(name).forbidden('when `hostUsers` is false');
  }
  for (const name of pod.present('serviceAccountName nodeName')) name.named(subdomainName);
  pod.at('activeDeadlineSeconds').ifSet?.between(1, MAX_INT32);
  for (const name of pod.present('hostname subdomain')) name.named(labelName);
  checkTolerations(pod.at('tolerations'));
  for (const alias of pod.at('hostAliases').items) {
    alias.at('ip').named(ipAddress);
    for (const name of alias.at('hostnames').items) name.named(subdomainName);
  }
  for (const name of pod.present('priorityClassName runtimeClassName')) name.named(subdomainName);
  pod.at('preemptionPolicy').ifSet?.required()?.oneOf('PreemptLowerPriority Never');
  for (const os of pod.present('os')) if (os.at('name').required()) os.holding(os.get('name')).oneOf('linux windows');
}

export function checkPodAnnotations(annotations: Field, pod: Field): void {
  for (const key of annotations.keys.filter((each) => each.startsWith(APP_ARMOR))) {
    const [profile, name] = [annotations.entry(key), key.slice(APP_ARMOR.length)];
    if (!containersOf(pod).some((each) => each.get('name') === name)) profile.invalid('container not found', name);
    if (!/^(|runtime\/default|unconfined|localhost\/.*)$/.test(profile.text)) {
      profile.invalid(`invalid AppArmor profile name: "${profile.text}"`);
    }
  }
}

export function checkTemplate(template: Field): void {
  // The server leaves `metadata` out of these paths.
  const metadata = template.holding(template.get('metadata'));
  const pod = template.at('spec');
  checkLabels(metadata.at('labels'));
  checkAnnotations(metadata.at('annotations'));
  checkPodAnnotations(metadata.at('annotations'), pod);
  checkPodSpec(pod);
  pod.at('ephemeralContainers').ifSet?.forbidden('ephemeral containers not allowed in pod template');
}

/** An absent selector selects nothing. */
export function checkTemplateIsSelected(spec: Field): void {
  const [selector, labels] = [spec.get('selector'), spec.at('template', 'metadata', 'labels')];
  if (selector && matchesLabels(requirementsOf(selector), labels.value)) return;
  labels.invalid('`selector` does not match template `labels`', labels.value ?? null);
}
