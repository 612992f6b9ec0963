import { compilePattern, expandMatch } from '../../remotes/go-regexp.js';
import { type Dialect, highestMatching, rangeError } from '../../remotes/versions.js';

export type PolicySpec = {
  readonly policy?: {
    readonly semver?: { readonly range?: string };
    readonly alphabetical?: { readonly order?: string };
    readonly numerical?: { readonly order?: string };
  };
  readonly filterTags?: { readonly pattern?: string; readonly extract?: string };
};

export type TagSelection = { readonly tag: string } | { readonly error: string };

/** What Go's ParseFloat takes, but for hexadecimal floats. */
const NUMBER = /^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?)$/i;

/** Why the policy can't be used at all. Source: image-reflector-controller v1.2.0 internal/policy. */
export function policyError({ policy }: PolicySpec, dialect?: Dialect): string | undefined {
  if (!policy?.semver && !policy?.alphabetical && !policy?.numerical) {
    return 'invalid policy: given ImagePolicyChoice object is invalid';
  }
  const error = policy.semver && rangeError(String(policy.semver.range ?? ''), dialect);
  return error && `invalid policy: ${error}`;
}

/** The filter is compiled only once there are tags to filter. */
export function filterError({ filterTags }: PolicySpec): string | undefined {
  const pattern = String(filterTags?.pattern ?? '');
  const compiled = pattern ? compilePattern(pattern) : {};
  if (!('error' in compiled)) return undefined;
  return `failed to filter tags: invalid regular expression pattern '${pattern}': ${compiled.error}`;
}

/** The tags that pass the filter, by the value that the policy compares. Of two with one value, the lower is kept. */
function candidates(
  tags: readonly string[],
  { pattern = '', extract = '' }: PolicySpec['filterTags'] = {},
): Map<string, string> {
  const compiled = pattern || extract ? compilePattern(String(pattern)) : undefined;
  const found = new Map<string, string>();
  for (const tag of tags) {
    const value = compiled && ('error' in compiled ? undefined : expandMatch(compiled, tag, String(extract)));
    if (compiled && value === undefined) continue;
    const key = extract ? (value ?? '') : tag;
    if (!found.has(key)) found.set(key, tag);
  }
  return found;
}

function latest({ policy }: PolicySpec, values: readonly string[], dialect?: Dialect): TagSelection {
  if (values.length === 0) return { error: 'version list argument cannot be empty' };
  if (policy?.semver) {
    const tag = highestMatching(values, String(policy.semver.range), dialect);
    return tag ? { tag } : { error: 'unable to determine latest version from provided list' };
  }
  const isNumerical = policy?.numerical && !policy.alphabetical;
  // The database has the tags in descending order.
  const unparsed = isNumerical
    ? values.findLast((value) => !NUMBER.test(value) || !Number.isFinite(Number(value)))
    : undefined;
  if (unparsed !== undefined) return { error: `failed to parse invalid numeric value '${unparsed}'` };
  const sorted = isNumerical ? [...values].sort((a, b) => Number(a) - Number(b)) : [...values].sort();
  const descending = String((policy?.alphabetical ?? policy?.numerical)?.order).toLowerCase() === 'desc';
  return { tag: sorted.at(descending ? 0 : -1) ?? '' };
}

/** The tag that a valid ImagePolicy picks. */
export function selectTag(spec: PolicySpec, tags: readonly string[], dialect?: Dialect): TagSelection {
  const found = candidates(tags, spec.filterTags);
  const selection = latest(spec, [...found.keys()], dialect);
  return 'tag' in selection ? { tag: found.get(selection.tag) ?? selection.tag } : selection;
}
