import type { Controller } from '../../model/custom/controller.js';
import type { Service } from '../../model/custom/service.js';
import type { Property } from '../../properties/custom/property.js';
import type { ScenarioInput } from '../scenario/schema/document.js';

type OneOrMany<Own, Settings> = Settings | readonly (Own | NonNullable<Settings>)[];

/** A scenario in the shape of its YAML, which can also hold controllers, services and properties of one's own. */
export interface Scenario extends Omit<ScenarioInput, 'controllers' | 'properties'> {
  /** A list may also hold the settings of Flux's, as `{ 'kustomize-controller': { args } }`. */
  controllers?: OneOrMany<Controller, ScenarioInput['controllers']>;
  services?: readonly Service[];
  /** A list may also hold the settings of the built-in ones, as `{ settles: false }`. */
  properties?: OneOrMany<Property, ScenarioInput['properties']>;
}
