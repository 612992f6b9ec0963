import { type Markup, markup } from './html/markup.js';
import type { Finding, Report, Result } from './report.js';
import { PLAIN } from './terminal.js';
import { ResultPrinter } from './text-printer.js';

interface TestCase {
  readonly name: string;
  readonly problem?: {
    readonly element: 'failure' | 'error';
    readonly type: string;
    readonly message: string;
    readonly lines: readonly string[];
  };
}

/** A suite for each result, in the form that both the Ant and the Jenkins schema accept. */
export function renderJunit({ results }: Report): string {
  const timestamp = new Date().toISOString().slice(0, 19);
  const suites = results.map((result, id) => suite(result, id, timestamp));
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites}</testsuites>\n`.text;
}

function suite(result: Result, id: number, timestamp: string): Markup {
  const name = result.flux ? `${result.name} (Flux ${result.flux})` : result.name.trim() || 'scenario';
  const cases = casesOf(result);
  const count = (element: string): number => cases.filter(({ problem }) => problem?.element === element).length;
  const seconds = (result.stats.milliseconds / 1000).toFixed(3);
  const properties = Object.entries({
    mode: result.mode,
    verdict: result.verdict,
    flux: result.flux,
    seed: result.seed,
  })
    .filter(([, value]) => value !== null)
    .map(([key, value]) => markup`      <property name="${key}" value="${value}"/>\n`);
  return markup`  <testsuite name="${name}" package="stuckcheck" id="${id}" hostname="localhost" timestamp="${timestamp}" \
tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" time="${seconds}">
    <properties>\n${properties}    </properties>
${cases.map((one, index) => testCase(one, name, index === 0 ? seconds : '0'))}\
    <system-out>${block(describe(result))}</system-out>
    <system-err/>
  </testsuite>\n`;
}

function casesOf(result: Result): TestCase[] {
  const { findings, expectations, verdict, notes, mode } = result;
  const cases = [
    ...findings.map((finding) => findingCase(finding, result)),
    ...expectations.failed.map(({ time, message, location }): TestCase => {
      const lines = location ? [`${location.file}:${location.line}`] : [];
      return { name: `expect at ${time}: ${message}`, problem: { element: 'failure', type: 'expect', message, lines } };
    }),
  ];
  if (verdict === 'holds') return [{ name: mode }, ...cases];
  if (verdict === 'violated' && findings.length > 0) return cases;
  const element = verdict === 'violated' ? 'failure' : 'error';
  const problem = { element, type: verdict, message: notes.join(' ') || verdict, lines: describe(result) } as const;
  return [{ name: mode, problem }, ...cases];
}

function findingCase(finding: Finding, result: Result): TestCase {
  const name = `${finding.property}: ${finding.object}`;
  if (finding.known) return { name: `${name} (known)` };
  const alone = { ...result, findings: [finding], expectations: { passed: 0, failed: [] } };
  return {
    name,
    problem: { element: 'failure', type: finding.property, message: finding.explanation, lines: describe(alone) },
  };
}

function testCase({ name, problem }: TestCase, suiteName: string, seconds: string): Markup {
  const start = markup`    <testcase name="${name}" classname="${suiteName}" time="${seconds}"`;
  if (!problem) return markup`${start}/>\n`;
  const { element, type, message, lines } = problem;
  return markup`${start}>\n      <${element} type="${type}" message="${message}">${block(lines)}</${element}>\n    </testcase>\n`;
}

function describe(result: Result): string[] {
  return new ResultPrinter({ ...PLAIN, verbose: true }).whole(result);
}

function block(lines: readonly string[]): Markup[] {
  return lines.map((line) => markup`${line}\n`);
}
