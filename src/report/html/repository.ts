import type { Result } from '../report.js';
import { CHANGES_NOTHING, effectsOf, oldFailuresOf, settingsToPaste } from '../repository.js';
import { gistOf } from '../text-finding.js';
import { type Fragment, markup } from './markup.js';
import { bullets, codes, commands, facts, place } from './parts.js';

/** What a change does, and the settings that would accept the findings. */
export function repositorySections({ change, checked, suggestedSettings }: Result): Fragment {
  const settings = suggestedSettings && settingsToPaste(suggestedSettings);
  const effects = change ? effectsOf(change) : [];
  const unreached = checked?.unreached.map(({ file, because }) => markup`<code>${file}</code> ${because}`) ?? [];
  const old = (change ? oldFailuresOf(change) : []).map(({ label, failures }) => [
    label,
    bullets(failures.map((one) => markup`${gistOf(one)} ${place(one.location)}`)),
  ]);
  return [
    settings && markup`<div class="card"><p>${settings.lead}</p>${commands(settings.lines)}</div>`,
    change &&
      markup`<div class="card change"><h2>The change against ${change.base}</h2>
${effects.length === 0 && markup`<p>${CHANGES_NOTHING}</p>`}
${facts({
  ...Object.fromEntries(effects.map(({ verb, objects }) => [verb, codes(objects)])),
  'Not reached': unreached.length > 0 && bullets(unreached),
  ...Object.fromEntries(old),
})}</div>`,
  ];
}
