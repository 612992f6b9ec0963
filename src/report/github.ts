import type { Finding, Report, Result } from './report.js';
import { neutralise } from './terminal.js';

// Source: actions/toolkit, packages/core/src/command.ts.
const data = (text: string): string => neutralise(text).replaceAll('%', '%25');
const property = (text: string): string => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function annotation(level: string, title: string, message: string, location?: Finding['location']): string {
  const place = location ? `file=${property(location.file)},line=${location.line},` : '';
  return `::${level} ${place}title=${property(title)}::${data(message)}\n`;
}

function annotationsOf({ name, verdict, notes, findings, expectations }: Result): string[] {
  return [
    ...findings
      .filter(({ known }) => !known)
      .map((one) => annotation('error', `${one.object} violates ${one.property}`, one.explanation, one.location)),
    ...expectations.failed.map((one) => annotation('error', `expect at ${one.time}`, one.message, one.location)),
    ...(verdict === 'inconclusive' ? [annotation('warning', `${name} is inconclusive`, notes.join('; '))] : []),
  ];
}

/** Workflow commands, from which GitHub Actions marks the lines of a pull request. Clusters may share a finding. */
export function renderGithub({ results }: Report): string {
  return [...new Set(results.flatMap(annotationsOf))].join('');
}
