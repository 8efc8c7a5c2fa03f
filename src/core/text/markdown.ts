import { code } from './phrases';

/** Outside text in Markdown: code spans stay code, and nothing else is markup. */
export function markdownText(text: string): string {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, i) => (i % 2 ? code(part) : part.replace(/[!-/:-@[-`{-~]/g, '\\$&').replaceAll('\n', '  \n')))
    .join('');
}
