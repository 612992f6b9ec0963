import type { Model, World } from '../model/runtime/definition.js';
import type { Property } from '../src/engine/system.js';

export interface BuiltInProperty {
  readonly name: string;
  readonly onByDefault: boolean;
  /** The memory that it needs, which is only added while it is switched on. */
  readonly monitor?: Model;
  judging(world: World): Omit<Property, 'name'>;
}
