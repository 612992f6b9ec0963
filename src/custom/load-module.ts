import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { framesOf } from '../../model/custom/source-location.js';
import { InputError } from '../scenario/input-error.js';
import { readText } from '../scenario/read-text.js';

export type Exports = Readonly<Record<string, unknown>>;

const loaded = new Map<string, Promise<Exports>>();

/** What a .ts or .js file exports. It needs no build step, and no copy of this package or of XState beside it. */
export function loadModule(file: string): Promise<Exports> {
  const path = resolve(file);
  const exports = loaded.get(path) ?? load(path, file);
  loaded.set(path, exports);
  return exports;
}

async function load(path: string, file: string): Promise<Exports> {
  const [stuckcheck, xstate] = await Promise.all([import('./definitions.js'), import('xstate')]);
  // To import it, Node would first scan its whole CommonJS bundle for names.
  const { createJiti } = createRequire(import.meta.url)('jiti') as typeof import('jiti');
  const jiti = createJiti(path, { virtualModules: { stuckcheck, xstate }, interopDefault: false });
  try {
    // Not `jiti.import`, which leaves a JavaScript module to Node, and so to the packages installed beside it.
    return (await jiti.evalModule(readText(file), { filename: path, async: true, forceTranspile: true })) as Exports;
  } catch (error) {
    throw loadError(error, path, file);
  }
}

function loadError(error: unknown, path: string, file: string): InputError {
  if (error instanceof InputError) return error;
  const { message = String(error), stack } = Object(error) as Partial<Error>;
  const [cause = ''] = message.split('\n');
  const thrownAt = framesOf(stack).find((frame) => frame.file === path)?.line;
  const [, broken, line] = /\n\s*(.+):(\d+):\d+\s*$/.exec(message) ?? [];
  const place =
    broken && line ? { file: broken === path ? file : broken, line: Number(line) } : { file, line: thrownAt };
  return new InputError(cause.replace(`${broken}: `, '').trim(), place);
}
