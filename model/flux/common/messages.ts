/** A template with `{name}` for each value. A condition's also has a reason, and perhaps the condition's type. */
export type Wording = string | readonly [reason: string, template: string, condition?: string];

/** Wordings by behaviour, as in `{ 'not sourceRewrite': ..., otherwise: ... }`. The first that applies is used. */
type Variants = { readonly [behaviour: string]: Wording };

/** A message with its values filled in. `name` says what happened, whichever words the release has for it. */
export type FilledMessage = {
  readonly name: string;
  readonly reason: string;
  readonly message: string;
  readonly condition?: string;
};

export type InRelease = { readonly settings: { readonly behaviours: object } };

type Names<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type Values<W> = Readonly<Record<Names<W extends readonly string[] ? W[0 | 1] : W>, string | number | undefined>>;
type Filled<W> = W extends string ? string : FilledMessage;
type Say<W> = W extends Wording
  ? (values: Values<W>) => Filled<W>
  : (values: Values<W[keyof W]>, at: InRelease) => Filled<W[keyof W]>;

export interface Template {
  readonly name: string;
  /** Repository, versions and file. */
  readonly source: string;
  readonly variants: Variants;
}

function applies(variant: string, { settings: { behaviours } }: InRelease): boolean {
  return (
    variant === 'otherwise' || (variant.startsWith('not ') ? !(variant.slice(4) in behaviours) : variant in behaviours)
  );
}

function fill(
  { name, variants }: Template,
  values: Readonly<Record<string, unknown>>,
  at?: InRelease,
): FilledMessage | string {
  const entries = Object.entries(variants);
  const [, wording = ''] = entries.find(([variant]) => at && applies(variant, at)) ?? entries.at(-1) ?? [];
  const filled = (text: string): string => text.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
  if (typeof wording === 'string') return filled(wording);
  return { name, reason: filled(wording[0]), message: filled(wording[1]), condition: wording[2] };
}

/**
 * Turns each template into a function of its values. With `only`, the whole table belongs to the releases that have that
 * behaviour. docs/flux/messages.md lists them all.
 */
export function defineMessages<const Table extends Readonly<Record<string, Wording | Variants>>>(
  source: string,
  table: Table,
  only = 'otherwise',
): { readonly [Name in keyof Table]: Say<Table[Name]> & { readonly template: Template } } {
  const entries = Object.entries(table).map(([name, entry]) => {
    const variants = (typeof entry === 'string' || Array.isArray(entry) ? { [only]: entry } : entry) as Variants;
    const template = { name, source, variants };
    return [name, Object.assign(fill.bind(null, template), { template })];
  });
  return Object.fromEntries(entries);
}

/** What several controllers say in the same words. */
export const shared = defineMessages(
  'fluxcd/pkg ssa/v0.76.1 manager_wait.go, and each controller that reads a source',
  {
    crossNamespaceBlocked: [
      'AccessDenied',
      "can't access '{kind}/{namespace}/{name}', cross-namespace references have been blocked",
    ],
    externalArtifactGateOff: [
      'AccessDenied',
      "can't access '{kind}/{namespace}/{name}', ExternalArtifact feature gate is disabled",
    ],
    dependencyNotReady: "dependency '{namespace}/{name}' is not ready",
    waitFailedEarly: 'failed early due to stalled resources: [{objects}]',
    waitTimedOut: 'timeout waiting for: [{objects}]',
    suspended: 'reconciliation is suspended for this object',
  },
);

/** The controller's temporary folder is left out of paths, and a patch is not quoted, as it may hold a secret. */
export const kustomize = defineMessages(
  'kustomize api/v0.21.1 internal/target, internal/loader and internal/builtins',
  {
    accumulating: 'accumulating {what}: {error}',
    accumulationFailed: "accumulation err='{first}': {error}",
    notThere: "accumulating resources from '{resource}': open {path}: no such file or directory",
    isFolder: "accumulating resources from '{resource}': read {path}: is a directory",
    nameless: "accumulating resources from '{resource}': missing metadata.name in object",
    mergingFailed: "merging resources from '{resource}': {error}",
    alreadyRegistered: 'may not add resource with an already registered id: {id}',
    noFolder:
      "must build at directory: not a valid directory: evalsymlink failure on '{path}' : lstat {path}: no such file or directory",
    isFile: "must build at directory: '{path}': file is not directory",
    cycle: "cycle detected: candidate root '{path}' contains visited root '{visited}'",
    noTarget: "couldn't make target for path '{path}': {error}",
    noOverlay:
      "unable to find one of 'kustomization.yaml', 'kustomization.yml' or 'Kustomization' in directory '{path}'",
    severalOverlays: 'Found multiple kustomization files under: {path}',
    unknownField: 'invalid Kustomization: json: unknown field "{field}"',
    notAComponent: "expected kind 'Component' for path '{path}' but got '{kind}'",
    isComponent: "expected kind != 'Component' for path '{path}'",
    recursing: "recursed accumulation of path '{path}': {error}",
    recursedMerging: "recursed merging from path '{path}': {error}",
    namespaceConflict: 'namespace transformation produces ID conflict: {id}',
    noPatchFile: 'failed to get the patch file from path({resource}): open {path}: no such file or directory',
    patchUnreadable: 'trouble configuring builtin PatchTransformer: unable to parse SM or JSON patch',
    targetRequired: 'must specify a target for JSON patch',
    severalPatches:
      'Multiple Strategic-Merge Patches in one `patches` entry is not allowed to set `patches.target` field',
    noPatchTarget:
      'no resource matches strategic merge patch "{id}": {matches} matches for Id {id}; failed to find unique target for patch {id}',
    mergeFailed: 'failed to merge a patch into {id}',
    operationFailed: '{op} operation does not apply: doc is missing path: "{path}": missing value',
  },
);

export const cel = defineMessages('fluxcd/pkg runtime/v0.110.1 runtime/cel, and each controller that evaluates CEL', {
  terminal: ['InvalidCELExpression', 'Reconciliation failed terminally due to configuration error: {error}'],
  unparsed: "failed to parse the CEL expression '{expression}': ERROR: <input>: {error}",
  notBoolean: 'CEL expression output type mismatch: expected bool, got {type}',
  noSuchKey: "failed to evaluate the CEL expression '{expression}': no such key: {key}",
  gaveNoBoolean: "failed to evaluate CEL expression as boolean: '{expression}'",
  invalidReadyExpr: 'terminal error: failed to evaluate dependency {name}: {error}',
  notReady: "dependency '{namespace}/{name}' is not ready according to readyExpr eval",
  duplicateCheck: 'duplicate custom health check for GroupKind {groupKind} at healthchecks[{index}]',
  invalidCheck:
    'failed to create custom status evaluator for healthchecks[{index}]: failed to parse the expression {field}: {error}',
});
