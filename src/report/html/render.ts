import { createHash } from 'node:crypto';
import { depthInWords } from '../depth.js';
import type { Report, Result } from '../report.js';
import { coverageOf } from '../repository.js';
import { plural } from '../terminal.js';
import { answer, details, type Sweep, spanOf, sweepsOf } from '../text-ranges.js';
import { effortCounts } from '../text-scope.js';
import { diagnosisSection } from './diagnosis.js';
import { findingSection } from './finding.js';
import { type Fragment, Markup, markup } from './markup.js';
import { badge, bullets, place, words } from './parts.js';
import { repositorySections } from './repository.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

/** One self-contained page. Its content security policy forbids all network requests. */
export function renderHtml({ results }: Report): string {
  const scriptHash = createHash('sha256').update(SCRIPT).digest('base64');
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${scriptHash}'`;
  const [only] = results.length === 1 ? results : [];
  const sweeps = sweepsOf(results);
  const shown = sweeps.flatMap(({ examples }) => examples);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>stuckcheck: ${only ? `${only.name}: ${only.verdict}` : plural(results.length, 'result')}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header class="top"><span class="brand">stuckcheck</span><button type="button" id="theme">Light / dark</button></header>
<main>
${!only && overview(sweeps, shown)}
${shown.map(resultSection)}
</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.text;
}

function overview(sweeps: readonly Sweep[], shown: readonly Result[]): Markup {
  const rows = sweeps.flatMap(({ ranges, examples }) =>
    ranges.map((range) => {
      const { name, verdict } = range.first;
      const example = examples.find((one) => answer(one) === answer(range.first));
      const title = example ? markup`<a href="#result-${shown.indexOf(example)}">${words(name)}</a>` : words(name);
      return markup`<tr><td>${title}</td> <td>${words(spanOf(range))}</td> <td>${badge(verdict)}</td>
<td>${words(details(range.first))}</td></tr>\n`;
    }),
  );
  const count = sweeps.reduce((sum, { results }) => sum + results.length, 0);
  return markup`<nav class="card"><h2>${plural(count, 'result')}</h2>
<table class="wide"><thead><tr><th>Name</th><th>Flux</th><th>Verdict</th><th>Violates</th></tr></thead><tbody>${rows}</tbody></table></nav>`;
}

function resultSection(result: Result, index: number): Markup {
  const { name, mode, flux, seed, verdict, complete, notes, diagnosis, findings, expectations, depth } = result;
  const context = [
    mode,
    flux && `Flux ${flux}`,
    seed !== null && `seed ${seed}`,
    depth && verdict === 'holds' && depthInWords(depth.interruptions, depth.faults),
    result.checked && coverageOf(result.checked),
    ...effortCounts(result),
    !complete && verdict === 'violated' && 'stopped early, so there may be more findings',
  ];
  const failed = expectations.failed.map(
    ({ time, message, location }) => markup`at ${time}, ${message} ${place(location)}`,
  );
  return markup`<section class="result" id="result-${index}">
<div class="heading"><h1>${name}</h1> ${badge(verdict)} <span class="quiet">${context.filter(Boolean).join(' · ')}</span></div>
${verdict === 'inconclusive' && notes.map((note) => markup`<p class="note">${note}</p>`)}
${failed.length > 0 && markup`<div class="card"><h2>Failed expectations</h2>${bullets(failed)}</div>`}
${diagnosis && diagnosisSection(diagnosis, findings)}
${findings.map((finding) => findingSection(finding, mode))}
${repositorySections(result)}
${scope(result)}
</section>`;
}

/** The verdict's notes, coverage, assumptions and bounds. */
function scope(result: Result): Markup[] {
  const { assumptions, routine = [], bounds, coverage, findings, notes, verdict } = result;
  const groups: [string, readonly Fragment[]][] = [
    ['Notes', verdict === 'inconclusive' ? [] : notes],
    ['Only sampled', coverage?.sampled ?? []],
    ['Proved', coverage?.proved ?? []],
    ['Assumed', assumptions.filter((text) => !routine.includes(text))],
    ['Assumed, as for nearly every cluster', routine],
    ['Bounds', Object.entries(bounds).map(([name, bound]) => `${name}: ${bound}`)],
  ];
  return groups
    .filter(([, items]) => items.length > 0)
    .map(
      ([title, items]) => markup`<details class="scope" ${findings.length === 0 && items.length <= 20 && 'open'}>
<summary>${title} <span class="quiet">${items.length}</span></summary>${bullets(items)}</details>`,
    );
}
