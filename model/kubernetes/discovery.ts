// How kubectl turns a name into a resource. Source: kubernetes/cli-runtime v0.34.3, pkg/resource/builder.go;
// client-go restmapper/shortcut.go; apimachinery pkg/api/meta/restmapper.go and pkg/version/helpers.go.
import { assign, initialTransition, setup } from 'xstate';
import { valueAt } from '../../src/engine/json.js';
import { type ApiResource, BUILTIN_RESOURCES } from './builtin/catalog.js';
import { acceptNames } from './crd-names.js';
import { type KubeObject, qualified } from './object.js';
import { asList, compareText } from './plain-data.js';

export interface NameResolution {
  /** Empty if the server has no such resource type; several only for a category such as `all`. */
  readonly resources: readonly ApiResource[];
  /** What kubectl prints on standard error. */
  readonly warnings: readonly string[];
}

function versionRank(version: string): number[] {
  const [, major, maturity, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return major ? [maturity === 'alpha' ? 1 : maturity === 'beta' ? 2 : 3, Number(major), Number(minor)] : [0, 0, 0];
}

function compareVersions(a: string, b: string): number {
  const other = versionRank(b);
  const differences = versionRank(a).map((rank, index) => (other[index] ?? 0) - rank);
  return differences.find(Boolean) ?? compareText(a, b);
}

/** Every resource at every served version, as aggregated discovery orders them. Give CRDs in order of creation. */
export function discover(crds: readonly KubeObject[]): ApiResource[] {
  const custom = acceptNames(crds).flatMap(({ crd, names, established }) =>
    asList(crd.spec?.versions)
      .filter((version) => established && valueAt(version, 'served'))
      .map((version) => ({
        ...names,
        group: String(crd.spec?.group),
        version: String(valueAt(version, 'name')),
        namespaced: crd.spec?.scope !== 'Cluster',
      })),
  );
  custom.sort(
    (a, b) => compareText(a.group, b.group) || compareVersions(a.version, b.version) || compareText(a.plural, b.plural),
  );
  return [...BUILTIN_RESOURCES, ...custom];
}

interface Reading {
  readonly name: string;
  readonly group: string;
  readonly version?: string;
}

function fullName({ plural, group }: ApiResource): string {
  return qualified(plural, group);
}

/** Each resource once, at its best version. */
function preferred(resources: readonly ApiResource[]): ApiResource[] {
  return resources.filter((resource) => resources.find((other) => fullName(other) === fullName(resource)) === resource);
}

function expandShortName(all: readonly ApiResource[], reading: Reading, warnings: string[]): Reading {
  const { name, group } = reading;
  const inGroup = all.filter((resource) => !group || resource.group === group);
  if (inGroup.some(({ plural, singular }) => plural === name || singular === name)) return reading;
  const [first, ...others] = preferred(inGroup.filter(({ shortNames }) => shortNames.includes(name)));
  for (const other of others) {
    warnings.push(`Warning: short name "${name}" could also match lower priority resource ${fullName(other)}`);
  }
  if (first) return { name: first.plural, group: first.group };
  // Only a match on the start of a group keeps the version that was asked for.
  const match = all.find((resource) => resource.group.startsWith(group) && resource.shortNames.includes(name));
  return match ? { ...reading, name: match.plural, group: match.group } : reading;
}

function matchResource(all: readonly ApiResource[], { name, group, version }: Reading): ApiResource[] {
  const named = all.filter(({ plural, singular }) => plural === name.toLowerCase() || singular === name.toLowerCase());
  if (version) return named.filter((resource) => resource.version === version && (!group || resource.group === group));
  const exact = named.filter((resource) => group && resource.group === group);
  return exact.length > 0 ? exact : named.filter((resource) => resource.group.startsWith(group));
}

function matchKind(all: readonly ApiResource[], { name, group, version }: Reading): ApiResource[] {
  return all
    .filter(({ kind }) => kind === name || kind.toLowerCase() === name)
    .filter((resource) => resource.group === group && (!version || resource.version === version));
}

type Lookup = NameResolution & { readonly all: readonly ApiResource[]; readonly query: string };

/** `a.b.c` is read first as name, version and group, and then as name and group. */
function byFirstReading({ query, warnings }: Lookup, match: (reading: Reading, warnings: string[]) => ApiResource[]) {
  const [name = '', ...rest] = query.split('.');
  const said = [...warnings];
  const versioned = rest.length > 1 ? match({ name, version: rest[0], group: rest.slice(1).join('.') }, said) : [];
  const found = versioned.length > 0 ? versioned : match({ name, group: rest.join('.') }, said);
  return { resources: preferred(found), warnings: [...new Set(said)] };
}

export const nameLookupMachine = setup({
  types: { context: {} as Lookup, input: {} as Lookup },
  guards: {
    matches: ({ context }) => context.resources.length > 0,
    severalGroupsHaveTheName: ({ context }) => context.resources.length > 1,
  },
}).createMachine({
  context: ({ input }) => input,
  initial: 'matchingCategory',
  states: {
    matchingCategory: {
      entry: assign(({ context: { all, query } }) => ({
        resources: preferred(all.filter(({ categories }) => categories.includes(query))),
      })),
      always: [{ guard: 'matches', target: 'found' }, 'matchingResource'],
    },
    matchingResource: {
      entry: assign(({ context }) =>
        byFirstReading(context, (name, said) => matchResource(context.all, expandShortName(context.all, name, said))),
      ),
      always: [{ guard: 'matches', target: 'choosing' }, 'matchingKind'],
    },
    matchingKind: {
      entry: assign(({ context }) => byFirstReading(context, (name) => matchKind(context.all, name))),
      always: [{ guard: 'matches', target: 'choosing' }, 'noSuchType'],
    },
    choosing: { always: [{ guard: 'severalGroupsHaveTheName', target: 'firstGroupWins' }, 'found'] },
    firstGroupWins: { type: 'final', entry: assign({ resources: ({ context }) => context.resources.slice(0, 1) }) },
    found: { type: 'final' },
    noSuchType: { type: 'final' },
  },
});

/** What `kubectl get QUERY` reaches on a cluster with these CRDs, given in the order of their creation. */
export function resolveName(crds: readonly KubeObject[], query: string): NameResolution {
  const lookup = { all: discover(crds), query, resources: [], warnings: [] };
  const { resources, warnings } = initialTransition(nameLookupMachine, lookup)[0].context;
  return { resources, warnings };
}
