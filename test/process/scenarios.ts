import { defineProcess, type Scenario, type Step } from 'stuckcheck';

export const OPERATOR = 'test/process/operator.mjs';

export const configMap = (name: string, text: string, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, labels },
  data: { text },
});

export const write = (text: string): Step => ({ apply: [configMap('a', text, { source: 'yes' })] });

export const copyIs = (equals: string) => ({ object: 'ConfigMap/a-copy', field: '.data.text', equals });

export const operator = (habits: string, env = {}, name = 'copier') =>
  defineProcess({ name, command: [process.execPath, OPERATOR, ...habits.split(' ')], env });

export const withHabits = (habits: string, more: Partial<Scenario> = {}): Scenario => ({
  controllers: [operator(habits, { PORT: '$(PORT)' })],
  quiet: '250ms',
  timeline: [write('one')],
  ...more,
});
