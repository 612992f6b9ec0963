import type { Model, World } from '../model/runtime/definition.js';
import type { Property } from '../src/engine/system.js';
import type { PropertyName } from './settings.js';

export interface BuiltInProperty {
  readonly name: PropertyName;
  /** The memory that it needs, which is only added while it is switched on. */
  readonly monitor?: Model;
  judging(world: World): Omit<Property, 'name'>;
}
