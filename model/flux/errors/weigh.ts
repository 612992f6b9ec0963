import { isWithin, type Release } from '../releases.js';
import { DEFECTS, REGRESSION } from './defects.js';
import { plainText } from './match.js';
import { PITFALLS } from './pitfalls.js';
import type { ErrorSite, KnownCause, Pasted, Pitfall } from './site.js';

/** What a report gives to choose between the causes of one error. */
export interface Circumstances {
  readonly message: string;
  /** All of its text, for clues. */
  readonly text: string;
  /** Its sentences and the specs of its manifests, for signs. Empty for a dump, which has no words of its own. */
  readonly words: string;
  readonly pasted: Pasted;
  /** The releases that it names, and those that its API versions allow. */
  readonly named: readonly Release[];
  readonly plausible: readonly Release[];
}

/** A known cause, with how much speaks for it. From 1 on, that is something in the evidence and not only words. */
export interface Weighed extends KnownCause {
  readonly weight: number;
  readonly signs?: Pitfall['signs'];
}

const WEIGHTS = { defectOfUnknownRelease: -1, pitfall: 0.5, clue: 1, manifest: 1.5, onlySign: 2, defect: 3 };

/** Whether the site leaves the cause to something else in the report. */
export const isOpen = (site: ErrorSite | undefined): boolean =>
  isSilent(site) || site?.role === 'sequel' || site?.needs?.[0] === 'absent';

const isSilent = (site: ErrorSite | undefined): boolean => !site?.says.length || site.role === 'wrapper';
const heaviestFirst = (a: Weighed, b: Weighed): number => b.weight - a.weight;

/** The causes that a report leaves open, the likeliest first. */
export function weigh(site: ErrorSite | undefined, circumstances: Circumstances): Weighed[] {
  const { message, text, words, pasted, named, plausible } = circumstances;
  const fits = (cause: KnownCause) => (named.length > 0 ? named : plausible).some(({ flux }) => isWithin(flux, cause));
  const isOfThisRelease = ({ until }: KnownCause): boolean => named.length > 0 && until !== undefined;
  const own = (site?.causes ?? []).flatMap((cause): Weighed[] => {
    const shown = cause.shown?.(pasted);
    if (shown === false || !fits(cause) || cause.only?.test(plainText(message)) === false) return [];
    if (cause.given?.test(words) === false) return [];
    const hasClue = cause.clue ? cause.clue.test(text) : isOfThisRelease(cause);
    const forClue = cause.only ? WEIGHTS.onlySign : WEIGHTS.clue;
    return [{ ...cause, weight: (hasClue ? forClue : 0) + (shown ? WEIGHTS.manifest : 0) }];
  });
  const touches = ({ signs }: Pitfall): boolean => isSilent(site) || signs.some((sign) => sign.test(message));
  const weightOf = (each: Pitfall): number => {
    if (each.until) return isOfThisRelease(each) ? WEIGHTS.defect : WEIGHTS.defectOfUnknownRelease;
    return isSilent(site) ? WEIGHTS.onlySign : WEIGHTS.pitfall;
  };
  const pitfalls = [...DEFECTS, ...PITFALLS]
    .filter((each) => fits(each) && (isOfThisRelease(each) || (words !== '' && (!each.until || each.signs.length > 1))))
    .filter((each) => (isOpen(site) || touches(each)) && each.signs.every((sign) => sign.test(`${words}\n${message}`)))
    .map((each) => ({ ...each, weight: weightOf(each) }))
    .sort((a, b) => heaviestFirst(a, b) || b.signs.length - a.signs.length)
    // An error's own causes are likelier than any that are guessed from words, so they keep two of the three places.
    .slice(0, isSilent(site) || own.length < 2 ? 2 : 1);
  const aside = pitfalls.filter((each) => !touches(each) && each.weight > 0).map((each) => ({ ...each, weight: 0 }));
  // Words alone do not outrank the error's own likeliest cause.
  const [first] = own.sort(heaviestFirst);
  const lead = (each: Weighed): number => (each === first ? Math.max(each.weight, WEIGHTS.pitfall) : each.weight);
  const causes = [...own, ...pitfalls.filter(touches)].sort((a, b) => lead(b) - lead(a)).toSpliced(2, 0, ...aside);
  const isNamed = causes.some(({ until }) => until !== undefined);
  return isNamed || !REGRESSION.signs.every((sign) => sign.test(words))
    ? causes
    : [...causes, { ...REGRESSION, weight: 0 }];
}
