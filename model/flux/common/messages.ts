/** A template with `{name}` for each value. A condition's also has a reason, and perhaps the condition's type. */
export type Wording = string | readonly [reason: string, template: string, condition?: string];

/** Wordings by behaviour, as in `{ 'not sourceRewrite': ..., otherwise: ... }`. The first that applies is used. */
type Variants = { readonly [behaviour: string]: Wording };

/** A message with its values filled in. `name` says what happened, whichever words the release has for it. */
export type Message = {
  readonly name: string;
  readonly reason: string;
  readonly message: string;
  readonly condition?: string;
};

export type InRelease = { readonly settings: { readonly behaviours: object } };

type Names<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type Values<W> = Readonly<Record<Names<W extends readonly string[] ? W[1] : W>, string | number | undefined>>;
type Say<W> = W extends Wording
  ? (values: Values<W>) => Message
  : (values: Values<W[keyof W]>, at: InRelease) => Message;

export interface Template {
  readonly name: string;
  /** Repository, versions and file. */
  readonly source: string;
  readonly variants: Variants;
}

export function applies(variant: string, { settings: { behaviours } }: InRelease): boolean {
  return (
    variant === 'otherwise' || (variant.startsWith('not ') ? !(variant.slice(4) in behaviours) : variant in behaviours)
  );
}

function fill({ name, variants }: Template, values: Readonly<Record<string, unknown>>, at?: InRelease): Message {
  const entries = Object.entries(variants);
  const [, wording = ''] = entries.find(([variant]) => at && applies(variant, at)) ?? entries.at(-1) ?? [];
  const [reason, text, condition] = typeof wording === 'string' ? ['', wording] : wording;
  return { name, reason, condition, message: text.replace(/\{(\w+)\}/g, (_, key) => String(values[key])) };
}

/** Turns each template into a function of its values. docs/flux/messages.md lists them all, with their releases. */
export function defineMessages<const Table extends Readonly<Record<string, Wording | Variants>>>(
  source: string,
  table: Table,
): { readonly [Name in keyof Table]: Say<Table[Name]> & { readonly template: Template } } {
  const entries = Object.entries(table).map(([name, entry]) => {
    const variants = (typeof entry === 'string' || Array.isArray(entry) ? { otherwise: entry } : entry) as Variants;
    const template = { name, source, variants };
    return [name, Object.assign(fill.bind(null, template), { template })];
  });
  return Object.fromEntries(entries);
}
