import type { Explanation } from '../../../model/flux/errors/explain.js';
import { type KnownCause, type Pasted, UNTOLD } from '../../../model/flux/errors/site.js';
import { isOpen, type Weighed, weigh } from '../../../model/flux/errors/weigh.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Candidate, DiagnosedCase } from '../../report/report.js';
import { writtenOf } from '../read/cluster-evidence.js';
import { resourceName } from '../read/kinds.js';
import { manifestOf } from '../rebuild/manifests.js';
import type { Inquiry } from './explain.js';
import { mistakesIn, suspensionsIn } from './mistakes.js';

export const MOST_CANDIDATES = 3;
/** A text with more objects is a dump, in which a word anywhere says nothing about one of them. */
const MOST_IN_A_REPORT = 12;

/** The weight of a mistake that a manifest plainly has. */
export const MISTAKE = 4;

const UNKNOWN_REST = 'The end of the message tells why, and is not one that stuckcheck knows.';

const WAITING = {
  stalled: 'Waiting will not help: Flux gives up on this until the spec or the source changes.',
  futile: 'Waiting will not help: this fails in the same way until something is changed.',
  hopeful: 'Flux tries again, so waiting helps only if the cause goes away by itself.',
  passing: 'A healthy cluster passes through this, so it is a fault only if it lasts.',
};

/** The ways in which an error comes about that the evidence leaves open, the likeliest first. */
export function knownCauses(
  { cluster, named, plausible }: Inquiry,
  explanation: Explanation | undefined,
  related: readonly ObjectKey[] = [],
): Weighed[] {
  const isDump = cluster.objects.size > MOST_IN_A_REPORT;
  const written = (keys: Iterable<ObjectKey>) =>
    [...new Set(keys)].filter((key) => fluxKindOf(key) && writtenOf(cluster.objects.get(key)));
  const keys = written(isDump || written(related.slice(0, 1)).length > 0 ? related : cluster.objects.keys());
  const pasted: Pasted = (kind) =>
    keys.filter((key) => parseKey(key).kind === kind).map((key) => manifestOf(cluster, key));
  const { site, message = '' } = explanation ?? {};
  const { prose, text } = cluster.facts;
  const specs = keys.map((key) => `${parseKey(key).kind} ${JSON.stringify(manifestOf(cluster, key).spec)}`);
  const words = prose.length > 0 ? [...prose, ...specs].join('\n') : '';
  const suspensions = site?.says.length === 0 && !isDump ? suspensionsIn(cluster) : [];
  const plain = isOpen(site) ? [...mistakesIn(cluster, keys), ...suspensions] : [];
  const mistakes = plain.map((mistake) => ({ ...mistake, weight: MISTAKE }));
  return [...mistakes, ...weigh(site, { message, text: isDump ? message : text, words, pasted, named, plausible })];
}

export function candidateOf(object: string, { text, fix, from, until }: KnownCause): Candidate {
  const range = [from && `from ${from}`, until && `before ${until}`].filter(Boolean).join(' and ');
  return {
    object,
    cause: range ? `${text} This is so in Flux ${range}.` : text,
    fix,
    outcome: 'stuck',
    basis: 'known',
  };
}

/** Puts the failing object in place of `{self}`, `{name}` and `{namespace}`. */
function filled(text: string, key: ObjectKey | undefined): string {
  const { kind, namespace, name } = key ? parseKey(key) : { kind: '', namespace: 'NAMESPACE', name: 'NAME' };
  const self = `${kind ? resourceName(kind) : 'KIND'} {name} -n {namespace}`;
  return text.replace('{self}', self).replaceAll('{name}', name).replaceAll('{namespace}', namespace);
}

/** Puts the first object that the message names in place of `KIND NAME -n NAMESPACE`. */
function aimed(command: string, message: string): string {
  const [, kind, namespace, name] =
    /(?:^|[[ ])([A-Z]\w{0,62})\/([a-z0-9-]{1,63})\/([a-z0-9][a-z0-9.-]{0,252}) /.exec(message) ?? [];
  return kind
    ? command.replace(/KIND NAME(?: -n NAMESPACE)?/, `${resourceName(kind)} ${name} -n ${namespace}`)
    : command;
}

/** The part of a case that the index of error sites gives. */
export function fromIndex(
  explanation: Explanation | undefined,
  key?: ObjectKey,
): Pick<DiagnosedCase, 'meaning' | 'waiting' | 'fix' | 'next'> {
  if (!explanation) return { next: [] };
  const { site, sequel, retry, message } = explanation;
  const fix = [site.role !== 'wrapper' && site.fix, sequel?.fix].filter(Boolean).join(' ');
  return {
    meaning: [
      site.means,
      site.role === 'wrapper' && !UNTOLD.test(message) && UNKNOWN_REST,
      sequel?.retry === 'stalled' && sequel.role !== 'wrapper' && sequel.means,
    ]
      .filter(Boolean)
      .join(' '),
    waiting: site.role === 'wrapper' || site.says.length === 0 ? undefined : WAITING[retry],
    fix: filled(fix, key) || undefined,
    next: site.check ? [aimed(filled(site.check, key), message)] : [],
  };
}

/** A case that no model is run for. */
export function knownCase(
  inquiry: Inquiry,
  subject: { key?: ObjectKey; object?: string },
  summary: string,
  explanation: Explanation | undefined,
): DiagnosedCase {
  const object = subject.object ?? displayKey(subject.key ?? '');
  const causes = knownCauses(inquiry, explanation, subject.key ? [subject.key] : []).slice(0, MOST_CANDIDATES);
  return {
    object,
    affects: [],
    outcome: 'undecided',
    summary,
    evidence: explanation ? [explanation.quote] : [],
    candidates: causes.map((cause) => candidateOf(object, cause)),
    ...fromIndex(explanation, subject.key),
  };
}
