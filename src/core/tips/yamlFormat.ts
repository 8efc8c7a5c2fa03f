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
  visit,
  YAMLParseError,
  type Node,
} from 'yaml';
import { asObject, isObject } from '../text/json';
import { causeOf } from '../text/problem';
import { FieldError, FIELDS, INNER_FIELDS, tipFromFields } from './fields';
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

const TEXT_FIELDS = [...FIELDS].filter((name) => !['effectiveness', 'version', 'evidence'].includes(name));

function documentOf(text: string, lineCounter?: LineCounter): Document {
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  respell(document, document.contents, FIELDS);
  for (const [name, inner] of Object.entries(INNER_FIELDS)) respell(document, document.get(name), inner);
  for (const name of TEXT_FIELDS) {
    const node = document.get(name, true);
    // To YAML, `007` is 7 and `3.10` is 3.1.
    visit(isNode(node) ? node : null, {
      Scalar(_, scalar) {
        if (typeof scalar.value === 'number' && String(scalar.value) !== scalar.source)
          Object.assign(scalar, { value: scalar.source, format: undefined });
      },
    });
  }
  return document;
}

/** `Negative example`, `negative-example` and `negativeExample` all name one field. */
function respell(document: Document, map: unknown, names: Set<string>): void {
  const seen = new Set<string>();
  for (const { key } of isMap(map) ? map.items : []) {
    if (!isScalar(key)) continue;
    const typed = String(key.value);
    const name = names.has(typed) ? typed : typed.replace(/[ -]|(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
    if (!names.has(name)) continue;
    const [start = 0, end = 0] = key.range ?? [];
    if (seen.has(name))
      document.errors.push(new YAMLParseError([start, end], 'DUPLICATE_KEY', 'Map keys must be unique'));
    seen.add(name);
    key.value = name;
  }
}

const ONE_TIP = 'each tip needs a file of its own';
const IN_QUOTES = 'if it is text, put the text in quotes';

/** The parser speaks to programmers. These are the slips of someone who is writing a sentence. */
function explain({ code, message }: YAMLParseError): string {
  if (code === 'MULTIPLE_DOCS') return ONE_TIP;
  const quotable = ['BLOCK_AS_IMPLICIT_KEY', 'BAD_SCALAR_START', 'UNEXPECTED_TOKEN'].includes(code);
  return `not valid YAML: ${message}${quotable ? `; ${IN_QUOTES}` : ''}`;
}

export function parseTip(text: string): Parsed {
  const skipped = (line: number, cause: string): Parsed => ({
    faults: [{ line, message: `${cause}. This tip is skipped.` }],
  });
  const marker = text.search(/^(?:<{7}|>{7}) /m);
  if (marker >= 0) return skipped(text.slice(0, marker).split('\n').length, 'there is an unresolved git conflict');
  const lines = new LineCounter();
  const faults: Fault[] = [];
  let lineOf: (path: string[]) => number = () => 1;
  try {
    const document = documentOf(text, lines);
    const [error] = document.errors;
    if (error) return skipped(lines.linePos(error.pos[0]).line, explain(error));
    lineOf = (path) => {
      const node = document.getIn(path, true);
      return isNode(node) && node.range ? lines.linePos(node.range[0]).line : 1;
    };
    const fields: unknown = document.toJS();
    if (Array.isArray(fields)) return skipped(1, `this is a list, and ${ONE_TIP}`);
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

function fieldsOf({ evidence, ...rest }: Tip): object {
  return { ...rest, version: TIP_VERSION, evidence: evidence.length ? evidence : undefined };
}

export function formatTip(tip: Tip): string {
  return finish(new Document(fieldsOf(tip), NO_ALIASES));
}

/** What `parseTip` would make of this tip's text. Undefined if it would find a fault, which needs a line. */
export function asParsed(tip: Tip): Parsed | undefined {
  const refuse = (fault: FieldError): never => {
    throw fault;
  };
  try {
    return { tip: tipFromFields(asObject(JSON.parse(JSON.stringify(fieldsOf(tip)))), refuse), faults: [] };
  } catch {
    return undefined;
  }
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
