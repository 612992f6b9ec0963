import { ModelMistake } from '../../src/engine/errors.js';
import { isJsonObject, type Json, jsonEqual } from '../../src/engine/json.js';
import type { Controller } from './controller.js';
import type { ReconcilerSetting } from './request.js';
import { copyOf } from './session.js';
import { pure } from './user-code.js';

const fieldsOf = (memory: Json | undefined): string[] => (isJsonObject(memory) ? Object.keys(memory) : []);

/**
 * The memory of each of a process's controllers. Those that give the same share it, as does one that gives none.
 * Memories that have no field in common are different variables of the process.
 */
export function memoriesOf(group: readonly Controller[]): (controller: Controller) => ReconcilerSetting['memory'] {
  const name = group[0]?.name as string;
  const given = pure(name, () => group.flatMap(({ memory }) => (memory === undefined ? [] : [copyOf(memory as Json)])));
  const distinct = given.filter((memory, index) => given.findIndex((other) => jsonEqual(memory, other)) === index);
  const contested = distinct.flatMap(fieldsOf).find((field, index, all) => all.indexOf(field) < index);
  if (contested) {
    throw new ModelMistake(
      `the controllers named ${name} are one process and share the field '${contested}', so they need the same memory`,
    );
  }
  return ({ memory }) => {
    const index = Math.max(
      0,
      distinct.findIndex((each) => jsonEqual(each, memory as Json)),
    );
    return { name: String(index + 1), initial: distinct[index] };
  };
}
