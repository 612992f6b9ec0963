import { ModelMistake } from '../../src/engine/errors.js';
import type { OwnerReference } from '../kubernetes/object.js';
import type { BuiltInShapes } from './built-in-shapes.js';
import { checkOptions } from './options.js';

/** Without a namespace, a namespaced object is in `default`. */
export type Key = { readonly name: string; readonly namespace?: string };

export type Metadata = {
  name: string;
  generateName?: string;
  namespace?: string;
  /** These three are opaque: copy and compare them, but do no arithmetic. */
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: { manager?: string; operation?: string; subresource?: string; fieldsV1?: object }[];
};

/** With `generateName`, the server makes the name. */
export type NewMetadata = Metadata | (Omit<Metadata, 'name'> & { name?: undefined; generateName: string });

type Untyped = { spec?: Record<string, unknown>; status?: Record<string, unknown>; [field: string]: unknown };

/** A Kubernetes object, whose fields besides these three are `Shape`. */
export type Resource<Shape = Untyped> = { apiVersion: string; kind: string; metadata: Metadata } & Shape;

export interface Kind<Shape = Untyped> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespaced: boolean;
  /** A manifest of this kind. */
  object(fields: { readonly metadata: NewMetadata } & Shape): Resource<Shape>;
}

/** What `defineKind` gives, or `Kind`, or `Kind.group`. */
export type KindName = string | Pick<Kind, 'apiVersion' | 'kind' | 'namespaced'>;

export type ObjectOf<Name extends KindName> = Name extends { object(fields: never): infer Made }
  ? Made
  : Name extends keyof BuiltInShapes
    ? Resource<BuiltInShapes[Name]>
    : Resource;

/** Gives the objects of a kind their type. The kind needs no CustomResourceDefinition. */
export function defineKind<Shape = Untyped>(
  apiVersion: string,
  kind: string,
  options: { readonly namespaced?: boolean } = {},
): Kind<Shape> {
  checkOptions('defineKind', options, { namespaced: 'true or false' });
  const { namespaced = true } = options;
  if (!/^([a-z0-9.-]+\/)?v[a-z0-9]+$/.test(apiVersion) || !/^[A-Z][A-Za-z0-9]*$/.test(kind)) {
    throw new ModelMistake(`defineKind takes an apiVersion and a kind, such as ('example.com/v1', 'Queue')`);
  }
  return { apiVersion, kind, namespaced, object: (fields) => ({ apiVersion, kind, ...fields }) as Resource<Shape> };
}
