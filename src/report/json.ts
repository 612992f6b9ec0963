import { escapeUnsafe } from './terminal.js';

/** JSON escapes only the ASCII controls by itself. The others can steer a terminal too. */
export const renderJson = (document: object): string => `${escapeUnsafe(JSON.stringify(document, null, 2))}\n`;
