import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { keyFor, type ObjectEvidence, readingsOf } from '../read/cluster-evidence.js';
import { UNNAMED } from '../read/facts.js';
import { kindNamed } from '../read/kinds.js';

const NAME = String.raw`[a-z0-9][\w.-]{0,252}`;
const PATH = new RegExp(String.raw`\b([A-Z]\w{2,62})/(?:(${NAME})/)?(${NAME})`, 'g');
const QUOTED = new RegExp(
  String.raw`\b([A-Za-z]{3,40})(?:\.[\w.]{1,100})? \\?["'](?:(${NAME})/)?(${NAME})\\?["']`,
  'g',
);
const DEPENDENCY = new RegExp(`dependency '(?:(${NAME})/)?(${NAME})'|'(${NAME})/(${NAME})' dependency`, 'g');
const UNKNOWN_KIND = /no matches for kind "(\w{1,63})" in version "([\w./-]{1,253})"/;
const MOST_MESSAGES = 6;

/** The latest messages that show an object failing. They name what a table or a log leaves out of its spec. */
export function errorsOf(evidence: ObjectEvidence | undefined): string[] {
  const failures = evidence ? readingsOf(evidence).filter(({ status }) => status !== 'True') : [];
  return [...new Set(failures.map(({ message }) => message.slice(0, 2000)))].slice(-MOST_MESSAGES);
}

/** The objects that messages name as `Kind/namespace/name`, `kind "name"` or `Kind 'namespace/name'`. */
export function objectsNamedIn(errors: readonly string[], namespace: string): ObjectKey[] {
  const text = errors.join('\n');
  const unknown = UNKNOWN_KIND.exec(text);
  const paths = [...text.matchAll(PATH)].map(([, kind = '', own, name = '']) => {
    const apiVersion = kindNamed(kind) ? undefined : apiVersionNamedIn(text, kind);
    return keyFor(kind, own ?? namespace, name.replace(/\.$/, ''), apiVersion);
  });
  const quoted = [...text.matchAll(QUOTED)].flatMap(([, word = '', own, name = '']) => {
    const kind = kindNamed(word);
    return kind ? [keyFor(kind, own ?? namespace, name)] : [];
  });
  const unserved = unknown && !paths.some((key) => key.startsWith(`${unknown[1]}.`));
  const keys = [...paths, ...quoted, ...(unserved ? [keyFor(unknown[1] ?? '', namespace, UNNAMED, unknown[2])] : [])];
  // A name that is given once with its namespace and once without is one object.
  const bare = (key: ObjectKey): string => key.replace(/\/[^/]*\//, '/');
  return keys.filter((key, index) => keys.findIndex((other) => bare(other) === bare(key)) === index);
}

export function apiVersionNamedIn(text: string, kind: string): string {
  const unknown = UNKNOWN_KIND.exec(text);
  if (unknown?.[1] === kind) return unknown[2] ?? '';
  return `${new RegExp(`\\b${kind}\\.([a-z0-9.-]{1,200}) `).exec(text)?.[1] ?? 'example.com'}/v1`;
}

export function dependenciesNamedIn(errors: readonly string[]): { namespace?: string; name: string }[] {
  const found = [...errors.join('\n').matchAll(DEPENDENCY)].map((match) => ({
    namespace: match[1] ?? match[3],
    name: match[2] ?? match[4] ?? '',
  }));
  return [...new Map(found.map((dependency) => [dependency.name, dependency])).values()];
}

/** A redacted host, such as `<account>.dkr.ecr...`, becomes one that parses. */
export function validUrl(url: string): string {
  return url
    .replace(/\[email protected\]/g, 'git@git.example.com')
    .replace(/(^|:\/\/)(?:<[^<>]{0,60}>|\*{1,60}|REDACTED)(?=\/|$)/g, '$1redacted.example.com')
    .replace(/<([^<>]{0,60})>/g, (_, word: string) => word.toLowerCase().replace(/[^a-z0-9]/g, '-'))
    .replace(/\*+/g, 'x');
}

/** The address of the remote that messages are about, and the chart where a registry's path holds one. */
export function addressIn(errors: readonly string[]): { url: string; chart?: string } | undefined {
  const text = validUrl(errors.join('\n'));
  const registry = /https:\/\/([\w.:-]{1,253})\/v2\/([\w./-]{1,300}?)\/(?:tags\/list|manifests\/)/.exec(text);
  if (registry) return { url: `oci://${registry[1]}/${registry[2]}`, chart: registry[2]?.split('/').at(-1) };
  const url = /\b(?:oci|ssh|https?):\/\/(?!source-controller)[\w@.:/~-]{1,500}/.exec(text)?.[0];
  return url === undefined ? undefined : { url: url.replace(/(?:\/index\.yaml)?[:.]?$/, '') };
}
