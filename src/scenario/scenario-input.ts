import type { Disturbance, FaultBudgets } from '../../model/world/scenario.js';

/** A Go duration, or days: `30s`, `1h30m`, `90d`. */
type Duration = string;
/** `Kind/namespace/name` or `Kind/name`, with `Kind.group` where two groups clash. */
type ObjectName = string;
/** Manifests, or paths of files that hold them. */
type ManifestsInput = readonly (object | string)[];
type AuthInput = 'none' | 'password' | 'ssh' | 'ecr' | 'gcr' | 'acr' | { ttl: Duration; expiredStatus?: number };

type ExpectationInput =
  | { object: ObjectName; exists: boolean }
  | { object: ObjectName; condition: string; status?: string; reason?: string; message?: string; absent?: boolean }
  | { object: ObjectName; field: string; equals?: unknown; absent?: boolean }
  | { log: string }
  | { audit: string };

/** One step of a timeline: when, and exactly one action. */
export interface StepInput {
  /** A time, or a window such as `1m..2h`. Without it the step follows the one before. */
  at?: Duration;
  every?: Duration;
  until?: Duration;
  /** The server must refuse the step, with this text. */
  refused?: string;
  apply?: ManifestsInput | { manifests: ManifestsInput; manager?: string; clientSide?: boolean; force?: boolean };
  replace?: ManifestsInput | { manifests: ManifestsInput; manager?: string };
  patch?: {
    object: ObjectName;
    manager?: string;
    merge?: object;
    json?: readonly object[];
    subresource?: string;
    apiVersion?: string;
  };
  delete?: ObjectName;
  reconcile?: ObjectName;
  suspend?: ObjectName;
  resume?: ObjectName;
  commit?: { remote: string; files: Record<string, ManifestsInput | null> };
  publish?:
    | { remote: string; chart: string; version: string; manifests?: ManifestsInput }
    | { remote: string; tag: string };
  issueToken?: { remote: string; secret: string };
  setRemote?: { remote: string; auth?: AuthInput; down?: boolean; delay?: Duration; revoke?: boolean };
  restart?: string | { controller: string; down?: Duration; keepStorage?: boolean };
  upgrade?: string | { flux: string; keepStorage?: boolean };
  stall?: { kind: string; controller?: string };
  reject?: { verb?: string; object: ObjectName; subresource?: string; field?: string; code?: number };
  kubectlGet?: { name: string; means: string };
  waitFor?: ExpectationInput;
  expect?: ExpectationInput;
}

interface RemoteInput {
  url: string;
  auth?: AuthInput;
  charts?: Record<string, readonly string[] | Record<string, ManifestsInput>>;
  tags?: readonly string[];
  files?: Record<string, ManifestsInput>;
}

type InstantInput = { at: Duration; timers?: readonly string[]; steps?: readonly string[] };

/** A scenario as a plain object, in the shape of its YAML. */
export interface ScenarioInput {
  apiVersion?: 'stuckcheck/v1';
  kind?: 'Scenario';
  name?: string;
  description?: string;
  source?: string;
  /** Default: the newest release that is modelled. */
  flux?: string;
  cluster?: { profile?: 'upstream' | 'eks' | 'k3s'; rollout?: Duration; provides?: readonly string[] };
  controllers?: Record<string, { args?: readonly string[] }>;
  assume?: readonly string[];
  remotes?: Record<string, RemoteInput>;
  timeline: readonly StepInput[];
  faults?: FaultBudgets;
  disturb?: readonly Disturbance[];
  properties?: Record<string, boolean | Duration>;
  known?: readonly { property: string; object?: ObjectName }[];
  modules?: readonly string[];
  schedule?: { prefix: readonly InstantInput[]; loop?: { period: Duration; instants: readonly InstantInput[] } };
}
