// What `npm start` shows: the five bugs that stuckcheck was built to find, each as the real command finds it.
import { spawnSync } from 'node:child_process';
import type { Remedy, Report, Result } from '../src/report/report.js';
import { hang, styleFor } from '../src/report/terminal.js';
import { loadScenario } from '../src/scenario/load.js';

const FILES = [
  'blocked-repository',
  'secret-ref-stays',
  'ecr-token-expires',
  'stale-service-account-token',
  'helmchart-name-clash',
].map((name) => `scenarios/${name}.yaml`);

const terminal = styleFor(process.stdout);
const style = { ...terminal, width: Math.min(terminal.width, 120) };
const { bold, dim, green, red } = style.colours;

function summary({ name, flux, findings: [finding] }: Result, index: number): string[] {
  const { description = '', source = '' } = loadScenario(FILES[index] as string);
  const having = (outcome: Remedy['outcome']): string =>
    (finding?.remedies ?? [])
      .filter((remedy) => remedy.outcome === outcome)
      .map(({ action, to }) => (to ? `${action} to ${to}` : action))
      .join(', ');
  const cures = [having('cures'), having('temporary') && `${having('temporary')} helps only for a while`];
  const found = finding && `${finding.object} violates ${finding.property}`;
  return [
    `${bold(`${index + 1}. ${name}`)}, Flux ${flux}  ${dim(source)}`,
    ...hang('   ', description, style),
    ...(found ? hang(`   ${green('Found:')} `, found, style) : [`   ${red('Not found.')}`]),
    ...(cures.some(Boolean) ? hang(`   ${green('Cures:')} `, cures.filter(Boolean).join('; '), style) : []),
    '',
  ];
}

console.log('Searching models of old Flux releases for five bugs that users reported...\n');
const [cli = 'dist/cli.js'] = process.argv.slice(2);
const { status, stdout } = spawnSync(process.execPath, [cli, 'check', ...FILES, '--format', 'json'], {
  encoding: 'utf8',
  maxBuffer: Number.POSITIVE_INFINITY,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const results = stdout ? (JSON.parse(stdout) as Report).results : [];
const isSuccess = status === 0 && results.every(({ findings }) => findings.length > 0);
const verdict = isSuccess
  ? green('Success: stuckcheck found all five. Finding them is the point, so this exits with 0.')
  : red('Failure: stuckcheck should find these five bugs and nothing else.');
console.log(`${results.flatMap(summary).join('\n')}
${bold(verdict)}
  How one comes about, step by step:  npm run stuckcheck -- check ${FILES[0]}
  All the bundled scenarios:          npm run scenarios`);
process.exitCode = isSuccess ? 0 : 1;
