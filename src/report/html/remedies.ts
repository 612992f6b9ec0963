import type { Remedy } from '../report.js';
import { commandBeside, sortRemedies } from '../text-remedies.js';
import { type Fragment, type Markup, markup } from './markup.js';
import { badge, commands, copyButton, verbatim } from './parts.js';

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
  const { outcome, action, to, summary, diff, command, warning } = remedy;
  const beside = commandBeside(remedy);
  return markup`<details ${position === 0 && 'open'}><summary>${badge(outcome)} ${summary ?? (to ? `${action} to ${to}` : action)}</summary>
${diff && markup`<pre class="patch">${diff.trimEnd().split(/\r?\n/).map(diffLine)}</pre>`}
${beside !== command && markup`<div class="copyable"><div hidden>${verbatim(command.split('\n'))}</div>${copyButton('Copy as a command')}</div>`}
${beside && commands(beside.split('\n'))}</details>
${warning && markup`<p class="note">Warning: ${warning}</p>`}`;
}

function diffLine(line: string): Markup {
  const tone = /^(\+\+\+|---|@@) /.test(line) ? 'quiet' : { '+': 'added', '-': 'removed' }[line.charAt(0)];
  return markup`<span class="${tone}">${line}\n</span>`;
}
