import type { Remedy } from '../report.js';
import { sortRemedies } from '../text-remedies.js';
import { type Fragment, type Markup, markup } from './markup.js';
import { badge, commands } from './parts.js';

export function remedyList(remedies: readonly Remedy[]): Fragment {
  if (remedies.length === 0) return undefined;
  const { helpful, others } = sortRemedies(remedies);
  const rest = others.map(
    ({ outcome, actions }) => markup`<p class="quiet">${badge(outcome)} ${actions.join(', ')}</p>`,
  );
  return markup`<div class="remedies"><h3>Remedies</h3>${helpful.map(helpfulRemedy)}${rest}</div>`;
}

/** The best remedy starts unfolded. A warning is never folded. */
function helpfulRemedy(remedy: Remedy, position: number): Markup {
  const { outcome, action, to, command, warning } = remedy;
  return markup`<details ${position === 0 && 'open'}><summary>${badge(outcome)} ${to ? `${action} to ${to}` : action}</summary>
${commands(command.split('\n'))}</details>
${warning && markup`<p class="note">Warning: ${warning}</p>`}`;
}
