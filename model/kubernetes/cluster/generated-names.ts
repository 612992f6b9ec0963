// Source: kubernetes/apiserver v0.34.3, pkg/storage/names/generate.go.
import type { Transaction } from '../../../src/engine/system.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import { note } from '../../runtime/facts.js';
import { type ObjectKey, objectKey, parseKey } from '../object.js';
import { storedObject } from './stored-object.js';

const LONGEST_PREFIX = 58;
const LETTERS = 'bcdfghjklmnpqrstvwxz2456789';
/** Real names never come again, but a search needs an end of them. */
const NAMES_IN_TURN = 6;
export const MOST_NAMES = 27;

/** As with real names, a later one may sort before an earlier one. */
const suffixOf = (index: number): string =>
  [17, 5, 11, 23, 7].map((step, place) => LETTERS[(step * index + 14 + 3 * place) % LETTERS.length]).join('');

/** The key of an object to be created, if there is a name left. The name in `prefix` is its `generateName`. */
export function generateName(tx: Transaction, prefix: ObjectKey): ObjectKey | undefined {
  const { groupKind, namespace, name } = parseKey(prefix);
  const keyAt = (index: number): ObjectKey =>
    objectKey(groupKind, namespace, name.slice(0, LONGEST_PREFIX) + suffixOf(index));
  const next = readCell<number>(tx, `generated ${prefix}`) ?? 0;
  const turn = Array.from({ length: MOST_NAMES }, (_, at) => (at < NAMES_IN_TURN ? (next + at) % NAMES_IN_TURN : at));
  const index = turn.find((candidate) => !storedObject(tx, keyAt(candidate)));
  if (index === undefined) return undefined;
  const text = `A generated name can come again, once ${NAMES_IN_TURN} have been given out and its object has gone.`;
  note(tx, { kind: 'assumption', text });
  writeCell(tx, `generated ${prefix}`, (index + 1) % NAMES_IN_TURN || undefined);
  return keyAt(index);
}
