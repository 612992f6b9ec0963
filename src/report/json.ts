import type { Report } from './report.js';

// JSON escapes the ASCII controls itself. These too can steer a terminal or reorder the text on it.
const UNSAFE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export function renderJson(report: Report): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(report, null, 2).replace(UNSAFE, escaped)}\n`;
}
