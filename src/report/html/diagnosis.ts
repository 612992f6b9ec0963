import type { DiagnosedCase, Diagnosis } from '../report.js';
import { type Markup, markup } from './markup.js';
import { badge, bullets, codes, commands, facts, place } from './parts.js';

export function diagnosisSection({ cases, healthy }: Diagnosis): Markup {
  return markup`${cases.map(diagnosedCase)}${
    healthy.length > 0 &&
    markup`<details class="scope"><summary>Nothing wrong <span class="quiet">${healthy.length}</span></summary>${bullets(healthy)}</details>`
  }`;
}

function diagnosedCase(diagnosed: DiagnosedCase): Markup {
  const { object, outcome, summary, within, affects, evidence, candidates, next } = diagnosed;
  const quotes = evidence.map(
    (quote) => markup`<blockquote>${place(quote)}${commands(quote.text.split('\n'))}</blockquote>`,
  );
  const causes = candidates.map(
    ({ cause, flux, outcome }) => markup`${cause} <span class="quiet">Flux ${flux}</span> ${badge(outcome)}`,
  );
  return markup`<article class="card diagnosis">
<div class="heading"><h2>${object}</h2>${badge(outcome)}</div>
<p>${summary}</p>
${facts({
  'Recovers within': within,
  'Also affects': codes(affects),
  Evidence: quotes.length > 0 && quotes,
  Candidates: causes.length > 0 && bullets(causes),
  'Run next': next.length > 0 && commands(next),
})}
</article>`;
}
