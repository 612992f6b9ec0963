import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const SAMPLES = fileURLToPath(new URL('samples/', import.meta.url));

export const sample = (path: string) => ({ file: path, text: readFileSync(SAMPLES + path, 'utf8') });

export const allSamples = () =>
  ['cluster', 'reports'].flatMap((folder) =>
    readdirSync(SAMPLES + folder)
      .filter((name) => name !== 'README.md')
      .map((name) => sample(`${folder}/${name}`)),
  );
