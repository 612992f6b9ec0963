import type { Scenario } from '../../model/world/scenario.js';
import { analyse } from '../../src/analysis/analyse.js';
import { MINUTE } from '../../src/engine/duration.js';
import type { Finding } from '../../src/report/report.js';
import type { Job } from '../../src/runner/run-subject.js';
import { onEveryRelease } from '../../src/runner/run-sweep.js';
import { onRelease } from '../../src/scenario/on-release.js';
import type { Bundled } from '../bundled-scenarios.js';
import { allRecordings } from '../recordings.js';

/** Well above what any bundled finding needs on its own release. */
const LIMITS = { maxStates: 100_000, timeout: MINUTE };

const code = (text: string): string => `\`${text}\``;

/** The unbroken range of releases, around the scenario's own, on which the same finding shows. */
function affectedReleases(scenario: Scenario, { property, object, occurs }: Finding): string {
  const job = { subject: { kind: 'scenario', flux: scenario.flux, scenario } } as Job;
  const groups = onEveryRelease(job).map(({ sweep }) => sweep?.releases ?? []);
  const shows = (index: number): boolean => {
    const flux = groups[index]?.[0];
    if (!flux) return false;
    const finds = (mode: 'replay' | 'check'): boolean =>
      analyse(onRelease(scenario, flux), mode, { remedies: false, ...LIMITS }).result.findings.some(
        (finding) => finding.property === property && finding.object === object,
      );
    return finds('replay') || (occurs === 'in-some-orders' && finds('check'));
  };
  let first = groups.findIndex((releases) => releases.includes(scenario.flux));
  let last = first;
  while (shows(first - 1)) first--;
  while (shows(last + 1)) last++;
  const [from, to] = [groups[first]?.[0], groups[last]?.at(-1)];
  return last === groups.length - 1 ? `${from} and all later` : from === to ? `${from}` : `${from} to ${to}`;
}

const RECORDED = allRecordings();

/** What real controllers did with the scenario, from the recordings that bear its name. */
export function confirmation(name: string): string {
  const releases = (stuck: boolean): string => {
    const sets = RECORDED.filter(({ recordings }) =>
      recordings.some((recording) => recording.name === `bundled-${name}` && recording.stuck === stuck),
    );
    return [...new Set(sets.map(({ flux }) => flux))].join(', ');
  };
  const [stuck, free] = [releases(true), releases(false)];
  return `${stuck ? `confirmed on ${stuck}` : 'not confirmed'}${free && `; does not get stuck on ${free}`}`;
}

export function entryFor({ name, load, twins }: Bundled): string {
  const scenario = load();
  const finding = analyse(scenario, 'check').result.findings.find(
    ({ property }) => property === scenario.known[0]?.property,
  );
  if (!finding) throw new Error(`${name} has known findings, and check finds none`);
  const helping = (outcome: string): string =>
    finding.remedies
      .filter((remedy) => remedy.outcome === outcome && !remedy.warning?.includes('restart that comes with it'))
      .map(({ action, to }) => (to ? `${action} to ${to}` : action))
      .join(', ');
  const rows = [
    ['Finding', `${code(finding.property)} of ${code(finding.object)}`],
    ['Affected', affectedReleases(scenario, finding)],
    ['Real Flux', confirmation(name)],
    ['Cure', helping('cures') || 'none of the remedies tried'],
    ['Helps for a while', helping('temporary')],
    ['Helps sometimes', helping('sometimes')],
    ['Holds with', twins.map(({ flags }) => code(flags)).join(' or ')],
    ['Source', scenario.source && `<${scenario.source}>`],
  ];
  const facts = rows.flatMap(([label, text]) => (text ? [`- **${label}:** ${text}`] : []));
  return [
    `## [${name}](../scenarios/${name}.yaml)\n`,
    `${scenario.description?.trim().replaceAll('<', '&lt;')}\n`,
    ...facts,
    '',
  ].join('\n');
}

export const INTRODUCTION = `# Catalogue of stuck states

Each entry gives a symptom and its cause. \`npm run catalogue\` makes this page by running \`scenarios/\`. The cures are
the [remedies](remedies.md) that worked on the model. "Affected" is the unbroken range of releases around the
scenario's own on which it gives the same finding; \`--flux all\` tries every release. "Real Flux" says what happened
when the scenario [ran on real controllers](real-flux.md).
`;
