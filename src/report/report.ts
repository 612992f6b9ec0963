// The JSON report. Its schema gives the types, and checks the reports that `merge` reads.
import * as z from 'zod';
import type { Json } from '../engine/json.js';

// The cast keeps the fields' comments in the published types. Zod's own return type would lose them.
const object = <Shape extends z.ZodRawShape>(shape: Shape) => (z.object(shape) as z.ZodObject<Shape>).readonly();
const list = <Item extends z.ZodType>(item: Item) => z.array(item).readonly();

const texts = list(z.string());
const json = z.custom<Json>();
const location = object({ file: z.string(), line: z.number() });

const owners = z.record(z.string(), texts).readonly();

/** An object's place in its controller's work queue. */
const queue = object({
  failures: z.number(),
  /** The backoff is at its cap, where failures are no longer counted. */
  orMore: z.boolean().optional(),
  /** The time left until the next reconcile. */
  next: z.string().optional(),
  isReconciling: z.boolean().optional(),
});

const step = object({
  /** Since the start of the run, as a duration. */
  time: z.string(),
  /** Stable: the same step has the same label in every run. */
  label: z.string(),
  /** Who acts: `user`, a controller, a remote, `api-server`. */
  actor: z.string(),
  /** Whom it calls, if anybody. */
  target: z.string().optional(),
  /** The object that the step is about. */
  object: z.string().optional(),
  text: z.string(),
  /** `detail` marks the steps that a short timeline leaves out. */
  kind: z.enum(['action', 'fault', 'event', 'error', 'detail']),
  /** The step read from a cache that was behind the server. */
  stale: z.boolean().optional(),
  /** It comes before a step that the default order has first. */
  outOfTurn: z.boolean().optional(),
  /** The step stands for `count` like it, `every` apart. Without `count` it repeats for ever. */
  repeats: object({
    count: z.number().optional(),
    every: z.string().optional(),
    /** In place of `every`, for a step that repeats for ever at uneven times. */
    average: z.string().optional(),
    /** The time of the last, and the object's queue after it. */
    until: z.string().optional(),
    queue: queue.optional(),
  }).optional(),
  /** The line of a user's own reconciler that made the call. */
  location: location.optional(),
  /** What a write changed, and each manager's fields afterwards. */
  changes: list(
    object({
      object: z.string(),
      fields: list(object({ path: z.string(), before: json.optional(), after: json.optional() })),
      owners,
    }),
  ).optional(),
  /** For the end of a reconcile: the failures so far, and the delay that it asks for. */
  queue: queue.optional(),
  /** How the object stands once all that happens at this time is over. A step with `changes` has its owners there. */
  afterwards: object({ queue: queue.optional(), owners: owners.optional() }).optional(),
  token: object({ name: z.string(), event: z.enum(['issued', 'stale', 'expired', 'used', 'refused']) }).optional(),
});

const remedy = object({
  action: z.string(),
  outcome: z.enum(['cures', 'sometimes', 'temporary', 'no-effect', 'inconclusive']),
  /** Empty for an edit to a file that is not at hand. */
  command: z.string(),
  /** For an edit: what to change, in a sentence. */
  summary: z.string().optional(),
  /** For an edit: a unified diff against the file or, where there is none, against an excerpt of the manifest. */
  diff: z.string().optional(),
  /** For an edit: its parts. Each sets or removes the field at `path`, moves the object to `folder`, or creates it. */
  changes: list(
    object({
      object: z.string(),
      path: list(z.union([z.string(), z.number()])).optional(),
      was: json.optional(),
      value: json.optional(),
      folder: z.string().optional(),
      /** The object in whose file a new manifest is put. */
      beside: z.string().optional(),
      /** The keys that a Secret or a ConfigMap must get. Their values are the user's to give. */
      keys: texts.optional(),
    }),
  ).optional(),
  /** For `upgrade`: the first release that cures. */
  to: z.string().optional(),
  /** What the remedy costs. */
  warning: z.string().optional(),
});

