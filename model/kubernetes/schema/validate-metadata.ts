// Source: kubernetes/apimachinery v0.34.3, pkg/api/validation/objectmeta.go and pkg/util/validation/validation.go.
import type { Json } from '../../../src/engine/json.js';
import type { ObjectMeta, OwnerReference } from '../object.js';
import { asObject, entriesOf } from '../plain-data.js';
import { type Cause, causes } from '../status.js';

export type NameRule = (name: string) => string[];

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = `${LABEL}(\\.${LABEL})*`;
const PART = '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]';
const ENDS = 'and must start and end with an alphanumeric character';
const MAX_ANNOTATION_BYTES = 262_144;

export function nameRule(pattern: string, limit: number, explanation: string, examples: readonly string[]): NameRule {
  const expression = new RegExp(`^${pattern}$`);
  const hint = `e.g. ${examples.map((example) => `'${example}', `).join(' or ')}regex used for validation is '${pattern}'`;
  return (name) => [
    ...(name.length > limit ? [`must be no more than ${limit} characters`] : []),
    ...(expression.test(name) ? [] : [`${explanation} (${hint})`]),
  ];
}

export const subdomainName = nameRule(
  SUBDOMAIN,
  253,
  `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', ${ENDS}`,
  ['example.com'],
);
const undottedName = nameRule(
  LABEL,
  63,
  `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', ${ENDS}`,
  ['my-name', '123-abc'],
);
export const labelName: NameRule = (name) =>
  undottedName(name).map((problem) =>
    problem.includes('RFC') && subdomainName(name).length === 0 ? 'must not contain dots' : problem,
  );
export const pathSegmentName: NameRule = (name) =>
  name === '.' || name === '..'
    ? [`may not be '${name}'`]
    : ['/', '%'].filter((character) => name.includes(character)).map((character) => `may not contain '${character}'`);
const namePart = nameRule(PART, 63, `must consist of alphanumeric characters, '-', '_' or '.', ${ENDS}`, [
  'MyName',
  'my.name',
  '123-abc',
]);
export const labelValue = nameRule(
  `(${PART})?`,
  63,
  `a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', ${ENDS}`,
  ['MyValue', 'my_value', '12345'],
);

export function qualifiedName(name: string): string[] {
  const [part = '', prefix, ...more] = name.split('/').reverse();
  if (more.length > 0) {
    return [
      `a qualified name ${namePart('')} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`,
    ];
  }
  const ofPrefix = prefix === undefined ? [] : prefix ? subdomainName(prefix) : ['must be non-empty'];
  const ofPart = [...(part ? [] : ['must be non-empty']), ...namePart(part)];
  return [...ofPrefix.map((problem) => `prefix part ${problem}`), ...ofPart.map((problem) => `name part ${problem}`)];
}

export function nameCauses(rule: NameRule, field: string, name: string): Cause[] {
  return rule(name).map((problem) => causes.invalid(field, name, problem));
}

export function labelCauses(labels: Json | undefined, field: string): Cause[] {
  return entriesOf(asObject(labels)).flatMap(([key, value]) => [
    ...nameCauses(qualifiedName, field, key),
    ...nameCauses(labelValue, field, String(value ?? '')),
  ]);
}

export function annotationCauses(annotations: Json | undefined, field: string): Cause[] {
  const entries = entriesOf(asObject(annotations));
  const found = entries.flatMap(([key]) => nameCauses((name) => qualifiedName(name.toLowerCase()), field, key));
  const bytes = entries.reduce((sum, [key, value]) => sum + key.length + Buffer.byteLength(String(value)), 0);
  return bytes > MAX_ANNOTATION_BYTES ? [...found, causes.tooLong(field, MAX_ANNOTATION_BYTES)] : found;
}

function ownerCauses(owners: readonly OwnerReference[]): Cause[] {
  const field = 'metadata.ownerReferences';
  const found = owners.flatMap((owner) =>
    (['apiVersion', 'kind', 'name', 'uid'] as const)
      .filter((key) => !owner[key])
      .map((key) =>
        causes.invalid(`${field}.${key}`, '', `${key === 'apiVersion' ? 'version ' : ''}must not be empty`),
      ),
  );
  const [first, ...others] = owners.filter((owner) => owner.controller).map(({ kind, name }) => `${kind}/${name}`);
  const rule = 'Only one reference can have Controller set to true. Found "true" in references for';
  return [...found, ...others.map((other) => causes.invalid(field, owners, `${rule} ${first} and ${other}`))];
}

/** The checks of both creates and updates. Labels and annotations that are unchanged are not checked again. */
export function sharedMetadataCauses(meta: ObjectMeta, old?: ObjectMeta): Cause[] {
  return [
    ...(meta.labels === old?.labels ? [] : labelCauses(meta.labels, 'metadata.labels')),
    ...(meta.annotations === old?.annotations ? [] : annotationCauses(meta.annotations, 'metadata.annotations')),
    ...ownerCauses(meta.ownerReferences ?? []),
  ];
}

const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];

export function finalizerCauses(finalizers: readonly string[], builtin: boolean): Cause[] {
  const field = 'metadata.finalizers';
  const found = finalizers.flatMap((name) => nameCauses(qualifiedName, field, String(name)));
  if (finalizers.includes('orphan') && finalizers.includes('foregroundDeletion')) {
    found.push(causes.invalid(field, finalizers, 'finalizer orphan and foregroundDeletion cannot be both set'));
  }
  return [...found, ...(builtin ? finalizers.flatMap((name, index) => unqualified(`${field}[${index}]`, name)) : [])];
}

function unqualified(field: string, name: string): Cause[] {
  if (name.includes('/') || STANDARD_FINALIZERS.includes(name)) return [];
  return [causes.invalid(field, name, 'name is neither a standard finalizer name nor is it fully qualified')];
}

export function namespaceFinalizerCauses(name: string): Cause[] {
  return [...nameCauses(qualifiedName, 'spec.finalizers', name), ...unqualified('spec.finalizers', name)];
}

const IMMUTABLE = ['uid', 'deletionTimestamp', 'deletionGracePeriodSeconds'] as const;

export function metadataUpdateCauses(meta: ObjectMeta, old: ObjectMeta): Cause[] {
  const found: Cause[] = [];
  const added = old.deletionTimestamp ? (meta.finalizers ?? []).filter((name) => !old.finalizers?.includes(name)) : [];
  if (added.length > 0) {
    const names = [...new Set(added)].sort().map((name) => JSON.stringify(name));
    const problem = 'no new finalizers can be added if the object is being deleted, found new finalizers';
    found.push(causes.forbidden('metadata.finalizers', `${problem} []string{${names.join(', ')}}`));
  }
  for (const key of IMMUTABLE) {
    if ((meta[key] ?? null) === (old[key] ?? null)) continue;
    found.push(causes.invalid(`metadata.${key}`, meta[key], 'field is immutable'));
  }
  return [...found, ...sharedMetadataCauses(meta, old)];
}
