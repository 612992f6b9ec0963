// Source: kubernetes/apimachinery v0.34.3, pkg/util/validation/{validation,ip}.go and pkg/apis/meta/v1/validation.
import { isIP } from 'node:net';
import {
  annotationCauses,
  labelCauses,
  labelValue,
  type NameRule,
  nameRule,
  qualifiedName,
} from '../../schema/validate-metadata.js';
import type { Field } from './field.js';

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const LOOSE_LABEL = '_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?';

export const PROTOCOLS = 'SCTP TCP UDP';

export const serviceName = nameRule(
  '[a-z]([-a-z0-9]*[a-z0-9])?',
  63,
  "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
  ['my-name', 'abc-123'],
);
export const wildcardName = nameRule(
  `\\*\\.${LABEL}(\\.${LABEL})*`,
  253,
  "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, which must consist of lower case alphanumeric characters, '-' or '.' and end with an alphanumeric character",
  ['*.example.com'],
);
export const searchDomain = nameRule(
  `${LOOSE_LABEL}(\\.${LOOSE_LABEL})*`,
  253,
  "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', and must start and end with an alphanumeric character",
  ['example.com'],
);
export const headerName = nameRule(
  '[-A-Za-z0-9]+',
  Infinity,
  "a valid HTTP header must consist of alphanumeric characters or '-'",
  ['X-Header-Name'],
);
const percentage = nameRule(
  '[0-9]+%',
  Infinity,
  "a valid percent string must be a numeric string followed by an ending '%'",
  ['1%', '93%'],
);
const keyCharacters = nameRule(
  '[-._a-zA-Z0-9]+',
  253,
  "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
  ['key.name', 'KEY_NAME', 'key-name'],
);

export const dataKey: NameRule = (key) => {
  if (key === '.' || key === '..') return [`must not be '${key}'`];
  return [...keyCharacters(key), ...(key.startsWith('..') ? ["must not start with '..'"] : [])];
};

export const variableName: NameRule = (name) =>
  /[^ -<>-~]/.test(name)
    ? ["a valid environment variable name must consist only of printable ASCII characters other than '='"]
    : [];

const PORT_NAME_FLAWS: readonly (readonly [RegExp, string])[] = [
  [/.{16}/, 'must be no more than 15 characters'],
  [/^$|[^-a-z0-9]/, 'must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)'],
  [/^[^a-z]*$/, 'must contain at least one letter (a-z)'],
  [/--/, 'must not contain consecutive hyphens'],
  [/^-|-$/, 'must not begin or end with a hyphen'],
];
export const portName: NameRule = (name) => PORT_NAME_FLAWS.flatMap(([flaw, text]) => (flaw.test(name) ? text : []));

export function checkPort(port: Field): void {
  if (typeof port.value === 'string') port.named(portName);
  else port.between(1, 65_535);
}

/** The server still takes leading zeros in the fields that always did. */
export const plainAddress = (text: string): string => (text.includes(':') ? text : text.replace(/\b0+(?=\d)/g, ''));
/** 4 or 6, or 0 for what is not an address. */
export const ipVersionOf = (text: string): number => (text.includes('%') ? 0 : isIP(plainAddress(text)));

export const ipAddress: NameRule = (text) =>
  ipVersionOf(text) ? [] : ['must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)'];

export const cidr: NameRule = (text) => {
  const [, address = '', length] = /^(.*)\/(\d+)$/.exec(text) ?? [];
  const version = ipVersionOf(address);
  const isValid = version && Number(length) <= (version === 4 ? 32 : 128);
  return isValid ? [] : ['must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)'];
};

export function checkCountOrPercent(limit: Field): void {
  if (typeof limit.value === 'string') limit.named(percentage);
  else limit.between(0, Infinity, 'must be greater than or equal to 0');
}

export const amountOf = (limit: Field): number => Number(limit.text.replace(/%$/, '')) || 0;

export function checkAtMostAll(limit: Field): void {
  if (limit.text.endsWith('%') && amountOf(limit) > 100) limit.invalid('must not be greater than 100%');
}

export function checkLabels(labels: Field): void {
  if (labels.value) labels.note(...labelCauses(labels.value, labels.path));
}

export function checkAnnotations(annotations: Field): void {
  if (annotations.value) annotations.note(...annotationCauses(annotations.value, annotations.path));
}

/** The operators that label selectors and node selectors share. */
export function checkSetOperator(requirement: Field): void {
  const [operator, values] = [requirement.at('operator'), requirement.at('values')];
  if (operator.text === 'In' || operator.text === 'NotIn') {
    values.required("must be specified when `operator` is 'In' or 'NotIn'");
  } else if (operator.text !== 'Exists' && operator.text !== 'DoesNotExist') {
    operator.invalid('not a valid selector operator');
  } else if (values.size > 0) values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
}

/** Whether the label selector is valid. */
export function checkSelector(selector: Field): boolean {
  const before = selector.causeCount;
  checkLabels(selector.at('matchLabels'));
  for (const requirement of selector.at('matchExpressions').items) {
    checkSetOperator(requirement);
    requirement.at('key').named(qualifiedName);
    for (const value of requirement.at('values').items) value.named(labelValue);
  }
  return selector.causeCount === before;
}

export const noBacksteps: NameRule = (path) => (path.split('/').includes('..') ? ["must not contain '..'"] : []);

export const descendingPath: NameRule = (path) => [
  ...(path.startsWith('/') ? ['must be a relative path'] : []),
  ...noBacksteps(path),
];
