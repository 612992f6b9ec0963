import { innermost, type Match, plainText, sitesIn } from '../../../model/flux/errors/match.js';
import { isFluxKind } from '../../../model/flux/kinds.js';
import { hideInMessage } from '../../secrets/messages.js';
import { kindAskedFor, namespaceAskedFor } from './command.js';
import type { Ref } from './facts.js';
import { kindNamed } from './kinds.js';
import { factAt, type Page, startsAfresh } from './page.js';

const MOST_LINES = 8;
const MOST_QUOTED = 200;
const LONGEST = 1500;
const FIELD = /^[\s-]*(?:reason|status|type|message|observed ?generation|last ?transition ?time):/i;
const ROW = /\s(?:True|False|Normal|Warning|\d+\/\d+ )\s/;
/** Go source, or a condition's reason, which says less than the message beside it. */
const NO_MESSAGE = /%[swvq]\b.*", |^[\s-]*"?reason"?:\s+\S+$/i;
const HOLDS_DATA = /kind['"]?: ['"]?Secret|stringData|\bdata['"]?: *(?:\{|[\w.-]+: \S+ +(?:\w+|kind):)|PRIVATE KEY/;
const CREDENTIAL = /(?<=(?:password|token|secret|key)['"]?[:=] ?['"]?)(?=\S*[\d=_])[\w+/=.-]{8,}/gi;
const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
/** `kustomization/apps` in an event's row, `HelmRelease/web.apps` in an alert, or a kind and a name in a sentence. */
const SUBJECT = new RegExp(
  String.raw`\b(?=([A-Za-z]{5,25})(?:\.[a-z.]+fluxcd\.io)?(/| '| (?=${NAME}/))(?:(${NAME})/)?(${NAME}))`,
  'g',
);
const SPAN = /`[^`]{8,}`|\*\*[^*]{8,}\*\*|(?<= )"[^"]{8,}"/g;

/** A message that was wrapped goes on in lower case, or further in. */
function joined({ lines }: Page, at: number): { text: string; end: number } {
  let end = at + 1;
  for (; end < at + MOST_LINES; end++) {
    const [last = '', next = ''] = [lines[end - 1], lines[end]];
    const goesOn = /^\s/.test(next) || /[:,]$/.test(last) || (last.length >= 60 && /^[^A-Z✗*#-]/.test(next));
    if (!goesOn || startsAfresh(next) || FIELD.test(next) || ROW.test(next)) break;
  }
  return {
    text: lines
      .slice(at, end)
      .map((line) => line.trim().slice(0, 8000))
      .join(' '),
    end,
  };
}

/** The text around the message may be anything, so where it could be a Secret only the matched words are kept. */
function safePart(text: string, matches: readonly Match[]): string {
  const { start = 0, end = 0 } = innermost(matches) ?? {};
  if (HOLDS_DATA.test(text)) return plainText(text).slice(start, end);
  // A sentence sets the message off from its own words.
  const span = text.match(SPAN)?.find((each) => sitesIn(each).length === matches.length);
  const whole = text.length > LONGEST ? plainText(text).slice(Math.max(0, start - LONGEST / 2), end + 300) : text;
  const part = span && span.length <= LONGEST ? span.replace(/^(\*\*|.)(.*)\1$/, '$2') : whole;
  return hideInMessage(part.replace(/^[\s-]*(?:message:|✗|#+)\s*/i, '')).replace(CREDENTIAL, '(hidden)');
}

/** The Flux object that is named before the message, or else the one that the command above asked for. */
function subjectOf({ command }: Page, before: string): Ref | undefined {
  const namespace = namespaceAskedFor(command);
  for (const [, word = '', joint, own, path = ''] of before.matchAll(SUBJECT)) {
    const [kind = '', [name = '', dotted]] = [kindNamed(word), path.split('.')];
    // `Kind/namespace/name` is an object that the message is about, and not the one that reports it.
    if (isFluxKind(kind) && (!own || joint === ' ')) return { kind, name, namespace: own ?? (dotted || namespace) };
  }
  const kind = kindAskedFor(command) ?? '';
  return isFluxKind(kind) && command?.name ? { kind, namespace, name: command.name } : undefined;
}

/** A known error in a line that no other reader understands: in a sentence, a lone row, or a piece of a status. */
export function readQuoted(page: Page, at: number): boolean {
  if (at < (page.quotedUntil ?? 0)) return true;
  const line = page.lines[at] ?? '';
  if (line.length < 8 || NO_MESSAGE.test(line.slice(0, 400)) || page.facts.quoted.length >= MOST_QUOTED) return false;
  const { text, end } = joined(page, at);
  const matches = sitesIn(text).filter(({ site }) => site.role !== 'routine');
  const [first] = matches;
  if (!first || first.start >= plainText(line.trim()).length) return false;
  const message = safePart(text, matches);
  // An event's row has its reason before its object.
  const plain = plainText(text);
  const worded = matches.find((match) => plain.slice(match.start, match.end).includes(' ')) ?? first;
  // An alert has its object on a line of its own, above the message.
  const heading = /^\S+$/.test(page.lines[at - 1] ?? '') ? page.lines[at - 1] : '';
  const about = subjectOf(page, `${heading} ${plain.slice(0, worded.start)}`);
  page.facts.quoted.push({ ...factAt(page, at, message), about, failed: true, isQuoted: true, message });
  page.quotedUntil = end;
  return true;
}
