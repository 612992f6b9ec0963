import { displayKey, type ObjectKey } from '../model/kubernetes/object.js';
import type { Model, World } from '../model/runtime/definition.js';
import type { Judgement, Property } from '../src/engine/system.js';
import type { PropertyName } from './settings.js';

export interface BuiltInProperty {
  readonly name: PropertyName;
  /** The memory that it needs, which is only added while it is switched on. */
  readonly monitor?: Model;
  judging(world: World): Omit<Property, 'name'>;
}

/** A violation, told as the object's name followed by `text`. */
export function bad(subject: ObjectKey, text: string): Judgement {
  return { subject, status: 'bad', detail: `${displayKey(subject)} ${text}` };
}
