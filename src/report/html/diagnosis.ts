import type { DiagnosedCase, Diagnosis, Finding } from '../report.js';
import { causeHeading, curesOf, INFERRED, isInferred } from '../text-diagnosis.js';
import { type Markup, markup } from './markup.js';
import { badge, bullets, codes, commands, facts, place, verbatim } from './parts.js';

export function diagnosisSection({ cases, healthy }: Diagnosis, findings: readonly Finding[]): Markup {
  return markup`${cases.map((each) => diagnosedCase(each, findings))}${cases.some(isInferred) && markup`<p class="note">${INFERRED}</p>`}${
    healthy.length > 0 &&
    markup`<details class="scope"><summary>Ready <span class="quiet">${healthy.length}</span></summary>${bullets(healthy)}</details>`
  }`;
}

function diagnosedCase(diagnosed: DiagnosedCase, findings: readonly Finding[]): Markup {
  const { object, outcome, summary, meaning, fix, waiting, within, affects, evidence, candidates, next } = diagnosed;
  const quotes = evidence.map(
    (quote) => markup`<blockquote>${place(quote)}${verbatim(quote.text.split('\n'))}</blockquote>`,
  );
  const causes = candidates.map(
    ({ cause, fix, flux }) =>
      markup`${cause} ${fix && markup`<strong>Fix:</strong> ${fix} `}${flux && markup`<span class="quiet">Simulated on Flux ${flux}.</span>`}`,
  );
  const cures = curesOf(diagnosed, findings).map(
    ({ summary, command, warning }) =>
      markup`${summary ? markup`<p>${summary}</p>` : commands([command])}${warning && markup`<p class="note">Warning: ${warning}</p>`}`,
  );
  return markup`<article class="card diagnosis">
<div class="heading"><h2>${object}</h2>${badge(outcome)}</div>
<p>${summary}</p>
${facts({
  Meaning: meaning,
  [causeHeading(diagnosed)]: causes.length > 0 && bullets(causes),
  Cure: cures.length > 0 && cures,
  Fix: fix,
  Outlook: waiting ?? (within && `It will recover by itself within ${within}.`),
  'Also affects': codes(affects),
  Evidence: quotes.length > 0 && quotes,
  'Run next': next.length > 0 && commands(next),
})}
</article>`;
}
