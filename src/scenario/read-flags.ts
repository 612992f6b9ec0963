import { parseSelector } from '../../model/kubernetes/selectors.js';
import type { Field } from './field.js';

const DURATION_FLAGS = ['min-retry-delay', 'max-retry-delay', 'requeue-dependency'];

/** A controller's arguments. A value that would keep the real one from starting is a mistake. */
export function readFlags(field: Field): string[] {
  const args = field.list();
  return args.map((argument, position) => {
    const [, name = '', joined] = /^--([\w-]+)(?:=(.*))?$/s.exec(argument.text()) ?? [];
    const value = joined ?? args[position + 1]?.text() ?? '';
    if (DURATION_FLAGS.includes(name)) argument.duration(value);
    if (name.endsWith('-label-selector') && !isSelector(value)) argument.fail(`"${value}" is not a label selector`);
    return argument.text();
  });
}

function isSelector(text: string): boolean {
  try {
    parseSelector(text);
    return true;
  } catch {
    return false;
  }
}
