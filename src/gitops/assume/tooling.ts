import type { Tree } from '../read/tree.js';

const INSTALLER = /(^|\/)helmfile[^/]*(\/|$)|\.tf$/;
const SCRIPT = /\.(sh|just)$|(^|\/)(Makefile|\.?justfile|Taskfile[^/]*)$/i;
const CREATION = /\bcreate +(namespace|ns|configmap|cm) +([\w.-]+)/g;

/** What a repository's own tools do to a cluster before Flux runs. */
export class Tooling {
  /** The text of helmfiles, and of Terraform that talks to Kubernetes. */
  readonly installers: string;
  readonly #words: ReadonlySet<string>;
  readonly #created: ReadonlySet<string>;

  constructor(tree: Tree) {
    const read = (pattern: RegExp): { path: string; text: string }[] =>
      [...tree.files]
        .filter(([path]) => pattern.test(path))
        .map(([path, file]) => ({ path, text: file.read().toString() }));
    const installers = read(INSTALLER).filter(
      ({ path, text }) => !path.endsWith('.tf') || /"(helm|kubernetes|kubectl)_/.test(text),
    );
    this.installers = installers.map(({ text }) => text).join('\n');
    this.#words = new Set(this.installers.split(/[^\w.-]+/));
    const creations = read(SCRIPT).flatMap(({ text }) => [...text.matchAll(CREATION)]);
    this.#created = new Set(
      creations.map(([, kind, name]) => `${kind?.startsWith('n') ? 'Namespace' : 'ConfigMap'}/${name}`),
    );
  }

  mayCreate(kind: string, name: string): boolean {
    return this.#created.has(`${kind}/${name}`) || this.#words.has(name);
  }
}
