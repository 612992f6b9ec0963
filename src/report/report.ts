import type { Json } from '../engine/json.js';

export type Mode = 'check' | 'replay' | 'fuzz' | 'diagnose';
export type Verdict = 'holds' | 'violated' | 'inconclusive';

/** One step of a run. Texts are safe to save: they hold no Secret value. */
export interface TraceStep {
  /** Since the start of the run, as a duration. */
  readonly time: string;
  /** Stable: the same step has the same label in every run. */
  readonly label: string;
  /** Who acts: `user`, a controller, a remote, `api-server`. */
  readonly actor: string;
  /** Whom it calls, if anybody. */
  readonly target?: string;
  /** The object that the step is about. */
  readonly object?: string;
  readonly text: string;
  /** `detail` marks the steps that a short timeline leaves out. */
  readonly kind: 'action' | 'fault' | 'event' | 'error' | 'detail';
  /** The step read from a cache that was behind the server. */
  readonly stale?: boolean;
  /** The step stands for `count` like it, `every` apart. Without `count` it repeats for ever. */
  readonly repeats?: { readonly count?: number; readonly every?: string };
  /** The line of a user's own reconciler that made the call. */
  readonly location?: { readonly file: string; readonly line: number };
  /** What a write changed, and each manager's fields afterwards. */
  readonly changes?: readonly {
    readonly object: string;
    readonly fields: readonly { readonly path: string; readonly before?: Json; readonly after?: Json }[];
    readonly owners: Readonly<Record<string, readonly string[]>>;
  }[];
  /** The object's place in its work queue afterwards. */
  readonly queue?: { readonly failures: number; readonly next?: string };
  readonly token?: { readonly name: string; readonly event: 'issued' | 'stale' | 'expired' | 'used' | 'refused' };
}

export interface Remedy {
  readonly action: string;
  readonly outcome: 'cures' | 'sometimes' | 'temporary' | 'no-effect' | 'inconclusive';
  readonly command: string;
  /** For `upgrade`: the first release that cures. */
  readonly to?: string;
  /** What the remedy costs. */
  readonly warning?: string;
}

export interface Finding {
  readonly property: string;
  readonly object: string;
  readonly affects: readonly string[];
  readonly explanation: string;
  readonly assumes: readonly string[];
  readonly known: boolean;
  /** `always`: no run that was explored escapes it. Absent where that was not determined. */
  readonly occurs?: 'always' | 'in-some-orders';
  readonly location?: { readonly file: string; readonly line: number };
  readonly remedies: readonly Remedy[];
  readonly trace: {
    readonly actions: readonly TraceStep[];
    readonly prefix: readonly TraceStep[];
    readonly loop: readonly TraceStep[];
  };
}

export interface FailedExpectation {
  readonly time: string;
  readonly message: string;
  readonly location?: { readonly file: string; readonly line: number };
}

/** A line of the evidence. Where the line is a long record, `text` is the part of it that was used. */
export interface Quote {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** A hidden cause that, run on the models, reproduces the evidence. */
export interface Candidate {
  readonly object: string;
  readonly cause: string;
  readonly flux: string;
  readonly outcome: 'stuck' | 'recovers';
}

/** One thing that looks wrong in the evidence, and what came of it. */
export interface DiagnosedCase {
  /** The root cause, as far as it is known. */
  readonly object: string;
  readonly affects: readonly string[];
  readonly outcome: 'stuck' | 'recovers' | 'recovered' | 'harmless' | 'undecided';
  readonly summary: string;
  /** For `recovers`: the longest wait, as a duration. */
  readonly within?: string;
  readonly evidence: readonly Quote[];
  /** The likeliest first. Empty if nothing that was tried reproduces the evidence. */
  readonly candidates: readonly Candidate[];
  /** The commands whose output would decide between the candidates, or show more. */
  readonly next: readonly string[];
}

export interface Diagnosis {
  readonly cases: readonly DiagnosedCase[];
  /** The objects in the evidence that show nothing wrong. */
  readonly healthy: readonly string[];
}

export interface Result {
  readonly name: string;
  /** The input, if a finding or a failed expectation has no file of its own. */
  readonly file?: string;
  readonly mode: Mode;
  /** Null for a system without Flux. */
  readonly flux: string | null;
  readonly verdict: Verdict;
  readonly complete: boolean;
  /** What the verdict covers, each bound in a sentence or a number. */
  readonly bounds: Readonly<Record<string, string | number>>;
  readonly assumptions: readonly string[];
  /** Why it is inconclusive, properties with nothing to judge, `known` entries that no longer occur. */
  readonly notes: readonly string[];
  readonly seed: number | null;
  readonly findings: readonly Finding[];
  readonly expectations: { readonly passed: number; readonly failed: readonly FailedExpectation[] };
  /** Where the search did not finish: the objects that it proved, and those that it only sampled. */
  readonly coverage?: { readonly proved: readonly string[]; readonly sampled: readonly string[] };
  /** Only from `diagnose`. */
  readonly diagnosis?: Diagnosis;
  readonly stats: {
    readonly states: number;
    readonly transitions: number;
    readonly runs?: number;
    /** The only figure that differs between two runs with one seed. */
    readonly milliseconds: number;
  };
}

export interface Report {
  readonly apiVersion: 'stuckcheck/v1';
  readonly kind: 'Report';
  readonly results: readonly Result[];
}
