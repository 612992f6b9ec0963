import { innermost, rankOf, sitesIn } from './match.js';
import { type ErrorSite, type Retry, UNTOLD } from './site.js';

export interface Message {
  readonly message: string;
  /** Where it stands. */
  readonly quote: { readonly file: string; readonly line: number; readonly text: string };
}

/** What the index of error sites says of a failure. */
export interface Explanation extends Message {
  readonly site: ErrorSite;
  /** What followed from `site`, where the message tells that too, such as that Flux has given up. */
  readonly sequel?: ErrorSite;
  readonly retry: Retry;
}

function explainOne({ message, quote }: Message): Explanation | undefined {
  const matches = sitesIn(message).filter(({ site }) => site.role !== 'routine');
  const site = innermost(matches)?.site;
  const sequel = matches.find((match) => match.site.role === 'wrapper' && match.site.retry === 'stalled')?.site;
  return site && { site, message, quote, sequel: sequel === site ? undefined : sequel, retry: (sequel ?? site).retry };
}

/** A message such as "retries exhausted" hides the first error, which is then looked for in `others`, the latest first. */
export function explain(own: Message, others: readonly Message[] = []): Explanation | undefined {
  const first = explainOne(own);
  const isHiding = first
    ? first.site.role === 'sequel' || (first.site.role === 'wrapper' && UNTOLD.test(own.message))
    : own.message === '';
  if (!isHiding) return first;
  const [deeper] = others.flatMap((other) => explainOne(other) ?? []).sort((a, b) => rankOf(b.site) - rankOf(a.site));
  // An error that the index lacks still tells more than that a reconcile is under way.
  const least = first && first.retry !== 'passing' ? rankOf(first.site) : 0;
  if (!deeper || rankOf(deeper.site) <= least || deeper.site === first?.site) return first;
  const sequel = first?.site ?? deeper.sequel;
  return { ...deeper, sequel, retry: first?.retry === 'stalled' ? 'stalled' : deeper.retry };
}
