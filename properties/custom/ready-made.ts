// What nearly every operator wants. Each takes a `name`, since a design may need one twice.
import type { AnyStateMachine, ContextFrom } from 'xstate';
import type { KindName, ObjectOf, Resource } from '../../model/custom/kind.js';
import { checkOptions, type Rules } from '../../model/custom/options.js';
import type { Service } from '../../model/custom/service.js';
import { offend } from '../../model/custom/user-code.js';
import { ModelMistake } from '../../src/engine/errors.js';
import { type ClusterState, objects } from './conditions.js';
import { define, type Property } from './property.js';

type Named = { readonly name?: string };
const NAMED: Rules = { name: 'a text' };

const kindIn = (kind: KindName): string => (typeof kind === 'string' ? kind : kind?.kind);

export interface LeakOptions<Machine extends AnyStateMachine, Owner extends KindName> extends Named {
  /** The ids of what exists in the service. */
  resources(context: ContextFrom<Machine>): readonly string[];
  readonly owner: Owner;
  /** The ids that an object accounts for. */
  claims(owner: ObjectOf<Owner>): string | readonly string[] | undefined;
}

/** In the end, each resource in the service belongs to an object. Two of one id need two claims. */
export function noLeakedResource<Machine extends AnyStateMachine, Owner extends KindName>(
  service: Service<Machine>,
  options: LeakOptions<Machine, Owner>,
): Property {
  checkOptions('noLeakedResource', options, { ...NAMED, resources: 'a function', owner: 'any', claims: 'a function' });
  const { name = 'no-leaked-resource', resources, owner, claims } = options ?? {};
  if (!service?.machine || !resources || !owner || !claims)
    throw new ModelMistake('noLeakedResource takes a service and { resources, owner, claims }');
  const culprits = (cluster: ClusterState): string[] => {
    const ids = resources((cluster.service(service) as { context: ContextFrom<Machine> }).context);
    if (!Array.isArray(ids)) offend('needs a list of ids from `resources`');
    const claimed = cluster.list(owner).flatMap((object) => claims(object) ?? []);
    const count = (all: readonly string[], id: string): number => all.filter((other) => other === id).length;
    return [...new Set(ids)].filter((id) => count(ids, id) > count(claimed, id));
  };
  const complaint = `A resource stays in ${service.name} that no ${kindIn(owner)} accounts for.`;
  // As its fields, the users' functions are watched for mistakes.
  const condition = Object.assign((cluster: ClusterState) => culprits(cluster).length === 0, { resources, claims });
  return define({ name, form: 'eventually-always', condition, complaint, culprits });
}

/**
 * No owner ever controls two objects of the kind, or with `by` two for which that gives the same. Objects that have no
 * owner are told apart by `by` alone, or without it by their generateName.
 */
export function noDuplicateChild<Child extends KindName>(
  kind: Child,
  options: Named & { by?(child: ObjectOf<Child>): string | number | undefined } = {},
): Property {
  checkOptions('noDuplicateChild', options, { ...NAMED, by: 'a function' });
  const { name = 'no-duplicate-child', by } = options;
  const ownerOf = (child: ObjectOf<Child>): string | undefined => {
    const { deletionTimestamp, ownerReferences, namespace, generateName } = (child as Resource).metadata;
    const family = by ? by(child) : generateName;
    const owner = ownerReferences?.find(({ controller }) => controller)?.uid;
    return deletionTimestamp ? undefined : (owner ?? (family === undefined ? undefined : `${namespace}/${family}`));
  };
  const culprits = (cluster: ClusterState): string[] => {
    const owned = cluster.list(kind).filter((child) => ownerOf(child) !== undefined);
    const places = owned.map((child) => `${ownerOf(child)} ${by?.(child)}`);
    const isTaken = (place = ''): boolean => places.indexOf(place) !== places.lastIndexOf(place);
    return owned.filter((_, index) => isTaken(places[index])).map((child) => (child as Resource).metadata.name);
  };
  const complaint = `After the last step below, there are two of the kind ${kindIn(kind)} where there should be one.`;
  const condition = Object.assign((cluster: ClusterState) => culprits(cluster).length > 0, { by });
  return define({ name, form: 'never', condition, complaint, culprits });
}

/** A leader that was paused, and has lost its lease, changes no object and no service when it goes on. */
export function noWriteWithoutLease(options: Named = {}): Property {
  checkOptions('noWriteWithoutLease', options, NAMED);
  const { name = 'no-write-without-lease' } = options;
  return define({ name, form: 'never', condition: () => false, forbids: 'unleased' });
}

type Observing = { observedGeneration?: number };

/** In the end, the `observedGeneration` in each status, or else in its conditions, is the generation of its object. */
export function statusFollowsGeneration(kind: KindName, options: Named = {}): Property {
  checkOptions('statusFollowsGeneration', options, NAMED);
  const { name = 'status-follows-generation' } = options;
  const follows = (object: unknown): boolean => {
    const { metadata, status = {} } = object as Resource<{ status?: Observing & { conditions?: Observing[] } }>;
    const ofConditions = status.conditions?.flatMap(({ observedGeneration }) => observedGeneration ?? []) ?? [];
    const observed = status.observedGeneration === undefined ? ofConditions : [status.observedGeneration];
    const isCurrent = observed.length > 0 && observed.every((generation) => generation === metadata.generation);
    return isCurrent || metadata.deletionTimestamp !== undefined;
  };
  const complaint = 'has a status whose observedGeneration does not follow its generation.';
  return define({ name, form: 'eventually-always', condition: objects(kind, follows), complaint });
}
