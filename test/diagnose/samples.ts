import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { investigate } from '../../src/diagnose/diagnosis.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));
export const SAMPLES = `${HERE}samples/`;

export const sample = (path: string) => ({ file: path, text: readFileSync(SAMPLES + path, 'utf8') });
export const report = (name: string) => readFileSync(`${HERE}reports/${name}.txt`, 'utf8');

export const allSamples = () =>
  ['cluster', 'reports'].flatMap((folder) =>
    readdirSync(SAMPLES + folder)
      .filter((name) => name !== 'README.md')
      .map((name) => sample(`${folder}/${name}`)),
  );

/** A busy machine must not turn an answer into a timeout. */
export function diagnosed(text: string, options = {}) {
  const { result, scenario } = investigate([{ file: 'report', text }], {
    remedies: false,
    timeout: 3_600_000,
    ...options,
  });
  const cases = result.diagnosis?.cases ?? [];
  return { result, scenario, cases, outcomes: cases.map(({ outcome, object }) => `${outcome} ${object}`) };
}
