// npm run bench [-- PART...]
import { benchWrites } from './api-server.js';
import { benchDiagnose } from './diagnose.js';
import { benchRepositories } from './gitops.js';
import { benchProcesses } from './processes.js';
import { benchAcceptance, benchFuzz, benchOwnController, benchScale, benchTimeline } from './scenarios.js';
import { againstSpin } from './spin.js';
import { benchWorkloads } from './workloads.js';

const PARTS = new Map<string, () => void | Promise<void>>([
  ['workloads', benchWorkloads],
  ['spin', againstSpin],
  ['acceptance', benchAcceptance],
  ['controller', benchOwnController],
  ['scale', benchScale],
  ['timeline', benchTimeline],
  ['fuzz', benchFuzz],
  ['api-server', benchWrites],
  ['processes', benchProcesses],
  ['diagnose', benchDiagnose],
  ['gitops', benchRepositories],
]);

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !PARTS.has(name));
if (unknown) {
  console.error(`there is no benchmark named ${unknown}. They are: ${[...PARTS.keys()].join(', ')}`);
  process.exit(2);
}
for (const [name, part] of PARTS) if (asked.length === 0 || asked.includes(name)) await part();
