import fc from 'fast-check';
import { expect, it } from 'vitest';
import { investigate } from '../../src/diagnose/diagnosis.js';
import { watchRun } from '../../src/diagnose/watch.js';
import { InputError } from '../../src/scenario/input-error.js';
import { decodeText } from '../../src/scenario/read-text.js';
import { saveScenario } from '../../src/scenario/save.js';
import { allSamples } from './samples.js';

const SECRET_VALUES = /eyJhdXRocyI6|ZHVtbXk=|dummy-token/;

const place = fc.double({ min: 0, max: 1, noNaN: true });
const at = (items, share) => Math.floor(items.length * share);
const onLines = (change) => (text) => change(text.split('\n')).join('\n');

const mangling = fc.oneof(
  place.map((share) => (text) => text.slice(0, at(text, share))),
  place.map((share) => (text) => text.slice(at(text, share))),
  fc
    .tuple(place, fc.nat(40), fc.constantFrom([], ['...'], [''], ['```']))
    .map(([share, count, mark]) => onLines((lines) => lines.toSpliced(at(lines, share), count, ...mark))),
  fc
    .integer({ min: 20, max: 200 })
    .map((width) => onLines((lines) => lines.flatMap((line) => line.match(new RegExp(`.{1,${width}}`, 'g')) ?? ['']))),
  fc
    .constantFrom('    ', '\t', '> ', '# ', '│ ', '| ')
    .map((margin) => onLines((lines) => lines.map((line) => margin + line))),
  fc.constant(onLines((lines) => lines.map((line) => line.trim()))),
  fc.tuple(place, fc.string({ unit: 'grapheme' })).map(
    ([share, junk]) =>
      (text) =>
        text.slice(0, at(text, share)) + junk + text.slice(at(text, share)),
  ),
  fc
    .constantFrom(
      ['flux-system', '<b>\u001b[2J'],
      ['storefront', '***'],
      ['5m', 'soon'],
      ['name', '__proto__'],
      ['\n', '\r\n'],
      ['\n', ' '],
    )
    .map(
      ([from, to]) =>
        (text) =>
          text.replaceAll(from, to),
    ),
  fc.constantFrom('utf16le', 'utf8').map((encoding) => (text) => decodeText(Buffer.from(`\ufeff${text}`, encoding))),
);

const mangled = fc
  .tuple(fc.constantFrom(...allSamples()), fc.array(mangling, { minLength: 1, maxLength: 3 }))
  .map(([{ text }, changes]) => ({ text, changes }));

/** Everything is rebuilt and injected, but only the first few causes are run: running them all takes seconds. */
function survives({ text, changes }, runs) {
  let left = runs;
  const saved = [];
  const simulator = {
    watch: (scenario, until) => {
      if (left-- > -3) saved.push(saveScenario(scenario));
      return left >= 0 ? watchRun(scenario, until) : undefined;
    },
    judge: () => ({ findings: [], assumptions: [] }),
  };
  try {
    const documents = [{ file: 'report', text: changes.reduce((changed, change) => change(changed), text) }];
    const { result } = investigate(documents, { name: 'report', simulator, remedies: false, timeout: 3_600_000 });
    expect(JSON.stringify(result) + saved.join()).not.toMatch(SECRET_VALUES);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

it('reads mangled samples without a crash, and lets no Secret value out', () => {
  fc.assert(
    fc.property(mangled, (input) => survives(input, 0)),
    { seed: 6, numRuns: Number(process.env.RUNS ?? 150) },
  );
});

it('runs what it rebuilds from mangled samples without a crash', () => {
  fc.assert(
    fc.property(mangled, (input) => survives(input, 2)),
    { seed: 7, numRuns: Number(process.env.RUNS ?? 250) / 10 },
  );
});
