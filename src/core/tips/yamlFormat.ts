import {
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  type Node,
} from 'yaml';
import { asObject, isObject } from '../text/json';
import { causeOf } from '../text/problem';
import { FieldError, FIELDS, tipFromFields } from './fields';
import { TIP_VERSION, type Tip } from './tip';

/** Something wrong in a tip file. */
export interface Fault {
  line: number;
  message: string;
}

export interface Parsed {
  /** Absent when a fault makes the file unusable. */
  tip?: Tip;
  faults: Fault[];
}

/** Long lines are left whole, so that a command can be copied from the file and a diff stays small. */
const STYLE = { lineWidth: 0 };

/** A value that occurs twice is written twice, so that editing one leaves the other. */
const NO_ALIASES = { aliasDuplicateObjects: false };

function documentOf(text: string, lineCounter?: LineCounter): Document {
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  for (const { key } of isMap(document.contents) ? document.contents.items : []) {
    if (isScalar(key) && FIELDS.has(String(key.value).toLowerCase())) key.value = String(key.value).toLowerCase();
  }
  return document;
}

export function parseTip(text: string): Parsed {
  const skipped = (line: number, cause: string): Parsed => ({
    faults: [{ line, message: `${cause}. This tip is skipped.` }],
  });
  const marker = text.search(/^<{7} /m);
  if (marker >= 0) return skipped(text.slice(0, marker).split('\n').length, 'there is an unresolved git conflict');
  const lines = new LineCounter();
  const faults: Fault[] = [];
  let lineOf: (path: string[]) => number = () => 1;
  try {
    const document = documentOf(text, lines);
    const [error] = document.errors;
    if (error) return skipped(lines.linePos(error.pos[0]).line, `not valid YAML: ${error.message}`);
    lineOf = (path) => {
      const node = document.getIn(path, true);
      return isNode(node) && node.range ? lines.linePos(node.range[0]).line : 1;
    };
    const fields: unknown = document.toJS();
    if (!isObject(fields)) return skipped(1, 'a tip needs at least the fields "id" and "content"');
    // An alias can point at its own parent, and such a value can't be cached or printed.
    JSON.stringify(fields);
    const tip = tipFromFields(fields, ({ path, message }) =>
      faults.push({ line: lineOf(path), message: `${message}.` }),
    );
    return { tip, faults };
  } catch (error) {
    return skipped(error instanceof FieldError ? lineOf(error.path) : 1, causeOf(error).split('\n', 1)[0] ?? '');
  }
}

export function formatTip(tip: Tip): string {
  const { evidence, ...rest } = tip;
  const document = new Document(
    { ...rest, version: TIP_VERSION, evidence: evidence.length ? evidence : undefined },
    NO_ALIASES,
  );
  return finish(document);
}

/** Sets the given fields and leaves all else, comments included. A field set to undefined is removed. */
export function editTip(text: string, changes: Partial<Tip>): string {
  const document = documentOf(text);
  document.delete('_filePath');
  for (const [name, value] of Object.entries(changes)) set(document, [name], value);
  const edited = finish(document);
  return text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

function set(document: Document, path: string[], value: unknown): void {
  const node = document.getIn(path, true);
  if (value === undefined) return void document.deleteIn(path);
  if (isNode(node) && JSON.stringify(node.toJS(document)) === JSON.stringify(value)) return;
  if (isMap(node) && path[0] === 'effectiveness') {
    for (const [name, inner] of Object.entries({ irrelevant_count: undefined, ...asObject(value) }))
      set(document, [...path, name], inner);
  } else if (isSeq(node) && Array.isArray(value) && path[0] !== 'other_wordings') {
    // An item that stays keeps its node, and with it its comments and any keys of the user's own.
    const identity = (item: unknown): unknown => (isObject(item) ? item.id : item);
    const kept = new Map(node.items.filter(isNode).map((item) => [identity(item.toJS(document)), item]));
    const isCurrent = (old: Node | undefined, item: unknown): boolean =>
      Object.entries(asObject(item)).every(
        ([name, inner]) => isMap(old) && String(old.get(name) ?? inner) === String(inner),
      );
    node.items = value.map((item) => {
      const old = kept.get(identity(item));
      return old && isCurrent(old, item) ? old : document.createNode(item);
    });
    node.flow &&= !value.length;
  } else {
    document.setIn(path, typeof value === 'object' && value ? document.createNode(value, NO_ALIASES) : value);
  }
}

export function commentsIn(text: string): string[] {
  return [...new Lexer().lex(text)].filter((token) => token.startsWith('#')).map((comment) => comment.trimEnd());
}

/** Each piece of evidence takes one line, and so does each tally. */
function finish(document: Document): string {
  const evidence = document.get('evidence');
  for (const item of isSeq(evidence) ? evidence.items : []) if (isMap(item) && !item.range) item.flow = true;
  const tallies = document.get('tallies');
  for (const { value } of isMap(tallies) ? tallies.items : []) if (isCollection(value)) value.flow = true;
  return document.toString(STYLE);
}