const finding = object({
  property: z.string(),
  object: z.string(),
  affects: texts,
  explanation: z.string(),
  assumes: texts,
  known: z.boolean(),
  /** `always`: it happens in every run that was explored. Absent where that was not determined. */
  occurs: z.enum(['always', 'in-some-orders']).optional(),
  /** The line to edit. In a repository that may be a field, a patch, or a manifest that the object applies. */
  location: location.optional(),
  /** Where the object's own manifest starts, if `location` is elsewhere. */
  objectLocation: location.optional(),
  remedies: list(remedy),
  trace: object({ actions: list(step), prefix: list(step), loop: list(step) }),
});

const failedExpectation = object({ time: z.string(), message: z.string(), location: location.optional() });
const quote = object({ file: z.string(), line: z.number(), text: z.string() });
const candidate = object({
  object: z.string(),
  cause: z.string(),
  /** What to change if this is the cause. It has not been tried. */
  fix: z.string().optional(),
  /** `shown` by the evidence, `simulated` to reproduce it, or only `known` to lead to this error. */
  basis: z.enum(['shown', 'simulated', 'known']).optional(),
  /** The release that it was simulated on. */
  flux: z.string().optional(),
  outcome: z.enum(['stuck', 'recovers']),
});

const diagnosedCase = object({
  /** The root cause, as far as it is known. */
  object: z.string(),
  affects: texts,
  outcome: z.enum(['stuck', 'recovers', 'recovered', 'harmless', 'undecided']),
  summary: z.string(),
  /** What the error proves, by the source of the program that reports it. */
  meaning: z.string().optional(),
  /** Whether waiting will help, as a sentence. */
  waiting: z.string().optional(),
  /** What to change, whichever candidate is the cause. It has not been tried. */
  fix: z.string().optional(),
  /** For `recovers`: the longest wait, as a duration. */
  within: z.string().optional(),
  evidence: list(quote),
  /** At most three, the likeliest first. Empty if `meaning` says it all, or if no cause is known. */
  candidates: list(candidate),
  /** The commands whose output would decide between the candidates, or show more. */
  next: texts,
});

const diagnosis = object({
  cases: list(diagnosedCase),
  /** The objects in the evidence that show nothing wrong. */
  healthy: texts,
});

const assumption = object({ text: z.string(), objects: texts });

const interruptions = z.union([z.int().min(0), z.literal('all')]);

const depth = object({
  /** How many faults a run could have. */
  faults: z.number(),
  /** The least of `objects`. */
  interruptions,
  /** For each object that was searched to the end: with how many interruptions in an instant. */
  objects: z.record(z.string(), interruptions).readonly(),
});

const checked = object({
  /** The objects that the repository's files build to. */
  objects: z.number(),
  /** The files that went into them. */
  files: z.number(),
  /** With `--base`: the changed files that nothing in this cluster reads, each with the reason. */
  unreached: list(object({ file: z.string(), because: z.string() })),
});

const oldFailure = object({
  property: z.string(),
  object: z.string(),
  explanation: z.string(),
  location: location.optional(),
});

const change = object({
  /** As it was given to `--base`. */
  base: z.string(),
  creates: texts,
  /** Changed in place. */
  updates: texts,
  /** Deleted and created again, so that what they hold is lost. */
  replaces: texts,
  prunes: texts,
  /** Gone from Git, but left in the cluster, because pruning is off. */
  orphans: texts,
  /** What the base has wrong too. It fails nothing. */
  wrongBefore: list(oldFailure),
  /** What the base has wrong, and the change puts right. */
  mends: list(oldFailure),
});

const suggestedSettings = object({
  /** Entries for `cluster.provides`: what the failing objects lack, and no manifest creates. */
  provides: texts,
  /** Entries for `known`: the findings that `provides` does not put right. */
  known: list(object({ property: z.string(), object: z.string() })),
});

const identity = {
  name: z.string(),
  mode: z.enum(['check', 'replay', 'fuzz', 'diagnose']),
  /** Null for a system without Flux. */
  flux: z.string().nullable(),
};

