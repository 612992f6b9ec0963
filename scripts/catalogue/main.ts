import { writeFileSync } from 'node:fs';
import { bundledScenarios } from '../bundled-scenarios.js';
import { entryFor, INTRODUCTION } from './incidents.js';
import { messagesPage } from './messages.js';
import { statechartsPage } from './statecharts.js';

writeFileSync('docs/statecharts.md', statechartsPage());
writeFileSync('docs/flux/messages.md', await messagesPage());

// Those pages take a moment, and the catalogue minutes.
if (!process.argv.includes('--statecharts')) {
  const stuck = bundledScenarios().filter(({ load }) => load().known.length > 0);
  const entries = stuck.map((scenario, index) => {
    console.error(`${index + 1}/${stuck.length} ${scenario.name}`);
    return entryFor(scenario);
  });
  writeFileSync('docs/catalogue.md', [INTRODUCTION, ...entries].join('\n'));
}
