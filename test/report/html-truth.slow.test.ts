import { existsSync } from 'node:fs';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { displayKey } from '../../model/kubernetes/object.js';
import { ClusterInvestigation } from '../../src/analysis/cluster-investigation.js';
import { ClusterSystem } from '../../src/analysis/cluster-system.js';
import { instantsShown } from '../../src/analysis/findings/trace.js';
import { groupBy } from '../../src/engine/collections.js';
import { parseDuration } from '../../src/engine/duration.js';
import { renderHtml } from '../../src/report/html/render.js';
import { reportOf } from '../../src/report/merge.js';
import { loadScenario } from '../../src/scenario/load.js';
import { shown } from '../laws/laws.js';
import { unrolled } from '../laws/timer-checker.js';

const executablePath = [process.env.CHROMIUM, '/usr/bin/chromium'].find((path) => path && existsSync(path));

/** The first finding of a replay, and its run with every repeat written out. */
function replayed(name: string, set: string[] = []) {
  const scenario = loadScenario(`scenarios/${name}.yaml`, { set });
  const investigation = new ClusterInvestigation(new ClusterSystem(scenario), 'replay', { remedies: false });
  const result = investigation.run(() => investigation.replayScenario());
  const { counterexample, cause, finding } = investigation.results.first;
  const { before, after } = instantsShown(counterexample.run, cause.root);
  const period = cause.root.instant === undefined ? counterexample.run.period : undefined;
  const writtenOut = () => {
    const { instants, end } = unrolled({ before: shown(before), loop: shown(after), period });
    const facts = instants.flatMap(({ at, steps }) =>
      steps.flatMap(({ facts }) => facts.map((one) => ({ ...one, at }))),
    );
    const of = (key: 'by' | 'object') => groupBy(facts, (fact) => fact[key] && displayKey(fact[key]));
    return { byReconciler: of('by'), byObject: of('object'), instants: groupBy(instants, ({ at }) => at), end };
  };
  return { html: renderHtml(reportOf([{ ...result, findings: [finding] }])), finding, writtenOut };
}

/** What is wrong with one row of the queue panel, by the reconciles that the run has before and after it. */
function queueComplaints({ byReconciler, instants, end }, object: string, [time, failures, next]: string[]): string[] {
  const now = parseDuration(time);
  const own = byReconciler.get(object) ?? [];
  const last = own.findLast(({ kind, at }) => kind === 'result' && at <= now);
  const following = own.find(({ text, at }) => text === 'starts a reconcile' && at > now);
  const timer = own.length > 0 && `${own[0].by}: earliest-requeue`;
  const isByTimer = instants.get(following?.at)?.some(({ steps }) => steps.some(({ label }) => label.endsWith(timer)));
  const due = next.startsWith('in ') ? now + parseDuration(next.slice(3)) : Number.POSITIVE_INFINITY;
  const came = following?.at ?? Number.POSITIVE_INFINITY;
  return [
    Number.parseInt(failures, 10) !== (last?.failures ?? 0) && `${last?.failures} failures, not ${failures}`,
    next !== 'under way' && (isByTimer ? came !== due : came > due && due < end) && `next at ${came}, not ${next}`,
  ].flatMap((complaint) => (complaint ? [`${object} at ${time}: ${complaint}`] : []));
}

