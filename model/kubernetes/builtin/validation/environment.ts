// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/validation/validation.go and pkg/apis/core/pods/helpers.go.
import { qualifiedName, subdomainName } from '../../schema/validate-metadata.js';
import type { Field } from './field.js';
import { dataKey, variableName } from './formats.js';

const VARIABLE_FIELDS =
  'metadata.name metadata.namespace metadata.uid spec.nodeName spec.serviceAccountName status.hostIP status.hostIPs ' +
  'status.podIP status.podIPs';
const POD_FIELDS = `${VARIABLE_FIELDS} metadata.annotations metadata.labels spec.restartPolicy spec.schedulerName status.phase`;
const RESOURCES =
  'limits.cpu limits.ephemeral-storage limits.memory requests.cpu requests.ephemeral-storage requests.memory';
const BYTE_DIVISORS = '1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei';
const ONLY_ONE = 'may not have more than one field specified at a time';

export function checkFieldReference(reference: Field, supported: string): void {
  const path = reference.at('fieldPath').required();
  if (!path) return;
  const unconvertible = (why: string): void => path.invalid(`error converting fieldPath: ${why}`);
  const [, map, key = ''] = /^(.+?)\['(.*)'\]$/.exec(path.text) ?? [];
  const named = path.text === 'spec.host' ? 'spec.nodeName' : path.text;
  if (reference.get('apiVersion') !== 'v1') unconvertible(`unsupported pod version: ${reference.get('apiVersion')}`);
  else if (map === 'metadata.labels') reference.holding(key).named(qualifiedName);
  else if (map === 'metadata.annotations') reference.holding(key.toLowerCase()).named(qualifiedName);
  else if (map) unconvertible(`field label does not support subscript: ${path.text}`);
  else if (POD_FIELDS.split(' ').includes(named)) path.holding(named).oneOf(supported);
  else unconvertible(`field label not supported: ${named}`);
}

export function checkResourceReference(reference: Field, inVolume: boolean): void {
  const resource = reference.at('resource');
  if (inVolume && !reference.get('containerName')) reference.at('containerName').missing();
  else if (!/^(limits|requests)\.hugepages-/.test(resource.text)) resource.required()?.oneOf(RESOURCES);
  const divisor = reference.at('divisor');
  const refuse = (values: string, name: string): void =>
    divisor.invalid(`only divisor's values ${values} are supported with the ${name} resource`, resource.text);
  if (divisor.text === '0' || divisor.text === '1') return;
  if (resource.text.endsWith('.cpu') && divisor.text !== '1m') refuse('1m and 1', 'cpu');
  if (BYTE_DIVISORS.split(', ').includes(divisor.text)) return;
  if (resource.text.endsWith('.memory')) refuse(BYTE_DIVISORS, 'memory');
  if (resource.text.endsWith('.ephemeral-storage')) refuse(BYTE_DIVISORS, 'local ephemeral storage');
}

function checkValueFrom(source: Field, hasValue: boolean): void {
  for (const reference of source.present('fieldRef')) checkFieldReference(reference, VARIABLE_FIELDS);
  for (const reference of source.present('resourceFieldRef')) checkResourceReference(reference, false);
  for (const reference of source.present('configMapKeyRef secretKeyRef')) {
    reference.at('name').named(subdomainName);
    reference.at('key').required()?.named(dataKey);
  }
  const { length } = source.keys;
  if (length === 0) {
    source.invalid('must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`', '');
  } else if (hasValue) source.invalid('may not be specified when `value` is not empty', '');
  else if (length > 1) source.invalid(ONLY_ONE, '');
}

export function checkEnvironment(container: Field): void {
  for (const variable of container.at('env').items) {
    variable.at('name').required()?.named(variableName);
    for (const source of variable.present('valueFrom')) checkValueFrom(source, Boolean(variable.get('value')));
  }
  const sources = container.at('envFrom');
  for (const source of sources.items) {
    source.at('prefix').named(variableName);
    const references = source.present('configMapRef secretRef');
    // The name is checked as if it were a prefix, so it may end in a dash.
    for (const reference of references) {
      reference
        .at('name')
        .required()
        ?.named((name) => subdomainName(name.replace(/.-$/, 'a')));
    }
    if (references.length === 0) sources.invalid('must specify one of: `configMapRef` or `secretRef`', '');
    if (references.length > 1) sources.invalid(ONLY_ONE, '');
  }
}
