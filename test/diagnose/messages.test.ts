import { expect, it } from 'vitest';
import { likeness } from '../../src/diagnose/read/messages.js';

const CLONE = "failed to checkout and determine revision: unable to clone 'https://git.example.com/a'";

it.each([
  [
    'another namespace',
    `failed to get secret 'a/b': secrets "b" not found`,
    `failed to get secret 'c/b': secrets "b" not found`,
  ],
  [
    'redactions',
    `failed to checkout and determine revision: unable to clone <my repo>: authentication required`,
    `${CLONE}: authentication required`,
  ],
  ["a host's own words", `${CLONE}: dial tcp 10.0.0.1:443: i/o timeout`, `${CLONE}: dial tcp: connection refused`],
])('matches despite %s', (_, observed, simulated) => {
  expect(likeness(observed, simulated)).toBeGreaterThan(0);
});

it.each([
  [
    'another cause after the same start',
    `${CLONE}: x509: certificate signed by unknown authority`,
    `${CLONE}: authentication required`,
  ],
  ['another object', 'secrets "a" not found', 'secrets "b" not found'],
])('tells apart %s', (_, observed, simulated) => {
  expect(likeness(observed, simulated)).toBe(0);
});

it("prefers the server's wording to the cache's when the evidence has the server's", () => {
  const observed = `failed to get secret 'a/b': secrets "b" not found`;
  expect(likeness(observed, `failed to get secret 'a/b': Secret "b" not found`)).toBeLessThan(1);
});
