// Reads YAML text as sigs.k8s.io/yaml does. Source: go.yaml.in/yaml v2.4.4, resolve.go, scannerc.go and parserc.go.
import { isAlias, isScalar, isSeq, type ParsedNode, parseAllDocuments, type YAMLError } from 'yaml';
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { goNumber, yaml11Boolean } from '../../kubernetes/go-yaml.js';

/** What a scalar without quotes stands for. */
export function plainValue(text: string): Json {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return text.toLowerCase() === 'true';
  if (/^\.(nan|NaN|NAN)$/.test(text)) return Number.NaN;
  if (/^[-+]?\.(inf|Inf|INF)$/.test(text)) return Number(text.replace(/\..*/, 'Infinity'));
  return yaml11Boolean(text) ?? goNumber(text) ?? text;
}

class Refusal extends Error {}

const NO_ANCHOR = 'did not find expected alphabetic or numeric character';
/** go-yaml's complaint, by the value in which the library found an error. Its parser counts lines from 0. */
const PROBLEMS: readonly (readonly [value: RegExp, problem: string, by?: 'parser'])[] = [
  [/^[*&](?![\w-]+(?:[\s?:,\]}%@`]|$))/, NO_ANCHOR],
  [/^[@`%\t]/, 'found character that cannot start any token'],
  [/^-(\s|$)/, 'block sequence entries are not allowed in this context'],
  [/^\?(\s|$)/, 'mapping keys are not allowed in this context'],
  [/^[|>]/, 'did not find expected comment or line break'],
  [/^[,\]}]/, 'did not find expected node content', 'parser'],
  [/^\[[^\]]*$/, "did not find expected ',' or ']'", 'parser'],
  [/^\{[^}]*$/, "did not find expected ',' or '}'", 'parser'],
  [/^(?:"(?:\\.|[^"\\])*|'(?:''|[^'])*)$/, 'found unexpected end of stream'],
  [/^"(?:\\.|[^"\\])*?\\[^0abtnvfre "/\\N_LPxuU]/, 'found unknown escape character'],
  [/^!/, 'did not find expected whitespace or line break'],
  [/^(?!['"]).*:(\s|$)/, 'mapping values are not allowed in this context'],
];

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
const atLine = (line: number, problem: string): string => `yaml: ${line > 0 ? `line ${line}: ` : ''}${problem}`;

function complaintOf(text: string, { pos: [offset], code }: YAMLError): string {
  const lines = text.split('\n');
  const found = lineAt(text, offset);
  // What is left open shows only on a later line.
  const isLeftOpen = code === 'MISSING_CHAR' || code === 'BAD_INDENT';
  const suspects = lines.slice(isLeftOpen ? 0 : found - 1, found).reverse();
  for (const line of suspects) {
    const value = line.replace(/^ *(?:- +)*(?:[^\s'"[{][^:]*: +)?/, '');
    const [, problem, by] = PROBLEMS.find(([pattern]) => pattern.test(value)) ?? [];
    if (problem && (line === suspects[0] || /^["'[{]/.test(value))) {
      // The scanner puts the end of the text on a line of its own.
      if (by === 'parser' && offset >= text.length && !text.endsWith('\n')) return atLine(found, problem);
      return atLine(by === 'parser' || found === 1 ? found - 1 : found, problem);
    }
  }
  return atLine(found - 1, 'did not find expected key');
}

function jsonOf(node: ParsedNode | null, text: string, anchors: Map<string, Json>): Json {
  if (!node) return null;
  const anchor = isAlias(node) ? node.source : node.anchor;
  if (anchor !== undefined && !/^[\w-]+$/.test(anchor))
    throw new Refusal(atLine(lineAt(text, node.range[0]), NO_ANCHOR));
  if (isAlias(node)) {
    if (!anchors.has(node.source)) throw new Refusal(`yaml: unknown anchor '${node.source}' referenced`);
    return anchors.get(node.source) as Json;
  }
  const inner = (child: ParsedNode | null): Json => jsonOf(child, text, anchors);
  let value: Json;
  if (isScalar(node)) {
    const isResolved = node.tag ? /:(int|float|bool|null)$/.test(node.tag) : node.type === 'PLAIN';
    value = isResolved ? plainValue(node.source) : node.source;
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new Refusal(`json: unsupported value: ${String(value).replace(/^I/, '+I').replace('inity', '')}`);
    }
  } else if (isSeq(node)) value = node.items.map(inner);
  else value = Object.fromEntries(node.items.flatMap((pair) => fieldsOf(inner(pair.key), inner(pair.value))));
  if (anchor) anchors.set(anchor, value);
  return value;
}

function fieldsOf(key: Json, value: Json): (readonly [string, Json | undefined])[] {
  if (key === null) throw new Refusal('unsupported map key of type: %!s(<nil>)');
  if (typeof key === 'object') throw new Refusal('yaml: invalid map key');
  return key === '<<' && isJsonObject(value) ? Object.entries(value) : [[String(key), value]];
}

/** The first document of a text, or go-yaml's complaint. A key may be repeated, and `yes` is a boolean. */
export function fromGoYaml(text: string): { readonly value: Json } | { readonly error: string } {
  const [document] = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });
  const [error] = document?.errors ?? [];
  if (error) return { error: complaintOf(text, error) };
  try {
    return { value: jsonOf(document?.contents ?? null, text, new Map()) };
  } catch (refusal) {
    if (refusal instanceof Refusal) return { error: refusal.message };
    throw refusal;
  }
}

/** The documents of a text as kustomize reads them, for which `yes` is a text. Undefined if it is not YAML. */
export function kustomizeDocuments(text: string): Json[] | undefined {
  const documents = parseAllDocuments(text, { merge: true, logLevel: 'silent' });
  if (documents.some(({ errors }) => errors.length > 0)) return undefined;
  try {
    return documents.map((document) => JSON.parse(JSON.stringify(document.toJS()))).filter((value) => value !== null);
  } catch {
    // Aliases that lead nowhere, or form a cycle.
    return undefined;
  }
}
