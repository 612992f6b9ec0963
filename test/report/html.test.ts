import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { renderHtml } from '../../src/report/html/render.js';
import { finding, hostile, report, result } from './html-example.js';

const executablePath = [process.env.CHROMIUM, '/usr/bin/chromium'].find((path) => path && existsSync(path));

describe.skipIf(!executablePath)('in Chromium', { timeout: 60_000 }, () => {
  let browser: Browser;
  let folder = '';

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'html-test-'));
    browser = await chromium.launch({ executablePath });
  }, 60_000);

  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  async function open(shown = report(result()), options = {}) {
    const file = join(folder, 'report.html');
    writeFileSync(file, renderHtml(shown));
    const page = await browser.newPage({ offline: true, ...options });
    const troubles = [];
    page.on('request', (request) => request.url() !== pathToFileURL(file).href && troubles.push(request.url()));
    page.on('console', (message) => troubles.push(message.text()));
    page.on('pageerror', (error) => troubles.push(error.message));
    await page.goto(pathToFileURL(file).href);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return page.locator('.panels').first().innerText();
    };
    return { page, troubles, press };
  }

  it('draws a lane for each actor, the loop, and the life of a token', async () => {
    const { page, troubles } = await open();
    expect(await page.locator('.lane').allInnerTexts()).toEqual([
      'user',
      'registry',
      'source-controller',
      'api-server',
    ]);
    expect(await page.locator('.loop .step').allInnerTexts()).toEqual([
      expect.stringMatching(/13h.*pull refused.*every 15m/s),
    ]);
    const [life, plot] = await Promise.all(
      ['.plot .life.valid', '.plot'].map((part) => page.locator(part).boundingBox()),
    );
    expect(life.width / plot.width).toBeCloseTo(12 / 14, 1);
    expect(troubles).toEqual([]);
  });

  it('steps with the keyboard through diffs, owners and backoff', async () => {
    const { page, press } = await open();
    expect(await press()).toContain('issues a token');
    expect(await press('ArrowRight')).toMatch(/− "1.0.0"\s+\+ "2.0.0".*Field owners.*kubectl\s+.spec.version/s);
    expect(await press('e')).toMatch(/Failures in a row.*12h\s+1\s+in 750ms/s);
    expect(await press('l', 'ArrowRight')).toMatch(/13h\s+12\s+in 15m/);
    expect(await page.locator('.position').innerText()).toBe('Step 5 of 5');
    expect(await press('Home', 'a', 'ArrowDown')).toContain('reads the Secret');
    expect(await press('a')).toContain('sets the version');
  });

  it('follows the colour scheme, and the button overrides it', async () => {
    const { page } = await open(undefined, { colorScheme: 'dark' });
    const red = async () =>
      Number(/\d+/.exec(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeLessThan(40);
    await page.click('#theme');
    expect(await red()).toBeGreaterThan(220);
  });

  it('keeps markup and escapes as text, and asks for nothing', async () => {
    const { page, troubles, press } = await open(hostile);
    expect(await press('ArrowRight', 'a', 'End')).toContain('</script><img src=x');
    expect(await page.evaluate(() => [window.hacked, document.images.length, document.scripts.length])).toEqual([
      undefined,
      0,
      1,
    ]);
    expect((await page.content()).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(troubles).toEqual([]);
  });

  it('shows a warning unfolded, and copies a command', async () => {
    const remedies = ['a', 'b'].map((name) => ({
      action: name,
      outcome: 'cures' as const,
      command: `run ${name}\nand "<more>"`,
      warning: `${name} deletes data`,
    }));
    const shown = report(result({ findings: [finding({ remedies })] }));
    const { page } = await open(shown, { permissions: ['clipboard-read', 'clipboard-write'] });
    expect(await page.locator('.remedies').innerText()).toContain('b deletes data');
    await page.locator('.copy').first().click();
    await page.getByText('Copied').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('run a\nand "<more>"');
  });

  it('shows releases as ranges, and fits a phone without splitting a word', async () => {
    const on = (flux: string) => result({ name: 'clusters/production-europe', flux });
    const results = [{ ...on('0.30.2'), verdict: 'holds', findings: [] }, on('0.31.0'), on('0.31.1'), on('0.31.2')];
    const { page } = await open(report(...results), { viewport: { width: 390, height: 800 } });
    expect(await page.locator('nav td:nth-child(2)').allInnerTexts()).toEqual(['0.30.2', '0.31.0 to 0.31.2']);
    expect(await page.locator('.finding').count()).toBe(1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    const heights = await page.locator('.word, nav .badge').evaluateAll((all) => all.map((one) => one.offsetHeight));
    expect(Math.max(...heights)).toBeLessThan(25);
  });

  it("folds a diagnosis's run away, as a simulation", async () => {
    const { page } = await open(report(result({ mode: 'diagnose' })));
    expect(await page.locator('.viewer').isVisible()).toBe(false);
    await page.getByText('A simulated run').click();
    expect(await page.locator('.simulated').innerText()).toMatch(/not your cluster's history.*pull refused/s);
  });
});