describe.skipIf(!executablePath)('the HTML report beside its run', { timeout: 60_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  }, 60_000);
  afterAll(() => browser?.close());

  async function open(html: string, width = 1400) {
    const page = await browser.newPage({ offline: true, viewport: { width, height: 800 } });
    await page.setContent(html);
    return page;
  }

  /** Goes through every step with the arrow key, and reads what the page then shows. */
  const stepThrough = (page) =>
    page.evaluate(() => {
      document.querySelector('.all').click();
      const texts = (selector, within = document) =>
        [...within.querySelectorAll(selector)].map((one) => one.textContent);
      return [...document.querySelectorAll('.step')].map((_, index) => {
        const key = index === 0 ? 'Home' : 'ArrowRight';
        document.querySelector('.diagram').dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        const { top, bottom, left } = document.querySelector('[aria-selected="true"] .label').getBoundingClientRect();
        const isOnTop = (y) => document.elementFromPoint(left + 2, y)?.closest('[aria-selected="true"]');
        const panels = '.panels section:not([hidden])';
        return {
          heading: texts(`${panels} h3`)[0],
          queue: [...document.querySelectorAll(`${panels} .queue tr:has(td)`)].map((row) => texts('td', row)),
          owners: texts(`${panels} .owner strong`),
          isInView: Boolean(isOnTop(top + 2) || isOnTop(bottom - 2)),
        };
      });
    });

  it.each([
    ['blocked-repository', 1400],
    ['ecr-token-expires', 390],
    ['helm-out-of-retries', 700],
    ['foreign-manager-keeps-field', 390],
  ])('%s has the queue and the owners of the run at every step', async (name, width) => {
    const { html, finding, writtenOut } = replayed(name);
    const run = writtenOut();
    const steps = [...finding.trace.prefix, ...finding.trace.loop];
    const seen = await stepThrough(await open(html, width));
    const complaints = steps.flatMap(({ time, actor, object, changes }, index) => {
      const { heading, queue, owners, isInView } = seen[index];
      const writes = run.byObject.get(object)?.filter(({ kind }) => kind === 'write') ?? [];
      const stored = writes.findLast(({ at }) => at <= parseDuration(time))?.after;
      const managers = [...new Set(stored?.metadata.managedFields?.map(({ manager }) => manager))];
      return [
        ...(heading.startsWith(`${time} · ${actor}`) && isInView ? [] : [`step ${index} is not the one in view`]),
        ...queue.flatMap((row) => queueComplaints(run, object, row)),
        ...(changes || owners.length === 0 || `${owners}` === `${managers}`
          ? []
          : [`${owners} own ${object} at ${time}`]),
      ];
    });
    expect(complaints).toEqual([]);
    expect(seen.filter(({ queue }) => queue.length > 0).length).toBeGreaterThan(steps.length / 4);
  });

  it('counts the wait from the chosen step, and shows the last of folded repeats', async () => {
    const page = await open(replayed('blocked-repository').html);
    const queueAt = async (text: string) => {
      await page.locator('.step:visible', { hasText: text }).first().click();
      return (await page.locator('.queue:visible tr:has(td)').allInnerTexts()).map((row) => row.split('\t'));
    };
    expect((await queueAt('replaces'))[0]).toEqual(['5m', '9', 'in 1m23.25s']);
    expect(await queueAt('(7 times')).toEqual([
      ['2.25s', '3', 'in 3s'],
      ['3m11.25s', '9', 'in 3m12s'],
    ]);
    const [band, frame] = await page.evaluate(() => [
      document.querySelector('.loop-band').style.left,
      document.querySelector('.loop .step:not(.minor)').dataset.at,
    ]);
    expect(Number.parseFloat(band)).toBe(Number.parseFloat(frame));
  });

  it('gives each token a number of its own, and a click on a refusal chooses that refusal', async () => {
    const { html, finding } = replayed('ecr-token-expires');
    const issued = [...finding.trace.prefix, ...finding.trace.loop].filter(({ token }) => token?.event === 'issued');
    expect(issued.map(({ time, token }) => `${time} ${token.name}`)).toEqual(
      ['0s', '6h', '12h', '18h', '24h', '30h', '36h', '42h'].map((time, at) => `${time} token ecr #${at + 1}`),
    );
    const page = await open(html);
    await page.locator('.plot .refused:not(.again)').nth(1).click();
    expect(await page.locator('.panels').innerText()).toMatch(/^24h1m · tokens\s+token ecr #3 is refused/);
  });
});

it('numbers tokens across the laps that a run skips', () => {
  const { finding } = replayed('ecr-token-expires', ['timeline.6.at=20d', 'timeline.7=null', 'timeline.7=null']);
  const issued = finding.trace.prefix.filter(({ token }) => token?.event === 'issued');
  const expected = issued.map(({ time }) => `token ecr #${parseDuration(time) / parseDuration('6h') + 1}`);
  expect(issued.map(({ token }) => token.name)).toEqual(expected);
  expect(expected).toContain('token ecr #81');
  expect(expected.length).toBeLessThan(60);
});

it('says how often a loop comes round, and not the delay of its last retry', () => {
  expect(replayed('blocked-repository').finding.explanation).toContain('tries again every 15m, with the same result');
  const { finding } = replayed('ecr-token-expires', ['flux=0.31.3', 'timeline.0.every=725m']);
  expect(finding.explanation).toContain('It becomes Ready, but loses that every 12h');
  expect(finding.trace.loop.find(({ kind }) => kind === 'action').repeats).toEqual({ every: '12h5m' });
});
