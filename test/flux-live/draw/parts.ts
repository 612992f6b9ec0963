import fc from 'fast-check';
import semver from 'semver';
import { perhapsWrong } from './mistakes.js';
import { AWAITED_SECRET, FORMS, type Manifest } from './objects.js';

export type Step = Readonly<Record<string, unknown>>;

/** What stands at the start, and what may happen later. */
export interface Plot {
  readonly remotes: object;
  readonly start: readonly Manifest[];
  readonly actions: readonly Step[];
}

/** For each Flux kind, its group and the release that brought each version, newest first. */
const VERSIONS = {
  GitRepository: ['source', { v1: '2.0.0', v1beta2: '0.28.0' }],
  HelmRepository: ['source', { v1: '2.3.0', v1beta2: '0.28.0' }],
  OCIRepository: ['source', { v1: '2.6.0', v1beta2: '0.32.0' }],
  Kustomization: ['kustomize', { v1: '2.0.0', v1beta2: '0.18.0' }],
  HelmRelease: ['helm', { v2: '2.3.0', v2beta2: '2.2.0', v2beta1: '0.17.2' }],
  ImageRepository: ['image', { v1: '2.7.0', v1beta2: '0.40.0' }],
  ImagePolicy: ['image', { v1: '2.7.0', v1beta2: '0.40.0' }],
} as const;

export function fluxObject(flux: string, kind: keyof typeof VERSIONS, name: string, spec: object): Manifest {
  const [group, versions] = VERSIONS[kind];
  const version = Object.entries(versions).find(([, since]) => semver.gte(flux, since))?.[0];
  return { apiVersion: `${group}.toolkit.fluxcd.io/${version}`, kind, metadata: { name, namespace: 'apps' }, spec };
}

export const since = <T>(flux: string, release: string, ...values: T[]): T[] =>
  semver.gte(flux, release) ? values : [];

export const patch = (object: string, spec: object): Step => ({ patch: { object, merge: { spec } } });

/** Up to `most` of these settings, merged. */
export const someOf = (settings: readonly object[], most: number): fc.Arbitrary<object> =>
  fc.shuffledSubarray([...settings], { maxLength: most }).map((chosen) => Object.assign({}, ...chosen));

/** A few objects in three editions. From one edition to the next an object may change, go wrong or be left out. */
export const editions: fc.Arbitrary<Manifest[][]> = fc
  .shuffledSubarray([...FORMS, ...FORMS.slice(0, 2)], { minLength: 1, maxLength: 3 })
  .chain((chosen) => {
    const edition = (odds: number): fc.Arbitrary<Manifest[]> =>
      fc.tuple(...[...new Set(chosen)].map((forms) => fc.constantFrom(...forms).chain((it) => perhapsWrong(it, odds))));
    return fc.tuple(
      edition(8),
      edition(4),
      fc.tuple(edition(8), fc.boolean()).map(([objects, drop]) => objects.slice(drop && objects.length > 1 ? 1 : 0)),
    );
  });

/** What people do to any Flux object. */
export function handling(object: Manifest): Step[] {
  const name = `${object.kind}/apps/${(object.metadata as { name: string }).name}`;
  return [{ reconcile: name }, { suspend: name }, { resume: name }, { delete: name }, { apply: [object] }];
}

export const SECRET_ARRIVES: Step = { apply: [AWAITED_SECRET] };

/** A step on an object that an earlier step deleted would be refused, so it is left out. */
function possible(steps: readonly Step[]): Step[] {
  const gone = new Set<unknown>();
  return steps.filter((step) => {
    const object = step.reconcile ?? step.suspend ?? step.resume ?? step.delete ?? (step.patch as Step)?.object;
    if (gone.has(object)) return false;
    if (step.delete) gone.add(object);
    return true;
  });
}

/** Up to three actions. Those that change content are as likely as all the others together. */
export const actions = (changes: readonly Step[], others: readonly Step[]): fc.Arbitrary<Step[]> =>
  fc.array(fc.oneof(fc.constantFrom(...changes), fc.constantFrom(...others)), { maxLength: 3 }).map(possible);
