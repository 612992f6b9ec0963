import type { GroupKind, KubeObject, ObjectKey } from '../../kubernetes/object.js';
import type { ControllerName } from '../releases.js';
import { commonReferences, type Reference } from './references.js';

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
  /** By field, what the model does in place of the real thing. */
  readonly unmodelled?: Readonly<Record<string, string>>;
  /** What it refers to, beyond the Secrets, ServiceAccount and dependencies that all kinds spell alike. */
  readonly references?: (object: KubeObject) => Reference[];
  /** The Flux objects that its controller creates for it. */
  readonly creates?: { readonly kind: string; readonly keys: (object: KubeObject) => ObjectKey[] };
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
