import { ALL_FLUX_KINDS } from '../../model/flux/kinds.js';
import { memoize } from '../engine/collections.js';
import type { Json } from '../engine/json.js';
import { HIDDEN, hideQuotedObjects, mapUrlCredentials } from './messages.js';
import { type FieldPosition, mapChildren, mapSecrets, parseYaml, type Secret } from './places.js';

/** What the reader of a repository puts in place of a Secret's value, followed by a number. */
export const STAND_IN = 'secret-value-';

/** A shorter value would match other text by chance, so it is hidden only in the field that holds it. */
const SHORTEST = 4;
/** A shorter value is looked for as a whole word only. */
const SHORTEST_WITHIN_WORDS = 8;
const SHORTEST_LINE = 16;

const CREDENTIAL_KEY = /pass|pwd|secret|token|key|credential|auth|private|pin$/i;
/** The fields by which a report says what it is about. */
const IDENTIFYING_KEY =
  /(?:name|namespace|override|kind|version|path|branch|tag|semver|chart|image|repository|registry)$|^(?:url|flux|object)$/i;
const PLAIN_WORDS = /^[A-Za-z][a-z]{0,13}(?:[ -][a-z]{1,13})?$/;
/** As in an alert rule that a chart's values hold: `ReconciliationFailed`. */
const REASON = /^(?:[A-Z][a-z]{2,}){2,4}$/;
/** Numbers of up to four digits, durations, quantities and versions. */
const MEASURE = /^(?:\d{1,4}(?:[KMG]i?)?|(?:\d{1,4}(?:ms|[smhd]))+|v?\d{1,3}(?:\.\d{1,3}){1,2})$/;
const COMMON_WORDS = new Set(
  `true false null none unknown ready main master latest default enabled disabled failed error stalled succeeded
  secret secrets password token admin user test value hidden flux helm source cluster`.split(/\s+/),
);
/** The keys of a result whose values are stuckcheck's own words or the user's file names. */
const STRUCTURE = new Set('mode flux verdict property kind outcome action occurs event time to file'.split(' '));

/** Unlike `toLowerCase`, this keeps the length. */
const lowered = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
export const decoded = ({ text, place }: Secret): string =>
  place === 'data' ? Buffer.from(text, 'base64').toString() : text;

/**
 * Collects the secrets of an input, and hides them wherever they turn up again: a message can quote one, and
 * substitution or a user's controller can copy one into any object.
 */
export class Masker {
  /** Each spelling of each secret (plain, base64, quoted) in lower case, indexed by its first characters. */
  readonly #needles = new Map<string, Map<string, Secret[]>>();
  readonly #identifiers = new Set<string>(ALL_FLUX_KINDS.map(({ controller }) => controller));
  /** For each `${variable}` outside the secret places, the keys of the fields that it is used in. */
  readonly #uses = new Map<string, Set<string>>();
  readonly #counted = new Map<Secret, boolean>();

  constructor(input?: unknown) {
    this.collect(input);
  }

  collect(input: unknown, at?: FieldPosition): void {
    const secret = (found: Secret): string => {
      this.#add(found);
      return found.text;
    };
    const textsByKey = new Map<string, Set<string>>();
    const clear = (text: string, key: string): string => {
      textsByKey.set(key, (textsByKey.get(key) ?? new Set()).add(text));
      const visible = mapUrlCredentials(text, () => '');
      if (IDENTIFYING_KEY.test(key)) this.#identifiers.add(visible);
      for (const [, name = ''] of visible.includes('${') ? visible.matchAll(/\$\{(\w+)/g) : []) {
        this.#uses.set(name, (this.#uses.get(name) ?? new Set()).add(key));
      }
      return text;
    };
    mapSecrets(input, { secret, clear }, at);
    // `valuesFrom` can take Helm values from any key of a ConfigMap.
    for (const key of textsByKey.get('valuesKey') ?? []) {
      for (const text of textsByKey.get(key) ?? []) {
        mapSecrets(parseYaml(text)?.[0] ?? text, { secret }, { path: ['spec', 'values', key] });
      }
    }
  }

  #add(secret: Secret): void {
    const value = decoded(secret);
    if (value.length < SHORTEST || value.includes(STAND_IN)) return;
    const lines = value.split(/\r?\n/).filter((line) => line.trim().length >= SHORTEST_LINE);
    // Substitution drops line breaks, a message may quote as JSON, and kustomize quotes a literal without its key.
    const forms = [value, value.replaceAll('\n', ''), JSON.stringify(value).slice(1, -1), ...lines];
    const [, name, assigned = value] = (/^\d+$/.test(secret.key) && /^([\w.-]+)=(.*)$/s.exec(value)) || [];
    // What an argument such as --class=traefik assigns may be a name that the report needs, so it is judged by itself.
    const isArgument = name !== undefined && secret.place === 'setting';
    if (isArgument) this.#add({ ...secret, key: name, text: assigned });
    const literal = isArgument ? value : assigned;
    for (const written of new Set([secret.text, Buffer.from(value).toString('base64'), literal, ...forms])) {
      const form = lowered(written.trim());
      // A literal such as DEBUG=false is no common word, but what follows its key is.
      if (form.length < SHORTEST || COMMON_WORDS.has(form)) continue;
      const alike = this.#needles.get(form.slice(0, SHORTEST)) ?? new Map<string, Secret[]>();
      const same = alike.get(form) ?? [];
      if (!same.some((other) => other.key === secret.key && other.place === secret.place)) {
        this.#needles.set(form.slice(0, SHORTEST), alike.set(form, [...same, secret]));
      }
    }
  }

