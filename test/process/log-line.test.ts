import { expect, it } from 'vitest';
import { readable } from '../../src/process/log-line.js';

it.each([
  [
    '{"level":"error","ts":1.5,"msg":"failed","name":"a","error":"no","stacktrace":"main.go"}',
    'failed: no {"name":"a"}',
  ],
  ['{"level":"info","message":"started"}', 'started'],
  ['{"count":1}', '{"count":1}'],
  ['{cut short', '{cut short'],
])('shows %s', (line, shown) => {
  expect(readable(line)).toBe(shown);
});
