import { highestMatching, isRange } from '../../remotes/versions.js';

export type PolicySpec = {
  readonly policy?: {
    readonly semver?: { readonly range?: string };
    readonly alphabetical?: { readonly order?: string };
    readonly numerical?: { readonly order?: string };
  };
  readonly filterTags?: { readonly pattern?: string; readonly extract?: string };
};

export type TagSelection = { readonly tag: string } | { readonly error: string };

/** Go's syntax for named groups and for the case flag, in JavaScript's. Undefined if it does not compile. */
export function goRegExp(pattern: string): RegExp | undefined {
  const caseless = pattern.startsWith('(?i)');
  try {
    return new RegExp(pattern.slice(caseless ? 4 : 0).replaceAll('(?P<', '(?<'), caseless ? 'i' : '');
  } catch {
    return undefined;
  }
}

/** Why the policy can't be used at all. Source: image-reflector-controller v1.2.0 internal/policy. */
export function policyError({ policy, filterTags }: PolicySpec): string | undefined {
  if (!policy?.semver && !policy?.alphabetical && !policy?.numerical) {
    return 'invalid policy: given ImagePolicyChoice object is invalid';
  }
  const range = policy.semver && String(policy.semver.range ?? '');
  if (range !== undefined && !isRange(range)) return `invalid policy: improper constraint: ${range}`;
  const pattern = String(filterTags?.pattern ?? '');
  return goRegExp(pattern) ? undefined : `failed to filter tags: invalid regular expression pattern '${pattern}'`;
}

/** The tags that pass the filter, by the value that the policy compares. */
function candidates(tags: readonly string[], filter: PolicySpec['filterTags']): Map<string, string> {
  const pattern = goRegExp(String(filter?.pattern ?? ''));
  const found = new Map<string, string>();
  for (const tag of tags) {
    const match = pattern?.exec(tag);
    if (!match) continue;
    const group = (_: string, braced?: string, bare?: string): string => {
      const name = braced ?? bare ?? '';
      return (/^\d+$/.test(name) ? match[Number(name)] : match.groups?.[name]) ?? '';
    };
    found.set(filter?.extract ? String(filter.extract).replace(/\$(?:\{(\w+)\}|(\w+))/g, group) : tag, tag);
  }
  return found;
}

function latest({ policy }: PolicySpec, values: readonly string[]): TagSelection {
  if (values.length === 0) return { error: 'version list argument cannot be empty' };
  if (policy?.semver) {
    const tag = highestMatching(values, String(policy.semver.range));
    return tag ? { tag } : { error: 'unable to determine latest version from provided list' };
  }
  const unparsed = policy?.numerical && values.find((value) => value === '' || Number.isNaN(Number(value)));
  if (unparsed !== undefined) return { error: `failed to parse invalid numeric value '${unparsed}'` };
  const sorted = policy?.numerical ? [...values].sort((a, b) => Number(a) - Number(b)) : [...values].sort();
  const descending = String((policy?.numerical ?? policy?.alphabetical)?.order).toLowerCase() === 'desc';
  return { tag: sorted.at(descending ? 0 : -1) ?? '' };
}

/** The tag that a valid ImagePolicy picks. */
export function selectTag(spec: PolicySpec, tags: readonly string[]): TagSelection {
  const found = candidates(tags, spec.filterTags);
  const selection = latest(spec, [...found.keys()]);
  return 'tag' in selection ? { tag: found.get(selection.tag) ?? selection.tag } : selection;
}
