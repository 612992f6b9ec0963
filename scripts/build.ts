import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundle } from './bundle.js';

/** `npm run build -- FOLDER` adds a bundle to another folder. Only dist is emptied first. */
const [folder] = process.argv.slice(2);
if (folder === undefined) rmSync('dist', { recursive: true, force: true });
await bundle(resolve(folder ?? 'dist'));
