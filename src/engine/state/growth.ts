import { isJsonObject, type Json } from '../json.js';
import type { Local } from '../system.js';

const SAMPLE = 2000;

/** The path of the field that takes the most values. Interned values are equal only if they are the same. */
function mostVariedField(values: readonly (Json | undefined)[]): string[] {
  const objects = values.filter(isJsonObject);
  const keys = [...new Set(objects.flatMap((object) => Object.keys(object)))];
  const counts = keys.map((key) => ({ key, distinct: [...new Set(objects.map((object) => object[key]))] }));
  const [top] = counts.sort((a, b) => b.distinct.length - a.distinct.length);
  return top && top.distinct.length > Math.max(2, keys.length / 4) ? [top.key, ...mostVariedField(top.distinct)] : [];
}

export interface Visited {
  readonly label: string;
  readonly seen: ReadonlySet<Local>;
}

export function describeGrowth({ label, seen }: Visited): string {
  const field = mostVariedField([...seen].slice(-SAMPLE).map((local) => local.context)).join('.');
  return `'${label}' has ${seen.size} states${field ? `, most of them from its field ${field}` : ''}`;
}
