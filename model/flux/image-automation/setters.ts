// What the Setters strategy writes. Source: image-automation-controller v1.2.1 internal/update/setters.go.
// Assumption: the model's files have no comments, so a field counts as marked if it names the policy's image.
import { isJsonObject, type Json, jsonEqual } from '../../../src/engine/json.js';
import type { Content, Files } from '../../remotes/content.js';
import { isPrebuiltPath } from '../../remotes/prebuilt.js';
import type { Manifests } from '../../world/action.js';
import { type PolicySpec, selectTag } from '../image/select-tag.js';
import { cleanPath, isUnder } from '../source/tree.js';
import { markersFile, markersIn } from './markers.js';

/** What a policy has chosen. `tag` is absent if the scenario does not describe the registry. */
export type Choice = {
  readonly policy: string;
  readonly spec: PolicySpec;
  readonly image: string;
  readonly tag?: string;
};

export type SetterResult = {
  /** The files that change. */
  readonly files: Files;
  /** The marked policies whose tags are unknown. Each is taken to choose a new one some day. */
  readonly unseen: readonly string[];
};

/** The fields that hold an image's name and its tag apart: Helm values, and `images` in a kustomization.yaml. */
const PAIRS = [
  ['repository', 'tag'],
  ['newName', 'newTag'],
  ['name', 'newTag'],
] as const;

/** Of several policies for one image, a field belongs to the one that could have chosen its present tag. */
function choiceFor(choices: readonly Choice[], image: Json | undefined, tag: string): Choice | undefined {
  const named = choices.filter((choice) => choice.image === image);
  return named.length === 1 ? named[0] : named.find(({ spec }) => 'tag' in selectTag(spec, [tag]));
}

function withTags(
  value: Json | undefined,
  tagFor: (image: Json | undefined, tag: string) => string | undefined,
): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => withTags(item, tagFor) as Json);
  if (typeof value === 'string') {
    const [, image, tag] = /^(\S+):([\w.-]+)$/.exec(value) ?? [];
    return tag ? `${image}:${tagFor(image, tag) ?? tag}` : value;
  }
  if (!isJsonObject(value)) return value;
  const fields = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withTags(item, tagFor)]));
  const pair = PAIRS.find(([name, tag]) => value[name] !== undefined && value[tag] !== undefined);
  const tag = pair && tagFor(value[pair[0]], String(value[pair[1]]));
  return pair && tag ? { ...fields, [pair[1]]: tag } : fields;
}

export function applyPolicies(
  { files = {}, assumed }: Content,
  path: string | undefined,
  all: readonly Choice[],
): SetterResult {
  const isInPath = (file: string): boolean => isUnder(cleanPath(file), cleanPath(path));
  const markers = markersIn(files);
  const isMarked = ({ policy }: Choice): boolean =>
    markers.some((marker) => marker.policy === policy && isInPath(marker.file));
  const isBuilt = Object.keys(files).some(isPrebuiltPath);
  const choices = isBuilt ? all.filter(isMarked) : all;
  const used = new Set(assumed || isBuilt ? choices : []);
  const tagFor = (image: Json | undefined, tag: string): string | undefined => {
    const choice = choiceFor(choices, image, tag);
    if (choice) used.add(choice);
    return choice?.tag;
  };
  const rewritten = Object.entries(files).flatMap(([file, manifests]) =>
    isBuilt || isInPath(file) ? [[file, withTags(manifests, tagFor) as Manifests] as const] : [],
  );
  const moved = markers.map((marker) => {
    const choice = isInPath(marker.file) ? choices.find(({ policy }) => policy === marker.policy) : undefined;
    return { ...marker, tag: choice?.tag ?? marker.tag };
  });
  const after = Object.entries({ ...Object.fromEntries(rewritten), ...markersFile(moved) });
  return {
    files: Object.fromEntries(after.filter(([file, manifests]) => !jsonEqual(files[file], manifests))),
    unseen: [...used].filter(({ tag }) => assumed || tag === undefined).map(({ policy }) => policy),
  };
}
