import type { Finding, Remedy } from '../report.js';
import { sortRemedies } from '../text-remedies.js';
import { OCCURS } from '../text-result.js';
import { type Fragment, type Markup, markup } from './markup.js';
import { badge, bullets, codes, commands, facts, place } from './parts.js';
import { viewer } from './viewer.js';

export function findingSection(finding: Finding): Markup {
  const { object, property, known, explanation, affects, assumes, occurs, location, remedies, trace } = finding;
  const added = trace.actions.map(({ time, text }) => `${time}: ${text}`);
  return markup`<article class="card finding">
<div class="summary"><div>
<div class="heading"><h2>${object}</h2><span class="badge bad">${property}</span>${known && badge('known')}</div>
${explanation.split('\n').map((paragraph) => markup`<p>${paragraph}</p>`)}
${facts({
  'Also affects': codes(affects),
  Happens: occurs && OCCURS[occurs],
  'Only if assumed': assumes.join('; '),
  'Written at': place(location),
  'The search added': added.length > 0 && bullets(added),
})}
</div>${remedyList(remedies)}</div>
${viewer(finding)}
</article>`;
}

function helpfulRemedy({ outcome, action, to, command, warning }: Remedy): Markup {
  return markup`<details><summary>${badge(outcome)} ${to ? `${action} to ${to}` : action}</summary>
${commands(command.split('\n'))}${warning && markup`<p class="note">${warning}</p>`}</details>`;
}

function remedyList(remedies: readonly Remedy[]): Fragment {
  if (remedies.length === 0) return undefined;
  const { helpful, others } = sortRemedies(remedies);
  const rest = others.map(
    ({ outcome, actions }) => markup`<p class="quiet">${badge(outcome)} ${actions.join(', ')}</p>`,
  );
  return markup`<div class="remedies"><h3>Remedies</h3>${helpful.map(helpfulRemedy)}${rest}</div>`;
}
