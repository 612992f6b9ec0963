import fc from 'fast-check';
import type { Manifest } from './objects.js';

type Path = readonly string[];
type Holder = Record<string, unknown>;

/** The rig finds objects and rewrites addresses by these, so they stay as they are. */
const KEPT = /^(apiVersion|kind|metadata|metadata\.name|metadata\.namespace|spec\.url)$/;

function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    ...(Array.isArray(value) ? [] : [[...path, key]]),
    ...pathsIn(child, [...path, key]),
  ]);
}

function otherType(value: unknown): unknown {
  if (Array.isArray(value)) return value[0];
  if (typeof value === 'object') return [value];
  return typeof value === 'string' ? 7 : String(value);
}

function otherValue(value: unknown): unknown {
  if (Array.isArray(value)) return [];
  if (typeof value === 'object') return {};
  return typeof value === 'string' ? 'Not_valid!' : typeof value === 'number' ? -1 : !value;
}

/** The slips that people make in one field. */
const SLIPS: Readonly<Record<string, (holder: Holder, key: string, above: Holder) => void>> = {
  forgotten: (holder, key) => delete holder[key],
  misspelt: (holder, key) => {
    holder[`${key}z`] = holder[key];
    delete holder[key];
  },
  outdented: (holder, key, above) => {
    const value = holder[key];
    delete holder[key];
    above[key] ??= value;
  },
  mistyped: (holder, key) => (holder[key] = otherType(holder[key])),
  invalid: (holder, key) => (holder[key] = otherValue(holder[key])),
};

function slip(object: Manifest, path: Path, name: string): Manifest {
  const copy = JSON.parse(JSON.stringify(object)) as Holder & Manifest;
  const holders = [copy as Holder];
  for (const key of path.slice(0, -1)) holders.push(holders.at(-1)?.[key] as Holder);
  const [holder = copy, above = holder] = holders.filter((each) => !Array.isArray(each)).reverse();
  SLIPS[name]?.(holder, path.at(-1) ?? '', above);
  return copy;
}

/** The manifest as it is, or one time in `odds` with one slip in one field. */
export function perhapsWrong(object: Manifest, odds: number): fc.Arbitrary<Manifest> {
  const paths = pathsIn(object).filter((path) => !KEPT.test(path.join('.')));
  const wrong = fc
    .tuple(fc.constantFrom(...paths), fc.constantFrom(...Object.keys(SLIPS)))
    .map(([path, name]) => slip(object, path, name));
  return fc.oneof(
    { withCrossShrink: true },
    { weight: odds - 1, arbitrary: fc.constant(object) },
    { weight: 1, arbitrary: wrong },
  );
}
