import { describe, expect, it } from 'vitest';
import { renderHtml } from '../../src/report/html/render.js';
import { reportOf } from '../../src/report/merge.js';
import { diagnosed, report } from './samples.js';

const READY =
  '$ flux get ks\nNAME\tSUSPENDED\tREADY\tMESSAGE\napps\tFalse\tTrue\tApplied revision: main@sha1:aaaaaaaa\n';
const NO_PATH = 'kustomization path not found: stat /tmp/a/infra: no such file or directory';
const causesOf = (text: string) => diagnosed(text).cases[0].candidates.map(({ cause }) => cause);

it.each([
  [
    'a box of k9s',
    [
      'Name:         infra',
      'Namespace:    web',
      'Kind:         Kustomization',
      'Status:',
      '  Conditions:',
      `    Message:  ${NO_PATH}`,
      '    Status:   False',
      '    Type:     Ready',
    ]
      .map((line) => `│ ${line.padEnd(110)}│`)
      .join('\n'),
  ],
  [
    'a Markdown table',
    `| NAMESPACE | NAME | READY | MESSAGE |\n|---|---|:---:|---|\n| web | ks/infra | False | ${NO_PATH} |`,
  ],
  ['a row in a code span', `\`web  kustomization/infra  False  ${NO_PATH}\``],
  ['flux logs without the time', `error Kustomization/infra.web - ${NO_PATH}`],
  [
    'a console log',
    `ERROR\tReconciler error\t${JSON.stringify({ controller: 'kustomization', namespace: 'web', name: 'infra', error: NO_PATH })}`,
  ],
  ['an alert of two lines', `kustomization/infra.web\n${NO_PATH}`],
  ['a sentence', `Our Kustomization web/infra says \`${NO_PATH}\` since Monday.`],
  [
    'a condition that is cut off',
    `$ kubectl describe ks infra -n web\nStatus:\n  Conditions:\n    Message:  ${NO_PATH}`,
  ],
])('the object and its error are read from %s', (_, text) => {
  expect(diagnosed(text).cases).toMatchObject([
    { object: 'Kustomization/web/infra', meaning: expect.stringContaining('no folder at spec.path') },
  ]);
});

it.each([
  ['a box', (line: string) => `│ ${line} │`],
  ['a Markdown table', (line: string) => `| ${line} |`],
  ['code spans', (line: string) => `\`${line}\``],
])('a Secret in %s stays out of the answer', (_, frame) => {
  const secret = ['kind: Secret', 'metadata:', '  name: auth', 'stringData:', '  anything: canary-in-clear'];
  const { result } = diagnosed([`Reconciliation failed after 1s: ${NO_PATH}`, ...secret].map(frame).join('\n'));
  expect(JSON.stringify(result)).not.toContain('canary');
});

it.each([
  ['a Slack webhook', 'Post "https://hooks.slack.com/services/T1/B2/canaryCanaryCanary": no such host'],
  ['a Telegram bot', 'Post "https://api.telegram.org/bot12:canaryCanaryCanary/sendMessage": no such host'],
  ['a Discord webhook', 'Post "https://discord.com/api/webhooks/123456789012345678/canary-x": no such host'],
  ['any notification', 'failed to send notification: Post "https://example.com/in/canaryCanary": no such host'],
  [
    'values without their object',
    '  Values:\n    Root Password:  canary77\nStatus:\n  Conditions:\n    Message:  Helm upgrade failed: denied the request: A=canary77',
  ],
])('the secret of %s stays out of the answer', (_, text) => {
  const { result, cases } = diagnosed(text);
  expect([cases.length, /canary/.test(JSON.stringify(result))]).toEqual([1, false]);
});

it('quotes the message out of a sentence', () => {
  const [{ summary }] = diagnosed(`We get "${NO_PATH}" and I have no idea.`).cases;
  expect(summary).toBe(`The text quotes this error: ${NO_PATH}`);
});

describe('beside objects that are Ready', () => {
  it.each([
    ['a complaint with no word of denial', 'Flux deletes my claim on every sync'],
    ['another language', 'Mein Deployment wird leider gar nicht aktualisiert.'],
    ['a pod that crashes', 'NAME   READY   STATUS             RESTARTS\nweb-1  0/1     CrashLoopBackOff   40\n'],
    ['a row with no status', '$ kubectl get hr -A\nNAMESPACE   NAME   AGE   READY   STATUS\nshop        web    3d\n'],
    [
      'a suspended object that is behind',
      `NAME\tSUSPENDED\tREADY\tMESSAGE\ngitrepository/a\tFalse\tTrue\tstored artifact for revision 'main@sha1:aaaaaaaa'\nkustomization/b\tTrue\tTrue\tApplied revision: main@sha1:bbbbbbbb\n`,
    ],
    ['a pending revision', 'REVISION\tUPDATED\tSTATUS\n1\tMon\tdeployed\n2\tTue\tpending-upgrade\n'],
  ])('%s is no pass', (_, text) => expect(diagnosed(`${text}\n${READY}`).result.verdict).toBe('inconclusive'));

  it.each([
    ['a question whether all is well', 'Does our cluster look healthy after the upgrade?'],
    ['a caption', 'I ran the usual command after the upgrade:'],
    [
      'a failed revision that another has followed',
      'REVISION\tUPDATED\tSTATUS\n1\tMon\tpending-upgrade\n2\tTue\tdeployed\n',
    ],
    [
      'an OCI repository, which has no status',
      '$ kubectl get helmrepositories\nNAME     URL                 AGE   READY   STATUS\ncharts   oci://example.com   3d\n',
    ],
  ])('%s passes', (_, text) => expect(diagnosed(`${text}\n${READY}`).result.verdict).toBe('holds'));

  it('a suspension is the first candidate for a complaint', () => {
    const text = `My change is not applied at all.\n${READY.replace('False', 'True')}`;
    expect(causesOf(text)[0]).toContain('is suspended');
  });
});

describe('the usual causes of a stage', () => {
  const row = (rest: string) => `web  helmrelease/app  False  Helm upgrade failed for release web/app: ${rest}`;

  it('are offered for a message that is cut off, and not for one that is unknown', () => {
    expect([causesOf(row('1 error occurred:...')).length, causesOf(row('something new')).length]).toEqual([3, 0]);
  });

  it('give way to the whole message in the log', () => {
    const log = 'error HelmRelease/app.web - Helm upgrade failed: chart requires kubeVersion: >=1.30';
    expect(diagnosed(`${row('chart req...')}\n\n${log}`).cases[0].meaning).toContain('kubeVersion');
  });
});

it('has the cure in the first card of the HTML page', () => {
  const { result } = diagnosed(report('stale-token'), { remedies: true });
  const [card] = renderHtml(reportOf([result])).split('</article>');
  expect(card).toMatch(/Likely cause.*Cure.*flux install --version=v0\.31\.0.*Warning: /s);
});

it('does not take a lost event for a failure of its object', () => {
  const record = { level: 'error', msg: 'unable to record event', name: 'a', 'reconciler kind': 'Kustomization' };
  const text = JSON.stringify({ ...record, error: 'dial tcp: lookup notification-controller: no such host' });
  expect(diagnosed(text).cases).toMatchObject([
    { object: 'report:1', meaning: expect.stringContaining('could not hand an event') },
  ]);
});