const result = object({
  ...identity,
  /** The input, if a finding or a failed expectation has no file of its own. */
  file: z.string().optional(),
  verdict: z.enum(['holds', 'violated', 'inconclusive']),
  complete: z.boolean(),
  /** What the verdict covers, each bound in a sentence or a number. */
  bounds: z.record(z.string(), z.union([z.string(), z.number()])).readonly(),
  /** What the verdict takes for granted. A sentence about certain objects starts with their names. */
  assumptions: texts,
  /** Those of `assumptions` that are about certain objects, with the objects apart. */
  assumed: list(assumption).optional(),
  /** Those of `assumptions` that hold for nearly every cluster, or that a change does not touch. The rest could hide a fault. */
  routine: texts.optional(),
  /** Why it is inconclusive, properties with nothing to judge, `known` entries that no longer occur. */
  notes: texts,
  seed: z.number().nullable(),
  findings: list(finding),
  expectations: object({ passed: z.number(), failed: list(failedExpectation) }),
  /** Where the search did not finish: the objects that it proved, and those that it only sampled. */
  coverage: object({ proved: texts, sampled: texts }).optional(),
  /** How deep `check` searched a cluster. */
  depth: depth.optional(),
  /** For a repository: how much of it the verdict covers. */
  checked: checked.optional(),
  /** With `--base`: what the change does to the cluster's objects. */
  change: change.optional(),
  /** For a repository that fails: what to add to stuckcheck.yaml, if the findings are not faults. */
  suggestedSettings: suggestedSettings.optional(),
  /** Only from `diagnose`. */
  diagnosis: diagnosis.optional(),
  stats: object({
    states: z.number(),
    transitions: z.number(),
    runs: z.number().optional(),
    /** The only figure that differs between two runs with one seed. */
    milliseconds: z.number(),
  }),
});

const MAX_SHARDS = 10_000;
const shardNumber = z.int().min(1).max(MAX_SHARDS);

/** What a shard's report says of the whole run, so that the shards can be joined and a missing one noticed. */
const shard = object({
  index: shardNumber,
  count: shardNumber,
  /** The same in all shards of one run. */
  run: z.string(),
  /** Every result of the whole run, in order, with the shards that have a part in it. */
  plan: list(object({ ...identity, shards: z.array(shardNumber).min(1).readonly() })),
});

export const reportSchema = object({
  apiVersion: z.literal('stuckcheck/v1'),
  kind: z.literal('Report'),
  results: list(result),
  shard: shard.optional(),
});

/** One step of a run. Texts are safe to save: they hold no Secret value. */
export interface TraceStep extends z.infer<typeof step> {}
export interface Queue extends z.infer<typeof queue> {}
export interface Remedy extends z.infer<typeof remedy> {}
export interface Finding extends z.infer<typeof finding> {}
export interface FailedExpectation extends z.infer<typeof failedExpectation> {}
/** A line of the evidence. Where the line is a long record, `text` is the part of it that was used. */
export interface Quote extends z.infer<typeof quote> {}
/** A cause that would explain the evidence. */
export interface Candidate extends z.infer<typeof candidate> {}
/** One thing that looks wrong in the evidence, and what came of it. */
export interface DiagnosedCase extends z.infer<typeof diagnosedCase> {}
export interface Diagnosis extends z.infer<typeof diagnosis> {}
/** Something that is taken for granted, and the objects that it touches. */
export interface Assumption extends z.infer<typeof assumption> {
  /** It is one of a result's `routine`. */
  readonly isRoutine?: boolean;
}
export interface Checked extends z.infer<typeof checked> {}
export interface Change extends z.infer<typeof change> {}
/** A failure that the base of a change has. */
export interface OldFailure extends z.infer<typeof oldFailure> {}
export interface SuggestedSettings extends z.infer<typeof suggestedSettings> {}
/** How often a reconcile is cut into, or a cache update held back, in one instant. `all` is every order. */
export type Interruptions = z.infer<typeof interruptions>;
export interface Depth extends z.infer<typeof depth> {}
export interface Result extends z.infer<typeof result> {}
export interface ShardInfo extends z.infer<typeof shard> {}
export interface Report extends z.infer<typeof reportSchema> {}
