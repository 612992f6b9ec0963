import type { Extensions } from './names.js';

export interface LoadOptions {
  /** Runs on this release, whatever the scenario says. */
  readonly flux?: string | undefined;
  /** Each as `KEY.PATH=VALUE`. */
  readonly set?: readonly string[] | undefined;
  /** Until this is given, a scenario with `modules` may name any controller, property and object. */
  readonly extensions?: Extensions | undefined;
}

export interface ParseOptions extends LoadOptions {
  /** Where the scenario is written: errors name it, and paths start from its folder. */
  readonly file?: string | undefined;
}
