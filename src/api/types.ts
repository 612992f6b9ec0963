import type { Controller } from '../../model/custom/controller.js';
import type { Service } from '../../model/custom/service.js';
import type { Property } from '../../properties/custom/property.js';
import type { System } from '../custom/plain/definition.js';
import type { Process } from '../custom/process.js';
import type { Perturbation } from '../engine/run/perturb.js';
import type { Result as ReportedResult } from '../report/report.js';
import type { ScenarioInput } from '../scenario/schema/document.js';

export interface Options {
  /** Runs on this release of Flux, whatever the scenario says. */
  readonly flux?: string;
  /** Milliseconds after which the result is inconclusive. Default: none. */
  readonly timeout?: number;
  /** Whether to look for what gets it unstuck. Default: true. */
  readonly remedies?: boolean;
  /** Lets a YAML scenario start the programs that it names. Default: false. */
  readonly allowProcesses?: boolean;
}

export interface CheckOptions extends Options {
  /** After this many the result is inconclusive. */
  readonly maxStates?: number;
  /**
   * How often a reconcile may be cut into, or a cache update held back, in one instant. `'all'` is every order. To fall
   * short of it is inconclusive. Default: as many as a fixed budget of states allows.
   */
  readonly interruptions?: number | 'all';
  /** Whether to skip orders that make no difference. Default: true. */
  readonly reduce?: boolean;
}

export interface FuzzOptions extends Options {
  /** Default: a random one, which the result names. */
  readonly seed?: number;
  /** Default: 1000, or for real programs each single fault and ten more. */
  readonly runs?: number;
  /** How many runs of real programs go side by side. Default: two for each core. */
  readonly workers?: number;
}

/** Departures from the default order, as `arbitraries.schedules` draws them. */
export type Schedule = Perturbation;

export interface ReplayOptions extends Options {
  /** A result's `schedule`, or one from `arbitraries.schedules`. Default: the scenario's own, else the default order. */
  readonly schedule?: string | Schedule;
}

export interface Result extends ReportedResult {
  /** The names of the properties that were checked. Absent after `diagnose`. */
  readonly properties?: readonly string[];
  /** Makes `replay` repeat the first finding. Absent if `fuzz` added user actions: its seed repeats those. */
  readonly schedule?: string;
}

export interface DiagnoseOptions {
  /** The release that the cluster runs, whatever the evidence says. */
  readonly flux?: string;
  /** Milliseconds after which no further cause is tried. Default: two minutes. */
  readonly timeout?: number;
  /** Whether to look for what gets it unstuck. Default: true. */
  readonly remedies?: boolean;
}

type OneOrMany<Own, Settings> = Settings | readonly (Own | NonNullable<Settings>)[];

/** A scenario in the shape of its YAML, which can also hold controllers, services and properties of one's own. */
export interface Scenario extends Omit<ScenarioInput, 'controllers' | 'properties'> {
  /** A list may also hold the settings of Flux's, as `{ 'kustomize-controller': { args } }`. */
  controllers?: OneOrMany<Controller | Process, ScenarioInput['controllers']>;
  services?: readonly Service[];
  /** A list may also hold the settings of the built-in ones, as `{ settles: false }`. */
  properties?: OneOrMany<Property, ScenarioInput['properties']>;
}

/** A scenario, a system, or the path of a scenario, a module or a cluster's folder. */
export type Target = Scenario | System | string;
