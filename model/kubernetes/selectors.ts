// Source: kubernetes/apimachinery v0.34.3, pkg/labels/selector.go and pkg/fields/selector.go.
import { type Json, valueAt } from '../../src/engine/json.js';
import { asList, asObject, compareText, entriesOf } from './plain-data.js';
import { badRequest } from './status.js';

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** The requirements of a LabelSelector object. */
export function requirementsOf(selector: Json | undefined): Requirement[] {
  const { matchLabels, matchExpressions } = asObject(selector);
  return [
    ...entriesOf(asObject(matchLabels)).map(([key, value]) => ({ key, operator: 'Equals', values: [String(value)] })),
    ...asList(matchExpressions)
      .map(asObject)
      .map(({ key, operator, values }) => ({
        key: String(key),
        operator: String(operator),
        values: asList(values).map(String),
      })),
  ];
}

const TERM = /^(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([^\s=!(),]*)|\s(in|notin)\s*\(([^()]*)\))?$/;

/** The requirements of a `labelSelector` or `fieldSelector` parameter. */
export function parseSelector(selector: string): Requirement[] {
  const terms = selector.trim() === '' ? [] : selector.split(/,(?![^(]*\))/);
  return terms.map((term) => {
    const [, not, key, comparison, value = '', set, members = ''] = TERM.exec(term.trim()) ?? [];
    if (!key || (not && (comparison || set))) throw badRequest(`unable to parse requirement: ${JSON.stringify(term)}`);
    if (comparison) return { key, operator: comparison === '!=' ? 'NotIn' : 'Equals', values: [value] };
    if (set)
      return { key, operator: set === 'in' ? 'In' : 'NotIn', values: members.split(',').map((item) => item.trim()) };
    return { key, operator: not ? 'DoesNotExist' : 'Exists', values: [] };
  });
}

/** The fields by which the server selects, besides the name and the namespace. Measured on kube-apiserver 1.34.3. */
export const SELECTABLE_FIELDS: Readonly<Record<string, readonly string[]>> = {
  Pod: [
    ...['nodeName', 'restartPolicy', 'schedulerName', 'serviceAccountName'].map((field) => `spec.${field}`),
    ...['phase', 'podIP', 'nominatedNodeName'].map((field) => `status.${field}`),
  ],
  Secret: ['type'],
  Service: ['spec.clusterIP', 'spec.type'],
  Namespace: ['status.phase'],
  Event: ['reason', 'type', ...['kind', 'name', 'namespace', 'uid'].map((field) => `involvedObject.${field}`)],
};

export function satisfies({ operator, values }: Requirement, value: Json | undefined): boolean {
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  return (value !== undefined && values.includes(String(value))) === (operator !== 'NotIn');
}

export function matchesLabels(requirements: readonly Requirement[], labels: Json | undefined): boolean {
  return requirements.every((requirement) => satisfies(requirement, valueAt(labels, requirement.key)));
}

export function showRequirements(requirements: readonly Requirement[]): string {
  const show = ({ key, operator, values }: Requirement): string => {
    if (operator === 'Equals') return `${key}=${values[0]}`;
    if (operator === 'In' || operator === 'NotIn')
      return `${key} ${operator.toLowerCase()} (${values.toSorted().join(',')})`;
    return operator === 'Exists' ? key : `!${key}`;
  };
  return requirements
    .toSorted((a, b) => compareText(a.key, b.key))
    .map(show)
    .join(',');
}
