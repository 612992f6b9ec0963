import * as z from 'zod';
import { ignoreFile, isIgnoreFile, rulesIn } from '../../../model/remotes/ignore-file.js';
import type { Manifests } from '../../../model/world/action.js';
import type { Layer } from '../../../model/world/scenario.js';
import { refuse } from '../input-error.js';
import { FOR_EDITORS } from './manifests.js';
import { boolean, text } from './scalars.js';
import { convert, list, mapping, optional } from './shapes.js';

const mapValues = (tree: object, change: (value: unknown, path: string) => unknown) =>
  Object.fromEntries(Object.entries(tree).map(([path, value]) => [path, change(value, path)]));

const anyFiles = z.record(z.string(), z.any().meta({ anyOf: [...FOR_EDITORS, { type: ['string', 'null'] }] }));

function readIgnoreFile(value: unknown, path: string): unknown {
  if (!isIgnoreFile(path) || value === undefined) return value;
  return typeof value === 'string' ? ignoreFile(value) : refuse('must be text, with one pattern on each line', path);
}

const writeIgnoreFile = (value: unknown, path: string): unknown =>
  isIgnoreFile(path) && value !== null ? (rulesIn(value as Manifests) ?? '') : value;

/** Files by path, in which a .sourceignore is written as its text. */
export function withIgnoreFiles<Tree, Written>(tree: z.ZodType<Tree, Written>): z.ZodType<Tree, Written> {
  const texts = convert(
    anyFiles,
    (written) => mapValues(written, readIgnoreFile) as Written,
    (files) => mapValues(files as object, writeIgnoreFile),
  );
  return texts.pipe(tree) as z.ZodType<Tree, unknown> as z.ZodType<Tree, Written>;
}

const fullLayer = mapping({
  mediaType: text,
  tarball: optional(boolean, 'false if it is not a gzipped tarball. Default: true.'),
});

const bareLayer = convert(
  text,
  (mediaType): Layer => ({ mediaType }),
  // Returning undefined makes the union try its mapping form.
  ({ mediaType, tarball }) => (tarball === undefined ? mediaType : undefined) as string,
);

export const layers = list(bareLayer.or(fullLayer));
