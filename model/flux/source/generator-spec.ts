import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { type Content, entryOf } from '../../remotes/content.js';
import { readPrebuilt } from '../../remotes/prebuilt.js';
import { fail } from '../../runtime/client.js';
import { SOURCE_GROUP } from '../kinds/references.js';
import { aliasOf, applyCopies, type CopyOperation } from './copy.js';
import { generator as say } from './messages.js';

export type Output = { readonly name: string; readonly revision?: string; readonly copy?: readonly CopyOperation[] };

export type GeneratorSpec = {
  readonly sources?: readonly { readonly [field in 'alias' | 'kind' | 'name' | 'namespace']?: string }[];
  readonly artifacts?: readonly Output[];
};

/** The generator's sources, by alias. */
export function generatorSources({ metadata, spec }: KubeObject): [alias: string, key: ObjectKey][] {
  return ((spec as GeneratorSpec | undefined)?.sources ?? []).map(({ alias = '', kind, name = '', namespace }) => [
    alias,
    objectKey(`${kind}.${SOURCE_GROUP}`, namespace || metadata.namespace, name),
  ]);
}

/** One artifact of a generator, from the contents of its sources. */
export function generate(
  generator: KubeObject,
  { copy = [] }: Output,
  sources: Readonly<Record<string, Content>>,
): Content {
  for (const { files = {} } of Object.values(sources)) {
    // The real tools have already built each consumer of a real repository, and their builds must reach it.
    const prebuilt = readPrebuilt(files, generator);
    if (prebuilt) return 'error' in prebuilt ? fail({ message: prebuilt.error }) : { files };
  }
  const isOpaque = (source: Content | undefined): boolean => Boolean(source?.assumed || source?.chart);
  const opaque = copy.map((operation) => entryOf(sources, aliasOf(operation))).filter(isOpaque);
  const copied = applyCopies(
    copy.filter((operation) => !isOpaque(entryOf(sources, aliasOf(operation)))),
    Object.fromEntries(Object.entries(sources).map(([alias, { files = {} }]) => [alias, files])),
  );
  if ('error' in copied) fail({ message: say.copyFailed(copied) });
  return {
    files: copied.files,
    chart: opaque.find((source) => source?.chart)?.chart,
    assumed: opaque.some((source) => source?.assumed) || undefined,
  };
}
