import type { Json } from '../../../src/engine/json.js';
import type { GroupKind, KubeObject, ObjectKey } from '../../kubernetes/object.js';
import type { ControllerName } from '../releases.js';
import { commonReferences, type Reference, type Selection } from './references.js';

export type FieldPath = readonly (string | number)[];
export type FieldSetting = { readonly path: FieldPath; readonly value: Json };

/** A key that an object takes from a Secret or a ConfigMap. `path` is the field that can name another. */
export type KeyReference = { readonly object: ObjectKey; readonly key: string; readonly path?: FieldPath };

interface Description {
  readonly group: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
  /** The controller that writes its status. */
  readonly controller: ControllerName;
  /** The API version that kubectl shows, by the Flux release that brought it, oldest first. */
  readonly versions: Readonly<Record<string, string>>;
  /** As in `flux reconcile source git`. Absent if `flux reconcile`, `suspend` and `resume` do not take the kind. */
  readonly cliNoun?: string;
  /** The first Flux release in which those commands take it, if that is later than the kind itself. */
  readonly cliSince?: string;
  /** The flags of `flux reconcile` that ask for more than a reconcile, with the release that brought each. */
  readonly reconcileFlags?: Readonly<Record<string, string>>;
  /** The first Flux release in which it has no status, and is used as it is. */
  readonly staticSince?: string;
  /** It has an artifact for other objects to use. */
  readonly isSource?: boolean;
  /** It applies manifests to the cluster. */
  readonly installs?: boolean;
  /** It reads the objects of its API group in its namespace, without naming them. */
  readonly readsItsGroup?: boolean;
  /** By field, what the model does in place of the real thing. */
  readonly unmodelled?: Readonly<Record<string, string>>;
  /** What it refers to, beyond the Secrets, ServiceAccount and dependencies that all kinds spell alike. */
  readonly references?: (object: KubeObject) => Reference[];
  readonly keyReferences?: (object: KubeObject) => KeyReference[];
  /** The fields in effect that name a branch, a version or the like. */
  readonly selections?: (object: KubeObject) => Selection[];
  /** The Flux objects that its controller creates for it. `template` is the field that holds their spec. */
  readonly creates?: {
    readonly kind: string;
    readonly keys: (object: KubeObject) => ObjectKey[];
    readonly template?: readonly string[];
  };
  /** The ways to make a failed object try again for ever, the gentlest first. */
  readonly retrySettings?: (object: KubeObject) => FieldSetting[];
  /** What lets it recreate an object whose immutable field changed: a mark on that object, or a field of its own. */
  readonly forceSettings?: { readonly onApplied: FieldSetting; readonly own: FieldSetting };
  /** The field with its rules, each `{ paths, target }`, for the drift that it leaves alone. */
  readonly driftRules?: readonly string[];
  /** The address of the remote that it reads. */
  readonly address?: (object: KubeObject) => string | undefined;
  /** Matches status messages that only this kind has. */
  readonly wording?: RegExp;
}

export interface FluxKind<Name extends string = string> extends Description {
  readonly kind: Name;
  readonly groupKind: GroupKind;
  /** The newest version. The model stores the kind in it, whatever the release or the manifest says. */
  readonly version: string;
  readonly apiVersion: string;
  /** The first modelled Flux release that has the kind. */
  readonly since: string;
  readonly references: (object: KubeObject) => Reference[];
}

/** Source for all descriptions: config/crd/bases of each controller, and the upgrade notes of Flux's releases. */
export function defineFluxKind<const Name extends string>(kind: Name, description: Description): FluxKind<Name> {
  const { group, versions, references } = description;
  const version = Object.keys(versions).at(-1) ?? '';
  return {
    ...description,
    kind,
    groupKind: `${kind}.${group}`,
    version,
    apiVersion: `${group}/${version}`,
    since: Object.values(versions)[0] ?? '',
    references: (object) => [...(references?.(object) ?? []), ...commonReferences(object)],
  };
}
