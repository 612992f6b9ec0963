// Source: kubernetes/apiserver v0.34.3, pkg/storage/names/generate.go.
import { LimitReached } from '../../../src/engine/errors.js';
import type { Transaction } from '../../../src/engine/system.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import { note } from '../../runtime/facts.js';
import { displayKey, type ObjectKey, objectKey, parseKey } from '../object.js';
import { storedObject } from './stored-object.js';

const LONGEST_PREFIX = 58;
const LETTERS = 'bcdfghjklmnpqrstvwxz2456789';
/** Real names never come again, but a search needs an end of them. */
const NAMES_IN_TURN = 6;
const MOST_NAMES = 27;

/** As with real names, a later one may sort before an earlier one. */
const suffixOf = (index: number): string =>
  [17, 5, 11, 23, 7].map((step, place) => LETTERS[(step * index + 14 + 3 * place) % LETTERS.length]).join('');

/** Creates an object under a new name. The name in `prefix` is its `generateName`. */
export function withGeneratedName<Value>(tx: Transaction, prefix: ObjectKey, create: (key: ObjectKey) => Value): Value {
  const { groupKind, namespace, name } = parseKey(prefix);
  const keyAt = (index: number): ObjectKey =>
    objectKey(groupKind, namespace, name.slice(0, LONGEST_PREFIX) + suffixOf(index));
  const next = readCell<number>(tx, `generated ${prefix}`) ?? 0;
  const turn = Array.from({ length: MOST_NAMES }, (_, at) => (at < NAMES_IN_TURN ? (next + at) % NAMES_IN_TURN : at));
  const index = turn.find((candidate) => !storedObject(tx, keyAt(candidate)));
  if (index === undefined) {
    throw new LimitReached(
      'growth',
      `${MOST_NAMES} objects with the generateName of ${displayKey(prefix)} exist, and still more are created`,
    );
  }
  const text = `A generated name can come again, once ${NAMES_IN_TURN} have been given out and its object has gone.`;
  note(tx, { kind: 'assumption', text });
  try {
    return create(keyAt(index));
  } finally {
    if (storedObject(tx, keyAt(index))) writeCell(tx, `generated ${prefix}`, (index + 1) % NAMES_IN_TURN || undefined);
  }
}
