import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Download, FetchFailure, publicUrl, requireAddress, runOnline } from './download.js';
import { isFullVersion } from './git-download.js';

/** A chart in a Helm repository, or with no `name`, the one at a registry's URL. */
export interface RemoteChart {
  readonly url: string;
  readonly name?: string;
  /** A version or a range. */
  readonly version?: string | undefined;
  /** `:tag` or `@digest`. */
  readonly reference?: string | undefined;
  readonly isPlainHttp?: boolean;
}

export function chartDownload({
  url: written,
  name = '',
  version = '',
  reference = '',
  isPlainHttp,
}: RemoteChart): Download {
  const url = publicUrl(written).replace(/\/+$/, '');
  const whole = [url, name].filter(Boolean).join('/');
  const run: Download['run'] = async (folder, signal) => {
    requireAddress(url, ['https', 'http', 'oci']);
    const isPlain = /^(\w[\w./-]*)?$/.test(name) && /^([:@][\w.:+-]+)?$/.test(reference) && !/\p{C}/u.test(version);
    if (!isPlain) throw new FetchFailure('its name or version is not plain text');
    const where = url.startsWith('oci://')
      ? [...(isPlainHttp ? ['--plain-http'] : []), '--', whole + reference]
      : [`--repo=${url}`, '--', name];
    // An index can name any scheme, and a plugin would then be run for it.
    const env = { ...process.env, HELM_PLUGINS: join(folder, 'none'), HELM_CACHE_HOME: join(folder, 'cache') };
    await runOnline(['helm', 'pull', ...(version ? [`--version=${version}`] : []), ...where], {
      cwd: folder,
      env,
      signal,
    });
    const archive = readdirSync(folder, { withFileTypes: true }).find((entry) => entry.isFile());
    if (!archive) throw new FetchFailure('helm wrote no archive');
    return readFileSync(join(folder, archive.name));
  };
  return {
    name: `${whole}${reference}${version && `@${version}`}`,
    isPinned: reference.startsWith('@') || isFullVersion(reference.slice(1) || version),
    run,
  };
}
