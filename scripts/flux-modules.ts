import { existsSync, readdirSync } from 'node:fs';
import type { BehaviourTable } from '../model/flux/common/process-settings.js';

const FLUX = new URL('../model/flux/', import.meta.url);

/** The module of that name in each folder of model/flux that has one, by folder. */
export async function fluxModules<Module>(name: string): Promise<Map<string, Module>> {
  const folders = readdirSync(FLUX).filter((folder) => existsSync(new URL(`${folder}/${name}.ts`, FLUX)));
  const load = async (folder: string) => [folder, await import(`../model/flux/${folder}/${name}.ts`)] as const;
  return new Map(await Promise.all(folders.sort().map(load)));
}

export const behaviourModules = () => fluxModules<{ BEHAVIOURS: BehaviourTable }>('behaviours');
