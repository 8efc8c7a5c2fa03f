import { unescape } from 'node:querystring';

/** The path in a `file:` URI, whichever system wrote it. Any other text is given back as it is. */
export function pathOfUri(uri: string): string {
  if (!uri.startsWith('file://')) return uri;
  const path = unescape(uri.slice('file://'.length));
  // A host name before the path is a network share.
  return path.startsWith('/') ? path.replace(/^\/(?=[A-Za-z]:)/, '') : `//${path}`;
}
