// What the schema of tip files says about a place in one. A file that is being typed is seldom valid YAML, so the
// place is found by indentation.

export interface Schema {
  description?: string;
  type?: string | string[];
  enum?: (string | null)[];
  properties?: Record<string, Schema>;
  items?: Schema;
}

export interface Hint {
  kind: 'field' | 'value';
  label: string;
  text: string;
  description?: string;
}

const KEY = /^(\s*(?:- +)?)(\w+):/;

const fieldsOf = (schema?: Schema): Record<string, Schema> => (schema?.items ?? schema)?.properties ?? {};

/** The schema of what holds a key or an item at this column, and the line on which it opens. */
function holderOf(root: Schema, lines: string[], line: number, column: number): { schema?: Schema; start: number } {
  if (!column) return { schema: root, start: -1 };
  const start = lines.slice(0, line).findLastIndex((text) => (KEY.exec(text)?.[1]?.length ?? Infinity) < column);
  const [, indent = '', key = ''] = KEY.exec(lines[start] ?? '') ?? [];
  return { schema: fieldsOf(holderOf(root, lines, start, indent.length).schema)[key], start };
}

/** The field that this line names. */
export function fieldAt(root: Schema, lines: string[], line: number): Schema | undefined {
  const [, indent = '', key = ''] = KEY.exec(lines[line] ?? '') ?? [];
  return fieldsOf(holderOf(root, lines, line, indent.length).schema)[key];
}

function valuesOf(schema?: Schema): Hint[] {
  const { enum: values, type } = schema?.items ?? schema ?? {};
  return (values ?? ([type].flat().includes('boolean') ? ['true', 'false'] : []))
    .filter((value) => value !== null)
    .map((value) => ({ kind: 'value', label: value, text: value }));
}

function opening({ items, properties }: Schema): string {
  return items ? ':\n  - ' : properties ? ':\n  ' : ': ';
}

/** What may be typed at this place. */
export function hintsAt(root: Schema, lines: string[], line: number, character: number): Hint[] {
  const before = (lines[line] ?? '').slice(0, character);
  if (/^\s*(?:- +)?\w+: /.test(before)) return valuesOf(fieldAt(root, lines, line));
  const indent = /^(\s*(?:- +)?)[\w-]*$/.exec(before)?.[1];
  if (indent === undefined) return [];
  const { schema, start } = holderOf(root, lines, line, indent.length);
  if (schema?.items && !schema.items.properties) return valuesOf(schema);
  const end = lines.findIndex((text, i) => i > line && (KEY.exec(text)?.[1]?.length ?? Infinity) < indent.length);
  // Each item of a list has the same fields again.
  const siblings = schema?.items ? [] : lines.slice(start + 1, end < 0 ? undefined : end);
  return Object.entries(fieldsOf(schema))
    .filter(([name]) => !siblings.some((text) => text.startsWith(`${indent}${name}:`)))
    .map(([label, field]) => ({ kind: 'field', label, text: label + opening(field), description: field.description }));
}
