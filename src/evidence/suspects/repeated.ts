import { MINUTE } from '../../engine/duration.js';
import type { LogLine } from '../facts.js';
import { observation } from '../observations.js';
import type { Picture } from '../picture.js';
import { draftAround } from '../rebuild/draft.js';
import type { Suspect } from './suspect.js';

const PRUNED = /^garbage collection completed: ([^\n]{1,400}?) deleted/;
/** Twice may be a commit and its revert. */
const TOO_OFTEN = 3;

/** A Kustomization that prunes the same object again and again is Ready all the while. */
export function repeatedPruning(picture: Picture): Suspect[] {
  return [...picture.dossiers.values()].flatMap(({ key, logs }): Suspect[] => {
    const byObject = new Map<string, Map<number | undefined, LogLine>>();
    for (const line of logs) {
      const object = PRUNED.exec(line.message)?.[1];
      // By time, as a log and an event can both tell of one deletion.
      const minute = line.time === undefined ? undefined : Math.round(line.time / MINUTE);
      if (object) byObject.set(object, (byObject.get(object) ?? new Map()).set(minute, line));
    }
    const [object, lines] = [...byObject].find(([, { size }]) => size >= TOO_OFTEN) ?? [];
    if (!lines) return [];
    const quotes = [...lines.values()].slice(-TOO_OFTEN).map(({ quote }) => quote);
    const recurs = observation(
      quotes,
      (_, run) => run.logs.filter((line) => line.object === key && PRUNED.test(line.message)).length >= TOO_OFTEN,
    );
    return [
      {
        key,
        symptom: `deletes ${object} again and again`,
        victims: [],
        observations: [recurs],
        draft: () => draftAround(picture, [key]),
        isOver: () => false,
      },
    ];
  });
}
