// Secrets that can be recognised by the text around them, without knowing their values.
import { HIDDEN } from '../../model/runtime/facts.js';

export { HIDDEN };

/**
 * As in Go's net/url, the credentials end at the last `@`, so a user name may be an e-mail address. The first branch
 * is for a password with an unescaped `/`, which is no valid URL but is quoted in the error that says so.
 */
const USER_INFO = /(?<=:\/\/)(?:[^\s/:"[]+:(?!\d*[/?#])[^\s/"@]*\/[^\s"@]{0,300}|[^\s/"]+)(?=@)/g;
const QUERY_CREDENTIAL =
  /(?<=[?&;][\w.-]{0,30}(?:token|password|secret|signature|credential|key|sig|pwd)=)[^\s&;"'\\]+/gi;

/** The webhook of a chat service has its token in the path. A run of twelve letters and digits tells it from a name. */
const PATH_CREDENTIAL =
  /(:\/\/(?:hooks\.slack\.com\/\w+\/|api\.telegram\.org\/bot|[^\s"']{1,200}?\/(?:hooks?|webhooks?|webhookb2)\/(?=[\w@/-]{0,200}?(?=[a-z]{0,11}\d)[a-z\d]{12})))([\w@:%/-]{16,})/gi;

/** Replaces the user, the password and the tokens of each URL in a text. */
export function mapUrlCredentials(text: string, replace: (credential: string, isUser: boolean) => string): string {
  if (!text.includes('://')) return text;
  const userInfo = (written: string, at: number): string => {
    const isLogin = !written.includes(':') && (written === 'git' || text.endsWith('ssh://', at));
    if (isLogin) return written;
    return written.replace(/[^:/]+/g, (part, from) => replace(part, from === 0 && written.includes(':')));
  };
  return text
    .replace(USER_INFO, userInfo)
    .replace(QUERY_CREDENTIAL, (token) => replace(token, false))
    .replace(PATH_CREDENTIAL, (_, address: string, token: string) => address + replace(token, false));
}

/** The text with no user or password in its URLs. */
export function withoutUserInfo(text: string): string {
  return mapUrlCredentials(text, () => HIDDEN).replace(/(?<=:\/\/)(?:\(hidden\)|[:/])+@/g, '');
}

const FIELD = String.raw`\b(?:data|stringData|values|substitute|env|literals)\\*"?: ?`;
const GO_TYPE = String.raw`(?:map\[[\w {}]+\]|\[\])(?:\[\])?(?:interface \{\}|[\w.]+)`;
/** Go prints `data:map[a:b]` with %v, and `"data":map[string]interface {}{"a":"b"}` with %#v. */
const GO_FIELD = new RegExp(String.raw`${FIELD}(?:${GO_TYPE}\{|map\[(?![\w {}]+\][\w.]+\(nil)|\[(?=map\[))`, 'gi');
const JSON_FIELD = new RegExp(String.raw`${FIELD}(?:\{|\[\{)(?=\\*")`, 'gi');
/** What follows the bracket that ends a field. A bracket inside a password is followed by something else. */
const AFTER_FIELD = /\s+\w+:|, ?\\*"?\w|[\]}]|\\*["']|\s*$/my;
const LONGEST_WRAPPED_FIELD = 2000;

/** Where the field that opens before `from` closes. One that was cut off runs to the end of its line. */
function endOfField(text: string, from: number): number {
  const lineEnd = (text.indexOf('\n', from) + 1 || text.length + 1) - 1;
  const limit = Math.min(text.length, Math.max(lineEnd, from + LONGEST_WRAPPED_FIELD));
  for (let at = from, depth = 1; at < limit; at++) {
    if ('[{'.includes(text.charAt(at))) depth++;
    else if (']}'.includes(text.charAt(at)) && --depth <= 0) {
      AFTER_FIELD.lastIndex = at + 1;
      if (AFTER_FIELD.test(text)) return at;
    }
  }
  return lineEnd;
}

/** Keeps the line breaks, because evidence is quoted by line number. */
function hideFields(text: string, opening: RegExp): string {
  let [hidden, done] = ['', 0];
  for (const { 0: start, index } of text.matchAll(opening)) {
    if (index < done) continue;
    const from = index + start.length;
    const end = endOfField(text, from);
    hidden += text.slice(done, from) + HIDDEN + (text.slice(from, end).match(/\n */g)?.join('.') ?? '');
    done = end;
  }
  return hidden + text.slice(done);
}

/** Hides the secret fields of objects that a Go program printed. */
export function hideGoFields(text: string): string {
  return hideFields(text, GO_FIELD);
}

/** The pieces of their input that kustomize, go-yaml and the API server's JSON decoder quote. */
const EXCERPTS = [
  /(?<=\[patch: \\*").*?(?="\](?:[\s:"]|$)|$)/gm,
  /(?<=cannot unmarshal !!\w+ `)[^`]*/g,
  // A password that starts with * and has no quotes is taken for an alias.
  /(?<=unknown anchor ')[^']*/g,
  /(?<=literal sources? )[^\n]*?(?=, expected key=value|$)/gm,
  /(?<=\.\.\.\|).*?(?=\|\.\.\.|$)/gm,
];

/** Hides all that can be told to be a secret from the message alone. */
export function hideInMessage(message: string): string {
  return hideQuotedObjects(mapUrlCredentials(message, () => HIDDEN));
}

/** Hides the secret fields of the objects that a message quotes. */
export function hideQuotedObjects(message: string): string {
  const text = hideGoFields(message);
  const isConfigMap = text.includes('ConfigMap') && !/Secret|values/.test(text);
  return EXCERPTS.reduce(
    (rest, excerpt) => rest.replace(excerpt, HIDDEN),
    isConfigMap ? text : hideFields(text, JSON_FIELD),
  );
}
