export {
  always,
  type Condition,
  eventuallyAlways,
  leadsTo,
  never,
  type Property,
  sometimes,
} from '../../properties/custom/property.js';
export { defineSystem, type System, type SystemState } from '../analysis/plain-definition.js';
