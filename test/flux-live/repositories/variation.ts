import type { JsonObject } from '../../../src/engine/json.js';

/** One way in which a folder of an app is written. `NS` stands for its namespace. The real controller says if it is wrong. */
export interface Variation {
  /** More lines for the app's ConfigMap, whose text ends inside `data`. */
  readonly data?: string;
  /** Rewrites the file that holds the ConfigMap and the Deployment. */
  readonly edit?: (text: string) => string;
  /** Files beside that one, which an overlay lists. */
  readonly listed?: Readonly<Record<string, string>>;
  /** Files beside the top overlay, which it does not list as resources. */
  readonly beside?: Readonly<Record<string, string>>;
  /** More lines for the overlay at `spec.path`, or for its base. */
  readonly top?: string;
  readonly base?: string;
  readonly spec?: JsonObject;
  readonly ignore?: string;
}

export const variable = (text: string): string => `$\{${text}}`;
export const object = (name: string, rest = ''): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: NS\n${rest}`;
export const replacing = (from: string | RegExp, to: string): Variation => ({ edit: (text) => text.replace(from, to) });
export const patching = (patch: string, target?: JsonObject): Variation => ({ spec: { patches: [{ patch, target }] } });
export const substituting = (value: string, substitute: JsonObject): Variation => ({
  data: `  v: ${value}\n`,
  spec: { postBuild: { substitute } },
});
export const CONFIG = { kind: 'ConfigMap', name: 'config' };
