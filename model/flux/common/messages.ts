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
