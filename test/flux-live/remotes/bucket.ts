import { sha256 } from './archives.js';
import type { Contents } from './contents.js';
import type { Reply, Request } from './port.js';

const MODIFIED = new Date(0);
const etag = (text: string): string => `"${sha256(text).slice(0, 32)}"`;
const xml = (status: number, body: string): Reply => ({ status, headers: { 'content-type': 'application/xml' }, body });

export const bucketError = (status: number, code: string, message: string): Reply =>
  xml(status, `<Error><Code>${code}</Code><Message>${message}</Message></Error>`);

/** The part of S3 that a Bucket reads, with the bucket's name in the path. */
export function answerBucket({ head }: Contents, { url }: Request): Reply {
  const tree = head?.tree ?? {};
  const key = decodeURIComponent(url.pathname).split('/').slice(2).join('/');
  if (url.searchParams.has('location')) return xml(200, '<LocationConstraint>us-east-1</LocationConstraint>');
  if (key === '') {
    const listed = Object.entries(tree)
      .filter(([path]) => path.startsWith(url.searchParams.get('prefix') ?? ''))
      .map(([path, text]) => `<Contents><Key>${path}</Key><ETag>${etag(text)}</ETag></Contents>`);
    return xml(200, `<ListBucketResult><IsTruncated>false</IsTruncated>${listed.join('')}</ListBucketResult>`);
  }
  const body = tree[key];
  if (body === undefined) return bucketError(404, 'NoSuchKey', 'The specified key does not exist.');
  return { headers: { etag: etag(body), 'last-modified': MODIFIED.toUTCString() }, body };
}
