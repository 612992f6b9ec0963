import { basename, dirname, extname } from 'node:path';
import type * as z from 'zod';
import type { Scenario } from '../../model/world/scenario.js';
import type { Field } from './field.js';
import type { ParseOptions } from './load-options.js';
import { Names } from './names.js';
import { header, scenarioFile, type settingsFile } from './schema/document.js';
import { parse } from './schema/parse.js';
import { within } from './schema/scope.js';
import { compact } from './schema/shapes.js';

type Document = z.output<typeof settingsFile> & Partial<Omit<z.output<typeof scenarioFile>, 'kind'>>;

/** Reads twice: first to learn what the scenario holds, then to resolve its names against that. */
export function readScenario(
  root: Field,
  { file, extensions }: ParseOptions,
  schema: z.ZodType<Document> = scenarioFile,
): Scenario {
  // Another kind of file is told so, before any of its keys is called unknown.
  if (schema === scenarioFile) parse(header, root);
  const files = new Map();
  const read = (names?: Names): Scenario => {
    const locations = new Map();
    const document = within({ folder: dirname(file ?? '.'), names, files, locations }, () => parse(schema, root));
    const { apiVersion: _, kind: __, sources, opaque, kubeVersion, compiled, timeline = [], ...rest } = document;
    return compact({
      ...rest,
      ...compiled,
      // Version 0.1.0 made this assumption for a repository, and did not save it.
      ...(compiled?.assumptions && { assume: [...new Set([...rest.assume, 'first-requeue-is-immediate'])] }),
      name: rest.name ?? (file === undefined ? 'scenario' : basename(file, extname(file))),
      timeline: timeline.map((step, index) => compact({ ...step, location: root.get('timeline').get(index).location })),
      file,
      locations,
    });
  };
  const draft = read();
  return read(new Names(draft, extensions ?? (draft.modules?.length ? 'unloaded' : {})));
}
