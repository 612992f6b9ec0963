import { kindAskedFor, namespaceAskedFor } from './command.js';
import { kindNamed } from './kinds.js';
import { factAt, noteUnread, type Page } from './page.js';
import { readQuoted } from './quoted.js';
import { addRowObject } from './tables.js';

const NOT_FOUND = /^Error from server \(NotFound\): ([\w.]{1,200}) "([^"]{1,253})" not found/;

/** What kubectl says when there is nothing, and what `flux reconcile` says at its end. */
export function readReply(page: Page, at: number): number | undefined {
  const line = (page.lines[at] ?? '').trim();
  const missing = NOT_FOUND.exec(line);
  const kind = kindNamed(missing?.[1] ?? '');
  if (missing && kind) {
    const resource = page.command?.resources[0]?.typed ?? missing[1] ?? '';
    const namespace = namespaceAskedFor(page.command);
    page.facts.listings.push({ ...factAt(page, at), resource, kind, namespace, name: missing[2], empty: true });
    page.command = undefined;
  } else if (line.startsWith('No resources found')) addListings(page, true, /in (\S{1,63}) namespace/.exec(line)?.[1]);
  else if (!/^[►✔◎✗]/.test(line)) return undefined;
  else if (
    !addReconcileOutcome(page, at, line) &&
    /^✗ (?!no \w+ objects found|flux \S+ <)/.test(line) &&
    !readQuoted(page, at)
  )
    noteUnread(page, at, '✗');
  return at + 1;
}

/** Records that the current `kubectl get` showed all that there is of its kinds. */
export function addListings(page: Page, empty: boolean, shownNamespace?: string): void {
  const { command } = page;
  if (command?.program !== 'kubectl' || command.verb !== 'get' || command.filtered || !command.typed) return;
  const { name, namespace = shownNamespace } = command;
  for (const { typed: resource, kind } of command.resources) {
    if (kind)
      page.facts.listings.push({ ...factAt(page, command.at, command.text), resource, kind, namespace, name, empty });
  }
}

function addReconcileOutcome(page: Page, at: number, line: string): boolean {
  const { command } = page;
  const kind = kindAskedFor(command);
  if (command?.verb !== 'reconcile' || !kind || !command.name) return false;
  if (!page.lines[at - 1]?.includes(`waiting for ${kind} reconciliation`)) return false;
  const failure = /^✗ \w+ reconciliation failed: (.*)$/.exec(line)?.[1]?.replace(/^'(.*)'$/, '$1');
  if (failure === undefined && !line.startsWith('✔')) return false;
  const ready = { type: 'Ready', status: failure === undefined ? 'True' : 'False', message: failure ?? line.slice(2) };
  const ref = { kind, namespace: namespaceAskedFor(command), name: command.name };
  addRowObject(page, { ...ref, ...factAt(page, at) }, { status: { conditions: [ready] } });
  return true;
}
