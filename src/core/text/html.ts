import { randomBytes } from 'node:crypto';

/** Outside text, for an element or a quoted attribute. */
export const escapeHtml = (raw: string): string =>
  raw.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** The same, with its code spans shown as code. */
export const proseHtml = (raw: string): string => escapeHtml(raw).replace(/`([^`\n]+)`/g, '<code>$1</code>');

/** A whole page that can run no script and load nothing. */
export function inertPage(title: string, style: string, body: string): string {
  const nonce = randomBytes(16).toString('hex');
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title><style nonce="${nonce}">${style}</style></head><body>${body}</body></html>`;
}
