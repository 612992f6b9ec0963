import { existsSync, readFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

/*
 * To compile the bundle takes two fifths of a short check. So the build keeps V8's bytecode for each file, and the command
 * starts from that. Node 20 can do this only for scripts, which is why the bundle is CommonJS. Under another Node, or
 * other flags of V8, the files are compiled as usual.
 */

const require = createRequire(import.meta.url);

export const bytecodeFile = (file: string): string =>
  join(dirname(file), `bytecode-${process.version}-${process.platform}-${process.arch}`, `${basename(file)}.bin`);

export const scriptOf = (filename: string, cachedData?: Buffer): Script =>
  new Script(`(function (exports, require, module, __filename) {${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });

/** As `require`, with which it shares its modules, so that a user's code that imports the library gets the same ones. */
export function requireCompiled(id: string): unknown {
  if (!id.startsWith('./')) return require(id);
  const file = join(import.meta.dirname, id);
  const known = require.cache[file];
  if (known) return known.exports;
  const module = new Module(file);
  require.cache[file] = module;
  const bytecode = existsSync(bytecodeFile(file)) ? readFileSync(bytecodeFile(file)) : undefined;
  scriptOf(file, bytecode).runInThisContext()(module.exports, requireCompiled, module, file);
  module.loaded = true;
  return module.exports;
}
