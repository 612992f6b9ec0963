import * as z from 'zod';
import { scenarioFile, settingsFile } from '../src/scenario/schema/document.js';

// Draft 7 is the one that every editor supports. Custom values carry their own JSON Schema, as metadata.
const forEditors = (schema: z.ZodType, title: string) =>
  z.toJSONSchema(schema.meta({ title }), { target: 'draft-7', io: 'input', unrepresentable: 'any' });

/** By the name of their file in the package's `dist`. */
export const JSON_SCHEMAS = {
  'scenario.schema.json': forEditors(scenarioFile.required({ apiVersion: true, kind: true }), 'A stuckcheck scenario'),
  'settings.schema.json': forEditors(settingsFile, 'stuckcheck.yaml'),
};
