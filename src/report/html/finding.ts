import type { Finding, Result } from '../report.js';
import { OCCURS, sentencesOf } from '../text-finding.js';
import { type Fragment, type Markup, markup } from './markup.js';
import { badge, bullets, codes, facts, place } from './parts.js';
import { remedyList } from './remedies.js';
import { viewer } from './viewer.js';

export function findingSection(finding: Finding, mode: Result['mode']): Markup {
  const { object, property, known, explanation, affects, assumes, occurs, location, remedies, trace } = finding;
  const added = trace.actions.map(({ time, text }) => `${time}: ${text}`);
  return markup`<article class="card finding">
<div class="summary"><div>
<div class="heading"><h2>${object}</h2> <span class="badge bad">${property}</span> ${known && badge('known')}</div>
<p>${sentencesOf(explanation).map((sentence) => markup`<span class="sentence">${sentence}</span> `)}</p>
${facts({
  'Also affects': codes(affects),
  Happens: occurs && OCCURS[occurs],
  'Only if assumed': assumes.join('; '),
  'Written at': place(location),
  'The search added': added.length > 0 && bullets(added),
})}
</div>${remedyList(remedies)}</div>
${mode === 'diagnose' ? simulated(viewer(finding)) : viewer(finding)}
</article>`;
}

/** A diagnosis has no history of the cluster. Its run is one that the models made up to fit the evidence. */
function simulated(run: Fragment): Fragment {
  return (
    run &&
    markup`<details class="simulated"><summary>A simulated run that ends like this</summary>
<p class="note">This is not your cluster's history. Its steps and times come from a simulation that fits the evidence.</p>
${run}</details>`
  );
}
