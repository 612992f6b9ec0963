/** From the bottom up. A folder imports only from those before it. */
const LAYERS = [
  'src/engine',
  'model',
  'properties',
  'src/secrets',
  'src/scenario',
  'src/gitops',
  'src/report',
  'src/analysis',
  'src/custom',
  'src/diagnose',
  'src/serve',
  'src/process',
  'src/runner',
  'src/api',
  'src/cli',
];

module.exports = {
  forbidden: [
    ...LAYERS.map((layer, index) => ({
      name: `${layer} imports only from lower layers`,
      severity: 'error',
      from: { path: `^${layer}/` },
      to: { path: `^(${[...LAYERS.slice(index + 1), 'test', 'bench', 'scripts', 'examples'].join('|')})/` },
    })),
    { name: 'no import circles, even of types', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
