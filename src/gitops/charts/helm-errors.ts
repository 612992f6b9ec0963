// Reads the errors of helm v3.16.1 and v4.2.2, pkg/engine and pkg/chart/common/util/jsonschema.go.
import { pointerKeys } from '../../../model/kubernetes/patch/json-patch.js';
import { isJsonObject, type Json, type JsonObject } from '../../engine/json.js';
import { STAND_IN } from '../../secrets/masker.js';
import type { ChartFiles } from './package-chart.js';
import { templatesOf } from './templates.js';

export const SCHEMA_ERROR = "values don't meet the specifications of the schema(s) in the following chart(s):";
const PLACE = /([^\s:("]+\/templates\/[^\s:)"]+):(\d+)/g;
/** A check usually fails within a few lines of the condition that leads to it. */
const LINES_BEFORE = 4;

export type Path = readonly string[];

export const valueIn = (values: Json | undefined, path: Path): Json | undefined =>
  path.reduce<Json | undefined>(
    (value, key) =>
      typeof value === 'object' && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    values,
  );

export const hasStandIn = (value: Json | undefined): boolean => JSON.stringify(value ?? null).includes(STAND_IN);

export interface SchemaComplaint {
  readonly line: string;
  /** From the top of the release's values. */
  readonly path: Path;
}

/** Of alternatives that all fail, only the whole is a complaint. A group of complaints is none itself. */
export function schemaComplaints(error: string, chartName: string): SchemaComplaint[] {
  let prefix: Path = [];
  let alternativesAt = Number.POSITIVE_INFINITY;
  return error.split('\n').flatMap((line): SchemaComplaint[] => {
    const heading = /^([^\s:]+):$/.exec(line)?.[1];
    if (heading) prefix = heading === chartName ? [] : [heading];
    const [, indent, pointer, dotted, text = ''] = /^( *)- (?:at '([^']*)'|(\S+)): (.*)/.exec(line) ?? [];
    if (indent === undefined || indent.length > alternativesAt) return [];
    alternativesAt = /^'?(one|any)Of/.test(text) ? indent.length : Number.POSITIVE_INFINITY;
    if (/^(validation failed|'?allOf)/.test(text)) return [];
    const path =
      pointer === undefined ? String(dotted).replace('(root)', '').split('.').filter(Boolean) : pointerKeys(pointer);
    return [{ line: line.trim(), path: [...prefix, ...path] }];
  });
}

/** Whether the complaint stands, whatever the unseen values are. `fixed` is as in `Values`. */
export function isCertain({ line, path }: SchemaComplaint, values: JsonObject, fixed: JsonObject | undefined): boolean {
  if (/missing propert|is required$/.test(line)) return !fixed;
  const extra = /additional propert(?:y|ies) '?([^' ]+)/i.exec(line)?.[1];
  if (extra) return valueIn(fixed ?? values, [...path, extra]) !== undefined;
  const value = valueIn(fixed ?? values, path);
  return !hasStandIn(value) && !(fixed && (value === undefined || isJsonObject(value)));
}

export interface Site {
  /** The whole template. */
  readonly text: string;
  /** The line that failed, and those just before it. */
  readonly near: string;
  /** Where the values of its chart start, among the release's. */
  readonly prefix: Path;
}

/** The template that Helm names `chart/charts/sub/templates/name`. A subchart's folder may have any name. */
export function templatesNamed({ tree }: ChartFiles, name: string): string[] {
  const shape = (path: string): string => path.replace(/(?<=^|\/)charts\/[^/]+\//g, 'charts/*/');
  const wanted = shape(name.replace(/^[^/]+\//, ''));
  const alike = [...templatesOf(tree).keys()].filter((path) => shape(path) === wanted);
  const owner = /.*\/charts\/([^/]+)\/templates\//.exec(name)?.[1] ?? '';
  const own = alike.filter((path) => /.*charts\/([^/]+)\/templates\//.exec(path)?.[1]?.includes(owner));
  return own.length > 0 ? own : alike;
}

/** The places in templates that an error names. */
export function sitesOf(error: string, chart: ChartFiles): Site[] {
  return [...error.matchAll(PLACE)].flatMap(([, name = '', line]) =>
    templatesNamed(chart, name).map((path) => {
      const text = templatesOf(chart.tree).get(path) ?? '';
      const near = text
        .split('\n')
        .slice(Math.max(0, Number(line) - 1 - LINES_BEFORE), Number(line))
        .join('\n');
      return { text, near, prefix: [...name.matchAll(/\/charts\/([^/]+)/g)].map(([, subchart = '']) => subchart) };
    }),
  );
}

/** The values that the failing lines read, the last first. */
export const valuesReadAt = (sites: readonly Site[]): Path[] =>
  sites
    .flatMap(({ near, prefix }) =>
      [...near.matchAll(/\.Values\.([\w.]+)/g)].map(([, dotted = '']) => [
        ...(dotted.startsWith('global.') ? [] : prefix),
        ...dotted.split('.').filter(Boolean),
      ]),
    )
    .reverse();

/** Only where an error is, and nothing that a template or a schema may have made of a value. */
export function placesOnly(error: string, chartName: string): string {
  const places = error.startsWith(SCHEMA_ERROR)
    ? schemaComplaints(error, chartName).map(({ path }) => `/${path.join('/')}`)
    : (/^[^\n]*?([^\s:("]+\/templates\/[^\s:)"]+(:\d+)?)/.exec(error)?.slice(1, 2) ?? []);
  const what = error.startsWith(SCHEMA_ERROR)
    ? "the values don't meet the chart's schema"
    : 'the chart does not render';
  return `${what}${places.length > 0 ? ` at ${places.join(', ')}` : ''} (Helm's words may quote a Secret, and are left out)`;
}
