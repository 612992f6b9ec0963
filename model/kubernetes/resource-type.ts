import type { JsonObject } from '../../src/engine/json.js';
import type { FieldSet } from './fields/field-set.js';
import type { KubeObject } from './object.js';
import type { Schema } from './schema/schema.js';
import type { NameRule } from './schema/validate-metadata.js';
import type { Cause } from './status.js';
import type { Stamps } from './write-request.js';

/** What a kind does on top of the generic store, in the terms of the server's own `rest` strategies. */
export interface Strategy {
  readonly nameRule: NameRule;
  /** Paths that writes to the object, and to its status, neither change nor own. */
  readonly ignored: { readonly main: FieldSet; readonly status: FieldSet };
  /** Whether an update may leave out the resourceVersion. */
  readonly unconditionalUpdate: boolean;
  /** Whether an update of an absent object creates it. */
  readonly createsOnUpdate?: boolean;
  /** Whether a finalizer may lack a domain, as on a custom resource. */
  readonly takesAnyFinalizer?: boolean;
  /** Whether a delete answers with the object, and not with a Status. */
  readonly returnsDeleted?: boolean;
  prepareCreate(object: KubeObject): KubeObject;
  prepareUpdate(object: KubeObject, old: KubeObject): KubeObject;
  prepareStatusUpdate(object: KubeObject, old: KubeObject): KubeObject;
  /** Fills in what the server allocates or derives, once the object has its uid and generation. */
  allocate?(object: KubeObject, old: KubeObject | null, stamps: Stamps, dryRun?: boolean): KubeObject;
  /** Absent for kinds that have no generation. */
  raisesGeneration?(object: KubeObject, old: KubeObject): boolean;
  validate(object: KubeObject, old: KubeObject | null, statusOnly: boolean): Cause[];
  /** Checks on the object as decoded, where an empty map differs from none. */
  validateDecoded?(object: KubeObject, old: KubeObject): Cause[];
}

export interface ScalePaths {
  readonly specReplicas: readonly string[];
  readonly statusReplicas: readonly string[];
  selector(object: KubeObject): string;
}

/** One kind at one API version. */
export interface ResourceType {
  readonly group: string;
  readonly version: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly hasStatus: boolean;
  /** No schema is known: nothing is pruned, defaulted or validated, maps are granular and lists atomic. */
  readonly schemaless: boolean;
  /** Served from a CRD. */
  readonly custom: boolean;
  readonly schema: Schema;
  readonly strategy: Strategy;
  readonly scale?: ScalePaths;
  /** The object that a create is compared with. */
  readonly empty: JsonObject;
  atVersion(apiVersion: string): ResourceType | undefined;
  /** A written object as the server understands it: pruned and defaulted. What it shares with `live` may be skipped. */
  decode(body: JsonObject, live?: KubeObject | null): KubeObject;
  /** The same for the result of an apply, which on a custom resource is defaulted but not pruned. */
  completeApplied(merged: JsonObject, live: KubeObject | null): KubeObject;
  /** Without the empty maps and lists that a built-in kind's Go type leaves out. */
  encode(object: KubeObject, live?: KubeObject | null): KubeObject;
  toStorage(object: KubeObject, previous: KubeObject | null): KubeObject;
  fromStorage(stored: KubeObject): KubeObject;
}
