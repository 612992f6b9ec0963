import { textAt } from '../../../model/flux/kinds/references.js';
import type { Spot } from './spots.js';
import { namedPath, type WrittenField } from './written-fields.js';

/** As the API server writes them: `spec.ports[0].name`, `.spec.containers[name="web"].imag`. */
const FIELD_PATH =
  /(?<![\w/.-])\.?((?:spec|metadata|data|stringData|rules|subjects|roleRef)(?:\.[\w-]+|\[[^\]\s]+\])+|\w+(?=: (?:field not declared|Invalid value|Forbidden)))/g;
/** As Helm writes a fault in a release's values, before and since 3.18. */
const VALUES_PATH = /- (?:at '\/([^']+)'|([\w.-]+)):/g;
const QUOTED = /(?<!\w)["']([^"'\s]+)["']|\b[A-Z]\w+\/([\w.-]+(?:\/[\w.-]+)?)/g;
const UNQUOTED_PATH = /(?<=\s)[\w:.-]*\/\S*\w/g;

/** Messages that blame a field without naming it, or its value. */
const IMPLIED: readonly (readonly [RegExp, string])[] = [
  [/path not found|not a directory|kustomization\.yaml is empty/, 'spec.path'],
  [/no matches for kind|could not find the requested resource(?!.*namespace)/, 'apiVersion'],
];

/** Words of a message, and the fields in which the value that it quotes is then to be found. */
const HINTS: readonly (readonly [RegExp, RegExp])[] = [
  [/dependenc/i, /dependsOn/],
  [/namespaces? ["']/i, /(metadata\.n|(target|storage)N)amespace$/],
  [/secret/i, /secretRef|valuesFrom|substituteFrom/i],
  [/serviceaccount/i, /serviceAccountName/],
  [/health check/i, /healthChecks/],
  [/version|\btag\b/, /(version|semver|tag)$/],
];

/** The field whose path the message gives or implies, or else the nearest one above it that is written. */
export function fieldByPath(message: string, manifest: Spot, fields: readonly WrittenField[]): Spot | undefined {
  const implied = IMPLIED.flatMap(([pattern, path]) => (pattern.test(message) ? [path] : []));
  const paths = [
    ...[...implied, ...[...message.matchAll(FIELD_PATH)].map(([, path = '']) => path)].map(segmentsOf),
    ...[...message.matchAll(VALUES_PATH)].map(([, pointer, dotted = '']) => [
      ...['spec', 'values'],
      ...(pointer?.split('/') ?? dotted.split('.')),
    ]),
  ].map((path) => namedPath(manifest, path));
  const having = (path: readonly string[]): WrittenField[] =>
    fields.filter((field) => field.path.join('\n') === path.join('\n'));
  const above = (path: readonly string[]): WrittenField | undefined =>
    path.length <= 2 ? undefined : (having(path.slice(0, -1)).at(-1) ?? above(path.slice(0, -1)));
  return (paths.flatMap(having)[0] ?? paths.map(above).find(Boolean))?.spot;
}

function segmentsOf(path: string): string[] {
  return [...path.matchAll(/\[name="([^"]*)"\]|\[([^\]]*)\]|([^.[]+)/g)].map(([, name, index, key = '']) =>
    name === undefined ? (index ?? key) : `=${name}`,
  );
}

/** The names and values that a message quotes, the last first: Go's wrapped errors end with their cause. */
export function quotedIn(message: string): string[] {
  const quoted = [...message.matchAll(QUOTED)].map(([, text, id = '']) => text ?? id).reverse();
  const paths = message.match(UNQUOTED_PATH) ?? [];
  return [...new Set([...quoted.flatMap((text) => [text, text.split('/').at(-1) ?? text]), ...paths])];
}

/** The field that holds a value which the message quotes. The message's other words decide between several. */
export function fieldByValue(message: string, fields: readonly WrittenField[]): Spot | undefined {
  const quoted = quotedIn(message);
  const weighed = fields.flatMap(({ path, spot, parent }) => {
    const dotted = path.join('.');
    const place = quoted.indexOf(String(spot.value).replace(/^\.\/|\/$/g, ''));
    if (place < 0 || !/^(spec\.(?!values\.|patches\.)|metadata\.namespace$)/.test(dotted) || /\.kind$/.test(dotted))
      return [];
    const kind = path.at(-1) === 'name' ? textAt(parent, 'kind') : undefined;
    const isKindNamed = kind !== undefined && message.toLowerCase().includes(kind.toLowerCase());
    const hints = HINTS.filter(([words, field]) => words.test(message) && field.test(dotted)).length;
    // An object's own namespace is quoted in many messages that have nothing against it.
    if (/namespace$/i.test(dotted) && hints === 0) return [];
    return [{ spot, weight: (hints + Number(isKindNamed)) * quoted.length - place }];
  });
  return weighed.sort((a, b) => b.weight - a.weight)[0]?.spot;
}
