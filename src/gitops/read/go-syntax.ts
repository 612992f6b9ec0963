// Source: go.yaml.in/yaml v3.0.4 scannerc.go, which checks no indentation inside brackets or quotes.
import { CST, Lexer } from 'yaml';
import { InputError } from '../../scenario/input-error.js';
import { readYaml, type YamlDialect, type YamlDocument } from '../../scenario/read-yaml.js';

/** Each repair scans the text again. */
const MOST_REPAIRS = 200;

/** Reads what Go's parser accepts beyond the YAML specification too. Lines keep their numbers. @throws InputError */
export function readGoYaml(text: string, file: string, dialect: YamlDialect): YamlDocument[] {
  try {
    return readYaml(text, file, dialect);
  } catch (error) {
    if (!(error instanceof InputError && error.cause.startsWith('not valid YAML'))) throw error;
    const repaired = conforming(text);
    if (repaired === text) throw error;
    return readYaml(repaired, file, dialect);
  }
}

interface Token {
  readonly type: ReturnType<typeof CST.tokenType>;
  readonly start: number;
  readonly end: number;
}

function* tokensOf(text: string): Generator<Token> {
  let start = 0;
  let isScalar = false;
  for (const source of new Lexer().lex(text)) {
    const type: Token['type'] = isScalar ? null : CST.tokenType(source);
    // These three are the lexer's own marks, and no part of the text.
    const end = type === 'scalar' || type === 'doc-mode' || type === 'flow-error-end' ? start : start + source.length;
    yield { type, start, end };
    isScalar = type === 'scalar';
    start = end;
  }
}

const isQuoted = ({ type }: Token): boolean => type === 'single-quoted-scalar' || type === 'double-quoted-scalar';
const nestingOf = ({ type }: Token): number =>
  Number(type === 'flow-map-start' || type === 'flow-seq-start') -
  Number(type === 'flow-map-end' || type === 'flow-seq-end');

/** The length of the brackets or quotes with which the text starts. At the margin, no line is indented too little. */
function lengthOfFlow(text: string): number | undefined {
  let depth = 0;
  for (const token of tokensOf(text)) {
    if (token.type === 'flow-error-end') return undefined;
    depth += nestingOf(token);
    if (depth === 0 && token.end > 0)
      return !isQuoted(token) || text[token.end - 1] === text[0] ? token.end : undefined;
  }
  return undefined;
}

/** The first thing in brackets or quotes, from `from` on, that goes on at a line with too little indentation. */
function firstCutShort(text: string, from: number): number | undefined {
  let depth = 0;
  let opened = 0;
  for (const token of tokensOf(text)) {
    if (depth === 0) opened = token.start;
    const source = isQuoted(token) ? text.slice(token.start, token.end) : undefined;
    const isOpen = source !== undefined && !/^(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')$/s.test(source);
    if ((isOpen || token.type === 'flow-error-end') && opened >= from) return opened;
    depth = token.type === 'flow-error-end' ? 0 : Math.max(0, depth + nestingOf(token));
  }
  return undefined;
}

function conforming(original: string): string {
  let text = original;
  for (let from = 0, repairs = 0; repairs < MOST_REPAIRS; repairs++) {
    const start = firstCutShort(text, from);
    const length = start === undefined ? undefined : lengthOfFlow(text.slice(start));
    if (start === undefined || length === undefined) break;
    const margin = ' '.repeat(start - text.lastIndexOf('\n', start));
    const indented = text.slice(start, start + length).replaceAll('\n', `\n${margin}`);
    text = text.slice(0, start) + indented + text.slice(start + length);
    from = start + indented.length;
  }
  // A comment needs no space after a quote or a bracket.
  const cuts = [...tokensOf(text)].filter(
    (token) => (isQuoted(token) || nestingOf(token) < 0) && text[token.end] === '#',
  );
  return [0, ...cuts.map(({ end }) => end)].map((start, index) => text.slice(start, cuts[index]?.end)).join(' ');
}
