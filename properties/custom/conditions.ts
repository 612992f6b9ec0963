import type { AnyStateMachine, SnapshotFrom } from 'xstate';
import type { ListOptions } from '../../model/custom/api.js';
import type { Key, KindName, ObjectOf } from '../../model/custom/kind.js';
import { checkNoMore } from '../../model/custom/options.js';
import type { Service } from '../../model/custom/service.js';

/** The cluster as the server has it. Its objects are shared, and must not be changed. */
export interface ClusterState {
  get<Name extends KindName>(kind: Name, key: Key): ObjectOf<Name> | undefined;
  list<Name extends KindName>(kind: Name, options?: ListOptions): ObjectOf<Name>[];
  service<Machine extends AnyStateMachine>(service: Service<Machine>): SnapshotFrom<Machine>;
}

/** A write that reached the server. Both kinds of patch are a `patch`. */
export interface WriteRequest<Written> {
  readonly verb: 'create' | 'update' | 'patch' | 'apply' | 'delete';
  readonly subresource?: string;
  readonly key: Key;
  /** `user`, or a controller's name. */
  readonly actor: string;
  /** The HTTP status. */
  readonly code: number;
  readonly before: Written | undefined;
  readonly after: Written | undefined;
}

export interface KindCondition {
  readonly over: 'objects' | 'requests';
  readonly kind: KindName;
  test(subject: never, cluster: ClusterState): boolean;
}

/** A condition that is judged for each object of a kind. A finding names the object. */
export function objects<Name extends KindName>(
  kind: Name,
  test: (object: ObjectOf<Name>, cluster: ClusterState) => boolean,
  ...extra: never[]
): KindCondition {
  checkNoMore('objects', extra);
  return { over: 'objects', kind, test };
}

/** A condition that is judged for each write to an object of a kind, on the cluster as that write leaves it. */
export function requests<Name extends KindName>(
  kind: Name,
  test: (request: WriteRequest<ObjectOf<Name>>, cluster: ClusterState) => boolean,
  ...extra: never[]
): KindCondition {
  checkNoMore('requests', extra);
  return { over: 'requests', kind, test };
}
