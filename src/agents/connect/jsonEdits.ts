// Adds to and takes from JSON with comments, such that taking out what was added gives back the same bytes.
// jsonc-parser's own edits reformat the lines nearby, and drop a comment that stands next to what they remove.
import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { Problem } from '../../core/text/problem';

/** Throws a Problem that names the line. A byte order mark reads as a space. */
export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const words = printParseErrorCode(error.error)
      .replace(/\B(?=[A-Z])/g, ' ')
      .toLowerCase();
    throw new Problem(`line ${text.slice(0, error.offset).split('\n').length} is not valid JSON (${words})`);
  }
  if (tree?.type !== 'object') throw new Problem('it does not hold a JSON object');
  return tree;
}

const endOf = ({ offset, length }: Node): number => offset + length;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';

/** Where the comma after a member is, if there is one. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Adds a last item to an array, or, with a key, a last property to an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const member = `\n${key ? `${JSON.stringify(key)}: ` : ''}${JSON.stringify(value, null, step)}`;
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  const trails = last && commaAfter(text, last) !== undefined;
  const head = last && !trails ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}` : text.slice(0, at);
  const closing = !last && at === close ? newline + outer : '';
  return head + member.replaceAll('\n', newline + outer + step) + (trails ? ',' : '') + closing + text.slice(at);
}

/** Takes out an item, or the property that a value belongs to. */
export function remove(text: string, node: Node): string {
  const member = node.parent?.type === 'property' ? node.parent : node;
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const [head, tail] = [text.slice(0, member.offset).trimEnd(), text.slice(endOf(member))];
  if (comma !== undefined && comma < member.offset)
    return head.slice(0, comma) + head.slice(comma + 1) + afterComment(head, tail);
  const rest = comma === undefined ? tail : text.slice(endOf(member), comma) + text.slice(comma + 1);
  const emptied = head.length === container.offset + 1 && /^\s*[\]}]/.test(rest);
  return head + (emptied ? rest.trimStart() : afterComment(head, rest));
}

/** What follows must not end up on the line of a `//` comment. */
function afterComment(head: string, tail: string): string {
  return /\/\/[^\n"]*$/.test(head.slice(head.lastIndexOf('\n') + 1)) && !/^\s*\n/.test(tail) ? `\n${tail}` : tail;
}
