import type { Json } from '../../src/engine/json.js';
import type { GroupKind, KubeObject, ObjectKey } from '../kubernetes/object.js';

/** Durations are in milliseconds throughout. */
export type RemoteAuth =
  'none' | 'password' | 'ssh' | 'ecr' | 'gcr' | 'acr' | { readonly ttl: number; readonly expiredStatus: number };

export type Manifests = readonly KubeObject[];

export type Expectation =
  | { readonly about: 'exists'; readonly object: ObjectKey; readonly exists: boolean }
  | {
      readonly about: 'condition';
      readonly object: ObjectKey;
      readonly condition: string;
      readonly status?: string;
      readonly reason?: string;
      readonly message?: string;
      readonly absent?: boolean;
    }
  | {
      readonly about: 'field';
      readonly object: ObjectKey;
      readonly field: string;
      readonly equals?: Json;
      readonly absent?: boolean;
    }
  | { readonly about: 'log' | 'audit'; readonly text: string };

export type RejectRule = {
  /** get, create, update, patch or delete; any verb if absent. An apply is a patch. */
  readonly verb?: string;
  readonly object: ObjectKey;
  readonly subresource?: string;
  /** Only writes that would change this field, as a JSONPath. */
  readonly field?: string;
  readonly code: number;
};

/** What a user or the world does: timeline steps, fuzzed actions and remedies alike. */
export type Action =
  | {
      readonly type: 'apply';
      readonly manifests: Manifests;
      readonly manager?: string;
      readonly clientSide?: boolean;
      readonly force?: boolean;
    }
  | { readonly type: 'replace'; readonly manifests: Manifests; readonly manager?: string }
  | {
      readonly type: 'patch';
      readonly object: ObjectKey;
      readonly manager?: string;
      readonly merge?: Json;
      readonly json?: Json;
      readonly subresource?: string;
      readonly apiVersion?: string;
    }
  | { readonly type: 'delete' | 'reconcile' | 'suspend' | 'resume'; readonly object: ObjectKey }
  | { readonly type: 'commit'; readonly remote: string; readonly files: Readonly<Record<string, Manifests | null>> }
  | {
      readonly type: 'publish';
      readonly remote: string;
      readonly chart?: string;
      readonly version?: string;
      readonly manifests?: Manifests;
      readonly tag?: string;
      readonly branch?: string;
    }
  | { readonly type: 'issueToken'; readonly remote: string; readonly secret: ObjectKey }
  | {
      readonly type: 'setRemote';
      readonly remote: string;
      readonly auth?: RemoteAuth;
      readonly down?: boolean;
      readonly delay?: number;
      readonly revoke?: boolean;
    }
  | { readonly type: 'restart'; readonly controller: string; readonly down?: number; readonly keepStorage?: boolean }
  | { readonly type: 'stop'; readonly controller: string; readonly keepStorage?: boolean; readonly because?: string }
  /** `converts`: the manifests are brought along, as in a remedy. No file can set it. */
  | { readonly type: 'upgrade'; readonly flux: string; readonly keepStorage?: boolean; readonly converts?: boolean }
  | { readonly type: 'stall'; readonly kind: GroupKind; readonly controller?: string }
  | { readonly type: 'reject'; readonly rule: RejectRule }
  | { readonly type: 'kubectlGet'; readonly name: string; readonly means: string }
  | { readonly type: 'waitFor' | 'expect'; readonly expectation: Expectation };
