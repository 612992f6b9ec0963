import { createHash } from 'node:crypto';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Sarif from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import { settingsOfProperty } from '../../properties/settings.js';
import { renderJson } from './json.js';
import { isInFile } from './merge.js';
import type { Finding, Report, Result } from './report.js';
import { neutralise } from './terminal.js';
import { OCCURS } from './text-finding.js';
import { commandBeside } from './text-remedies.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** SARIF 2.1.0, with one run, as code scanning services want it. */
export function renderSarif(report: Report): string {
  const results = report.results.flatMap(resultsOf);
  const ids = [...new Set(results.flatMap(({ ruleId }) => ruleId ?? []))];
  const rules = ids.map((id) => ({ id, shortDescription: { text: describeRule(id) } }));
  const run: Sarif.Run = {
    tool: { driver: { name: 'stuckcheck', version: manifest.version, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: report.results.flatMap(notificationsOf) }],
    results: results.map((result) => ({ ...result, ruleIndex: ids.indexOf(result.ruleId ?? '') })),
    properties: {
      verdicts: report.results.map(({ name, mode, flux, verdict, assumptions, coverage }) => ({
        name,
        mode,
        flux,
        verdict,
        assumptions,
        coverage,
      })),
    },
  };
  return renderJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] } satisfies Sarif.Log);
}

function describeRule(id: string): string {
  const holdsWhen = id === 'expect' ? "a scenario's expectations are met" : settingsOfProperty(id)?.holdsWhen;
  return holdsWhen ? `Holds when ${holdsWhen}.` : `The property ${id} holds.`;
}

function resultsOf(result: Result): Sarif.Result[] {
  const failed = result.expectations.failed.map(
    ({ time, message, location }): Sarif.Result => ({
      ruleId: 'expect',
      level: 'error',
      message: plain(`${result.name}, at ${time}: ${message}`),
      locations: [{ physicalLocation: place(location, result) }],
    }),
  );
  // An error that no model gives is stuck without a finding.
  const unsimulated = (result.diagnosis?.cases ?? [])
    .filter(({ object, outcome }) => outcome === 'stuck' && !result.findings.some((each) => each.object === object))
    .map(
      ({ summary, meaning, fix, evidence }): Sarif.Result => ({
        ruleId: 'eventually-ready',
        level: 'error',
        message: plain([summary, meaning, fix].filter(Boolean).join(' ')),
        locations: [{ physicalLocation: place(evidence[0], result) }],
      }),
    );
  return [...result.findings.map((finding) => findingResult(finding, result)), ...unsimulated, ...failed];
}

function findingResult(finding: Finding, result: Result): Sarif.Result {
  const { name, flux, diagnosis } = result;
  const { property, object, explanation, affects, assumes, occurs, known, location, objectLocation, remedies } =
    finding;
  const cure = remedies.find(({ outcome }) => outcome === 'cures');
  const quote = diagnosis?.cases.find((each) => each.object === object)?.evidence[0];
  const sentences = [
    `${object} violates ${property} in ${name}${flux ? ` on Flux ${flux}` : ''}.`,
    explanation,
    occurs && `It happens ${OCCURS[occurs]}.`,
    affects.length > 0 && `It also affects ${affects.join(', ')}.`,
    assumes.length > 0 && `It rests on: ${assumes.join('; ')}.`,
    cure &&
      `Cure: ${[cure.summary, commandBeside(cure)].filter(Boolean).join(' ')}${cure.warning ? ` (${cure.warning})` : ''}`,
  ];
  return {
    ruleId: property,
    level: known ? 'note' : 'error',
    message: plain(sentences.filter(Boolean).join(' ')),
    locations: [
      {
        physicalLocation: place(location ?? quote, result),
        logicalLocations: [{ fullyQualifiedName: object, kind: 'resource' }],
      },
    ],
    relatedLocations: objectLocation && [
      { id: 1, physicalLocation: place(objectLocation, result), message: plain(`${object} is written here.`) },
    ],
    partialFingerprints: {
      'finding/v1': createHash('sha256').update([name, property, object].join('\n')).digest('hex'),
    },
    suppressions: known ? [{ kind: 'external', justification: 'Listed under "known".' }] : undefined,
    properties: { object, affects, occurs },
  };
}

/** An inconclusive check has no SARIF result, so a warning keeps it from looking like a pass. */
function notificationsOf({ name, verdict, notes }: Result): Sarif.Notification[] {
  if (verdict !== 'inconclusive') return notes.map((note) => ({ level: 'note', message: plain(`${name}: ${note}`) }));
  return [
    {
      level: 'warning',
      descriptor: { id: 'inconclusive' },
      message: plain([`${name} is inconclusive.`, ...notes].join(' ')),
    },
  ];
}

/** In SARIF even plain text has links, written `[text](target)`. */
function plain(text: string): Sarif.Message {
  return { text: neutralise(text).replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

/** GitHub's code scanning rejects the whole report if one result has no file. */
function place(location: Finding['location'], result: Result): Sarif.PhysicalLocation {
  const input = result.file && !isInFile(location) ? { file: result.file, line: 1 } : undefined;
  const { file, line } = input ?? location ?? { file: result.name, line: 1 };
  const path = relative(process.cwd(), file);
  const isBelow = !isAbsolute(path) && path.split(sep)[0] !== '..';
  const encoded = (): string =>
    path
      .split(sep)
      .map((part) => encodeURIComponent(Buffer.from(part).toString()))
      .join('/');
  const uri = isBelow ? encoded() : pathToFileURL(file).href;
  return { artifactLocation: { uri }, region: { startLine: Math.max(1, line) } };
}
