import type { Alias, CST, ErrorCode, ParsedNode, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { Composer, isAlias, isMap, isScalar, Lexer, LineCounter, Parser } from 'yaml';
import { goNumber, yaml11Boolean } from '../../model/kubernetes/go-yaml.js';
import { isJsonObject, type Json } from '../engine/json.js';
import { InputError } from './input-error.js';
import { markOf, putEntry, type SourceMark } from './marks.js';

export const MAX_DEPTH = 200;
/** How many values and characters the aliases of one file may add. */
const MAX_ALIAS_EXPANSION = 20_000_000;
/** What one value counts as, beside its characters. */
const VALUE_WEIGHT = 10;

/** `markOf(container, key)` gives the line of anything inside `value`. */
export interface YamlDocument extends SourceMark {
  readonly value: Json;
  readonly line: number;
}

// The parser's own words for these quote the input, which may be a Secret's value.
const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a double-quoted text has an invalid escape sequence',
  BAD_SCALAR_START: 'a value starts with a reserved character, so it needs quotes',
  BAD_DIRECTIVE: 'a directive is not valid',
  TAG_RESOLVE_FAILED: 'a value starts with "!", so it needs quotes',
  TAB_AS_INDENT: 'tabs cannot indent YAML; use spaces',
};

const NO_BREAK_SPACE = 'a no-break space stands where a space must';
const PASTING_MISTAKES: readonly (readonly [sign: RegExp, cause: string])[] = [
  [/^\s*```/, 'remove the Markdown fence'],
  [/(^ *|[:-])\u00a0/, NO_BREAK_SPACE],
  [/^([<=>])\1{6}/, 'a merge conflict is not resolved'],
];

/** How one of the programs that Flux uses departs from the defaults. */
export interface YamlDialect {
  /** An anchor does not reach into the next document. */
  readonly anchorsAreLocal?: boolean;
  /** The last value of a repeated key wins. */
  readonly keysMayRepeat?: boolean;
  /** A number, a boolean or null is refused as a key. */
  readonly keysAreTexts?: boolean;
  /** `yes` and `off` are booleans. */
  readonly hasYaml11Booleans?: boolean;
}

/** The documents of a YAML or JSON text, empty ones left out. Anchors and merge keys are resolved. */
export function readYaml(text: string, file?: string, dialect: YamlDialect = {}): YamlDocument[] {
  const lines = new LineCounter();
  const markAt = (offset: number): SourceMark & { line: number } => ({ file, line: lines.linePos(offset).line });
  const converter = new Converter(markAt, dialect);
  const composer = new Composer({ uniqueKeys: false, schema: 'core', resolveKnownTags: false });
  const documents: YamlDocument[] = [];
  for (const { errors, contents } of composer.compose(tokens(text, lines, markAt))) {
    const [error] = errors;
    if (error) {
      const mark = markAt(Math.min(error.pos[0], text.trimEnd().length));
      const line = text.slice(lines.lineStarts[mark.line - 1], lines.lineStarts[mark.line]);
      const pasted = PASTING_MISTAKES.find(([sign]) => sign.test(line))?.[1];
      throw invalid(pasted ?? CAUSES[error.code] ?? error.message.replace(/: .*/s, ''), mark);
    }
    const { value, spelling } = converter.document(contents);
    if (contents && value !== null) documents.push({ value, ...markAt(contents.range[0]), ...spelling });
  }
  return documents;
}

/** Checks the depth while parsing, before anything recurses. */
function* tokens(text: string, lines: LineCounter, markAt: (offset: number) => SourceMark): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep(markAt(parser.offset));
  }
  yield* parser.end();
}

const invalid = (cause: string, mark: SourceMark) => new InputError(`not valid YAML: ${cause}`, mark);
export const tooDeep = (mark: SourceMark) =>
  new InputError(`is nested deeper than the limit of ${MAX_DEPTH} levels`, mark);

/** Numbers are Go's, since kubectl and kustomize agree on them. */
function scalarOf(
  { value: read, source, type, tag }: Scalar.Parsed,
  dialect: YamlDialect,
): Pick<Converted, 'value' | 'spelling'> {
  const isPlain = type === 'PLAIN' && tag === undefined;
  const staysText = typeof read === 'number' && (isPlain || !Number.isFinite(read));
  const value = (isPlain ? goNumber(source) : undefined) ?? (staysText ? source : (read as Json));
  if (typeof value !== 'string') return { value, spelling: { written: source } };
  const asBoolean = isPlain ? yaml11Boolean(source) : undefined;
  if (asBoolean === undefined) return { value };
  return dialect.hasYaml11Booleans ? { value: asBoolean } : { value, spelling: { asBoolean } };
}

interface Converted {
  readonly value: Json;
  readonly size: number;
  readonly depth: number;
  readonly spelling?: Pick<SourceMark, 'written' | 'asBoolean'>;
}

/** Turns nodes into JSON. An alias shares its anchor's value, so an expansion is counted but never built. */
class Converter {
  private readonly anchors = new Map<string, Converted>();
  private expansion = 0;

  constructor(
    private readonly markAt: (offset: number) => SourceMark,
    private readonly dialect: YamlDialect,
  ) {}

  document(contents: ParsedNode | null): Converted {
    if (this.dialect.anchorsAreLocal) this.anchors.clear();
    return this.convert(contents);
  }

  private convert(node: ParsedNode | null): Converted {
    if (!node) return { value: null, size: VALUE_WEIGHT, depth: 0 };
    if (isAlias(node)) return this.alias(node);
    let converted: Converted;
    if (isScalar(node))
      converted = { ...scalarOf(node, this.dialect), size: VALUE_WEIGHT + node.source.length, depth: 0 };
    else converted = isMap(node) ? this.mapping(node) : this.list(node);
    if (converted.depth > MAX_DEPTH) throw tooDeep(this.markAt(node.range[0]));
    if (node.anchor) this.anchors.set(node.anchor, converted);
    return converted;
  }

  private alias(node: Alias.Parsed): Converted {
    const target = this.anchors.get(node.source);
    const mark = this.markAt(node.range[0]);
    if (!target)
      throw invalid('unknown anchor, or one that is not complete yet. Quote a text that starts with *', mark);
    this.expansion += target.size;
    if (this.expansion > MAX_ALIAS_EXPANSION) {
      throw new InputError(`aliases expand to more than the limit of ${MAX_ALIAS_EXPANSION / 1e6} MB`, mark);
    }
    return target;
  }

  private list(node: YAMLSeq.Parsed): Converted {
    const value: Json[] = [];
    const items = node.items.map((item, index) => {
      const converted = this.convert(item);
      putEntry(value, index, converted.value, { ...this.markAt(item.range[0]), ...converted.spelling });
      return converted;
    });
    return collection(value, items);
  }

  private mapping(node: YAMLMap.Parsed): Converted {
    const value: Record<string, Json> = {};
    const own = new Set<string>();
    const items = node.items.map((pair) => {
      const mark = this.markAt((pair.key ?? node).range[0]);
      const key = this.convert(pair.key);
      if (key.depth > 0) throw new InputError('a key must be a text; is this an unrendered template?', mark);
      if (this.dialect.keysAreTexts && typeof key.value !== 'string')
        throw new InputError(`the key ${key.spelling?.written} is not a text, so it needs quotes`, mark);
      const name = key.spelling?.written ?? String(key.value);
      const sentKey = key.spelling && String(key.spelling.asBoolean ?? key.value);
      const isPlain = isScalar(pair.key) && pair.key.type === 'PLAIN';
      // YAML takes it for a part of the key, so the entry would silently land in the wrong place.
      if (isPlain && /(^|:)\u00a0/.test(name)) throw invalid(NO_BREAK_SPACE, mark);
      const converted = this.convert(pair.value);
      if (name === '<<' && isPlain) merge(value, converted.value, mark);
      else if (own.has(name) && !this.dialect.keysMayRepeat) throw invalid(`the key "${name}" appears twice`, mark);
      else putEntry(value, name, converted.value, { ...mark, ...converted.spelling, ...(sentKey && { sentKey }) });
      own.add(name);
      return converted;
    });
    return collection(value, items);
  }
}

function collection(value: Json, items: readonly Converted[]): Converted {
  return {
    value,
    size: items.reduce((size, item) => size + item.size, VALUE_WEIGHT),
    depth: 1 + items.reduce((depth, item) => Math.max(depth, item.depth), 0),
  };
}

function merge(target: object, sources: Json, mark: SourceMark): void {
  for (const source of Array.isArray(sources) ? sources : [sources]) {
    if (!isJsonObject(source)) throw invalid('"<<" needs a mapping or a list of them', mark);
    for (const [key, value] of Object.entries(source)) {
      if (!Object.hasOwn(target, key)) putEntry(target, key, value, markOf(source, key));
    }
  }
}
