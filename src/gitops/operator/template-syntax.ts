// Go's text/template with the delimiters `<<` and `>>`. Source: Go 1.25 text/template/parse, lex.go and parse.go.

/** Go would fail here too. */
export class TemplateError extends Error {}

/** The template may be right, but uses something that is not modelled. */
export class Unsupported extends Error {}

export type Operand = { readonly fields: readonly string[] } & (
  | { readonly type: 'literal'; readonly value: string | number | bigint | boolean | null }
  | { readonly type: 'function' | 'variable'; readonly name: string }
  | { readonly type: 'group'; readonly pipeline: Pipeline }
);

export interface Pipeline {
  readonly variables: readonly string[];
  /** With `=`, where `:=` would declare them. */
  readonly assigns: boolean;
  readonly commands: readonly (readonly Operand[])[];
}

export type Node =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'action'; readonly pipeline: Pipeline }
  | {
      readonly type: 'if' | 'with' | 'range';
      readonly pipeline: Pipeline;
      readonly body: Node[];
      readonly otherwise: Node[];
    };

const ACTION = /^(-\s)?((?:\s*\/\*.*?\*\/)|(?:"(?:\\.|[^"\\])*"|`[^`]*`|[^"`])*?)(\s-)?>>/s;
const TOKEN = /\s*("(?:\\.|[^"\\])*"|`[^`]*`|:=|[=|(,]|\)(?:\.\w+)*|[^\s"`:=|(),]+)/y;
const CONSTANTS: Readonly<Record<string, boolean | null>> = { true: true, false: false, nil: null };

function tokensOf(action: string): string[] {
  const tokens: string[] = [];
  const text = action.trimEnd();
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const token = TOKEN.exec(text)?.[1];
    if (token === undefined) throw new Unsupported('an action that could not be read');
    tokens.push(token);
  }
  return tokens;
}

/** Texts, and the tokens of each action between them. */
function piecesOf(template: string): (string | string[])[] {
  const pieces: (string | string[])[] = [];
  let rest = template;
  for (let start = rest.indexOf('<<'); start >= 0; start = rest.indexOf('<<')) {
    const [whole, trimsLeft, action = '', trimsRight] = ACTION.exec(rest.slice(start + 2)) ?? [];
    if (whole === undefined) throw new TemplateError('unclosed action');
    pieces.push(trimsLeft ? rest.slice(0, start).trimEnd() : rest.slice(0, start));
    if (!action.trimStart().startsWith('/*')) pieces.push(tokensOf(action));
    rest = rest.slice(start + 2 + whole.length);
    if (trimsRight) rest = rest.trimStart();
  }
  return [...pieces, rest];
}

function literalOf(token: string): string | number | bigint | undefined {
  if (token.startsWith('`')) return token.slice(1, -1);
  if (/^-?(0|[1-9]\d*)$/.test(token)) return BigInt(token);
  if (/^-?\d+\.\d+$/.test(token)) return Number(token);
  if (!token.startsWith('"')) return undefined;
  if (/\\[^\\"nrt]/.test(token.replaceAll('\\\\', '')) || /[\n\t]/.test(token))
    throw new Unsupported('an escape in a text');
  return JSON.parse(token);
}

function operandOf(tokens: string[]): Operand {
  const token = tokens.shift() ?? '';
  if (token === '(') {
    const pipeline = pipelineOf(tokens);
    const closing = tokens.shift();
    if (!closing?.startsWith(')')) throw new TemplateError('unclosed left paren');
    return { type: 'group', pipeline, fields: closing.split('.').slice(1) };
  }
  const value = Object.hasOwn(CONSTANTS, token) ? CONSTANTS[token] : literalOf(token);
  if (value !== undefined) return { type: 'literal', value, fields: [] };
  if (/^[\w$.]*\.\w+-/.test(token)) throw new TemplateError("bad character U+002D '-'");
  if (!/^(\.|(\$\w*|[a-z_]\w*)?(\.[a-z_]\w*)*)$/i.test(token))
    throw new Unsupported('an action that could not be read');
  const [name = '', ...fields] = token === '.' ? [''] : token.split('.');
  return { type: /^\w/.test(name) ? 'function' : 'variable', name: name || '.', fields };
}

function pipelineOf(tokens: string[]): Pipeline {
  const operator = tokens[1] === ',' ? 3 : 1;
  const declares = tokens[0]?.startsWith('$') && [':=', '='].includes(tokens[operator] ?? '');
  const head = declares ? tokens.splice(0, operator + 1) : [];
  const commands: Operand[][] = [[]];
  while (tokens.length > 0 && !tokens[0]?.startsWith(')')) {
    if (tokens[0] === '|') commands.push(tokens.splice(0, 1) && []);
    else commands.at(-1)?.push(operandOf(tokens));
  }
  if (commands.some((command) => command.length === 0)) throw new TemplateError('missing value for command');
  return { variables: head.filter((token) => token.startsWith('$')), assigns: head.at(-1) === '=', commands };
}

function wholePipeline(tokens: string[]): Pipeline {
  const pipeline = pipelineOf(tokens);
  if (tokens.length > 0) throw new TemplateError('unexpected right paren');
  return pipeline;
}

type Pieces = (string | string[])[];

/** The nodes up to an `else` or an `end`, and the tokens of that. */
function nodesOf(pieces: Pieces): { nodes: Node[]; closing?: string[] } {
  const nodes: Node[] = [];
  for (let piece = pieces.shift(); piece !== undefined; piece = pieces.shift()) {
    if (typeof piece === 'string') nodes.push({ type: 'text', text: piece });
    else if (piece[0] === 'else' || piece[0] === 'end') return { nodes, closing: piece };
    else nodes.push(nodeOf(piece, pieces));
  }
  return { nodes };
}

function nodeOf(tokens: string[], pieces: Pieces): Node {
  const [type = '', ...rest] = tokens;
  if (/^(define|template|block|break|continue)$/.test(type)) throw new Unsupported(`the action "${type}"`);
  if (type !== 'if' && type !== 'with' && type !== 'range') return { type: 'action', pipeline: wholePipeline(tokens) };
  const pipeline = wholePipeline(rest);
  const { nodes: body, closing } = nodesOf(pieces);
  if (!closing) throw new TemplateError('unexpected EOF');
  if (closing[0] === 'end') return { type, pipeline, body, otherwise: [] };
  if (closing.length > 1) return { type, pipeline, body, otherwise: [nodeOf(closing.slice(1), pieces)] };
  const last = nodesOf(pieces);
  if (last.closing?.[0] !== 'end') throw new TemplateError('expected end');
  return { type, pipeline, body, otherwise: last.nodes };
}

/** @throws TemplateError, Unsupported */
export function parseTemplate(template: string): Node[] {
  const { nodes, closing } = nodesOf(piecesOf(template));
  if (closing) throw new TemplateError(`unexpected <<${closing[0]}>>`);
  return nodes;
}