  /** Whether copies of the value must be hidden too. A common word such as "main", or an object's name, need not be. */
  #givesAway(secret: Secret): boolean {
    const { key, place } = secret;
    const value = decoded(secret).trim();
    const isCredential = CREDENTIAL_KEY.test(key);
    if (COMMON_WORDS.has(value.toLowerCase()) || (MEASURE.test(value) && !isCredential)) return false;
    if (/^\$\{\w+\}$/.test(value) || [...this.#identifiers].some((name) => name.includes(value))) return false;
    const fields = [...(this.#uses.get(key) ?? [])];
    if (place === 'variable') {
      const identifies = isCredential ? /name(?:space)?$/i : IDENTIFYING_KEY;
      if (fields.some((field) => identifies.test(field))) return false;
    }
    if (place === 'setting' && (IDENTIFYING_KEY.test(key) || (REASON.test(value) && !isCredential))) return false;
    return isCredential || !PLAIN_WORDS.test(value) || (place !== 'variable' && fields.length > 0);
  }

  /** Whether `--save` keeps the value: it is harmless, and is substituted into a field such as a name. */
  isNeeded(secret: Secret): boolean {
    const { key, place } = secret;
    if (place === 'setting' || place === 'url' || !this.#uses.has(key) || this.#givesAway(secret)) return false;
    return !CREDENTIAL_KEY.test(key) || [...(this.#uses.get(key) ?? [])].some((field) => /name$/i.test(field));
  }

  /** Replaces each collected secret that the text repeats. */
  replaceIn(text: string, replace: (secret: Secret) => string): string {
    if (this.#needles.size === 0) return text;
    const lower = lowered(text);
    let [result, done] = ['', 0];
    for (let at = 0; at + SHORTEST <= text.length; at++) {
      let longest: { end: number; secret: Secret } | undefined;
      for (const [form, secrets] of this.#needles.get(lower.slice(at, at + SHORTEST)) ?? []) {
        const end = endOfMatch(lower, at, form);
        const secret = end > (longest?.end ?? at) && secrets.find((each) => this.#counts(each));
        if (secret) longest = { end, secret };
      }
      if (!longest) continue;
      result += text.slice(done, at) + replace(longest.secret);
      done = longest.end;
      at = done - 1;
    }
    return result + text.slice(done);
  }

  #counts(secret: Secret): boolean {
    if (!this.#counted.has(secret)) this.#counted.set(secret, this.#givesAway(secret));
    return this.#counted.get(secret) === true;
  }

  /** A copy of a text or a result that is safe to show. Its keys and its structure stay as they are. */
  mask<Value>(value: Value): Value {
    const hide = (): string => HIDDEN;
    const masked = new Map<string, string>();
    const visit = (item: Json, key: string, isUsers: boolean): Json => {
      if (typeof item === 'object' && item !== null) {
        return mapChildren(item, (child, at) => visit(child, at, isUsers || at === 'before' || at === 'after'));
      }
      // Substitution turns a value of digits into a number.
      const isText = typeof item === 'string' ? isUsers || !STRUCTURE.has(key) : isUsers && typeof item === 'number';
      if (!isText) return item;
      const text = String(item);
      if (!masked.has(text)) masked.set(text, hideQuotedObjects(this.replaceIn(mapUrlCredentials(text, hide), hide)));
      return masked.get(text) === text ? item : (masked.get(text) as string);
    };
    return visit(value as Json, '', false) as Value;
  }

  /** Masks an error in place, so that it keeps its class. */
  maskError(error: unknown): unknown {
    if (!(error instanceof Error)) return this.mask(error);
    // The stack of the error that caused it would be printed too.
    const cause = typeof error.cause === 'string' ? this.mask(error.cause) : this.maskError(error.cause);
    const { message, stack } = this.mask({ message: error.message, stack: error.stack });
    return Object.assign(error, { message, stack }, cause === undefined ? {} : { cause });
  }
}

/** Where `form` ends if the text has it at `at`, whole or cut short by an ellipsis. Otherwise `at`. */
function endOfMatch(text: string, at: number, form: string): number {
  let end = at;
  while (end - at < form.length && text[end] === form[end - at]) end++;
  const isLong = end - at >= SHORTEST_WITHIN_WORDS;
  if (end - at < form.length) return isLong && /^(?:…|\.\.\.)/.test(text.slice(end, end + 3)) ? end : at;
  return isLong || !/[a-z\d]/.test(text.charAt(at - 1) + text.charAt(end)) ? end : at;
}

/** Does some work on an input. An error that it throws comes out without the input's secrets. */
export function maskingErrors<Value>(input: unknown, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new Masker(input).maskError(error);
  }
}

/** The masker of a scenario, made once however many results are masked. */
export const maskerOf = memoize((scenario: object) => new Masker(scenario));
