import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceLocation } from '../../../model/world/scenario.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { InputError } from '../../scenario/input-error.js';
import { markOf } from '../../scenario/marks.js';
import { decodeText } from '../../scenario/read-text.js';
import { readGoYaml } from '../read/go-syntax.js';

/** A value, and where it is written. */
export interface Spot extends SourceLocation {
  readonly value: Json;
  /** For YAML inside a string: the line in the file before its first, or null if its lines are not the file's. */
  readonly offset: number | null;
}

export function childrenOf(spot: Spot | undefined): [key: string, child: Spot][] {
  if (!spot || typeof spot.value !== 'object' || spot.value === null) return [];
  const { value: container, offset } = spot;
  return Object.entries(container).map(([key, value = null]) => {
    const line = markOf(container, key)?.line;
    return [key, { ...spot, value, line: line === undefined || offset === null ? spot.line : offset + line }];
  });
}

export function spotAt(spot: Spot | undefined, ...path: readonly string[]): Spot | undefined {
  return path.reduce((at, key) => childrenOf(at).find(([name]) => name === key)?.[1], spot);
}

export const itemsAt = (spot: Spot | undefined, ...path: readonly string[]): Spot[] =>
  childrenOf(spotAt(spot, ...path)).map(([, item]) => item);

/** The working tree's files, read again now that a finding needs a line. A file that does not read has no documents. */
export class SourceFiles {
  private readonly texts = new Map<string, string>();
  private readonly parsed = new Map<string, Spot[]>();

  constructor(private readonly top: string) {}

  documentsIn(file: string): Spot[] {
    const documents = this.parsed.get(file) ?? documentsOf(this.textOf(file), { file, line: 1, offset: 0 });
    this.parsed.set(file, documents);
    return documents;
  }

  /** The object whose manifest starts there. It may be an item of a list. */
  objectAt({ file, line }: SourceLocation): Spot | undefined {
    const documents = this.documentsIn(file);
    const items = documents.flatMap((document) => itemsAt(document, 'items'));
    return [...items, ...documents].find((spot) => spot.line === line && isJsonObject(spot.value));
  }

  /** The documents in a string, such as an inline patch. */
  documentsWithin(spot: Spot): Spot[] {
    const written = this.textOf(spot.file).split('\n')[spot.line - 1] ?? '';
    const isBlock = /\|[-+\d]*\s*(#.*)?$/.test(written.trimEnd());
    return documentsOf(String(spot.value), { ...spot, offset: isBlock ? spot.line : null });
  }

  private textOf(file: string): string {
    const text = this.texts.get(file) ?? orElse('', () => decodeText(readFileSync(join(this.top, file)), file));
    this.texts.set(file, text);
    return text;
  }
}

function documentsOf(text: string, { file, line, offset }: Omit<Spot, 'value'>): Spot[] {
  const documents = orElse([], () => readGoYaml(text, file, { keysMayRepeat: true }));
  return documents.map((one) => ({ file, offset, value: one.value, line: offset === null ? line : offset + one.line }));
}

/** The finding stands without a better line, so a file that is gone or broken is no error here. */
function orElse<Value>(fallback: Value, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) return fallback;
    throw error;
  }
}
