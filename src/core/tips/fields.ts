// From the values in a tip file, as people and the original CLI write them, to a Tip.
import { hashOf } from '../text/hash';
import { asObject, asObjects, isObject, type JsonObject } from '../text/json';
import { listOf, printable } from '../text/phrases';
import {
  adviceOf,
  PRIORITIES,
  STATUSES,
  TIP_VERSION,
  type Effectiveness,
  type Evidence,
  type Match,
  type Tip,
} from './tip';

/** A field that makes its tip unusable. */
export class FieldError extends Error {
  constructor(
    readonly path: string[],
    message: string,
  ) {
    super(`"${path.join('.')}" ${message}`);
  }
}

export const FIELDS = new Set(
  `id category priority domain content purpose trigger steps negative_example source tags created updated effectiveness
  status held_because superseded_by retired_because standing guard subtask match fingerprint evidence version _filePath`.split(
    /\s+/,
  ),
);

export const INNER_FIELDS = {
  source: new Set(['trajectory_id', 'outcome', 'description']),
  effectiveness: new Set(['applied_count', 'success_count', 'irrelevant_count', 'last_applied']),
  match: new Set('tool program subcommand flags args paths folder multiline unquoted error'.split(' ')),
};

/** Throws a FieldError. Faults that leave the tip usable go to `warn`. Unknown fields are kept. */
export function tipFromFields(fields: JsonObject, warn: (fault: FieldError) => void): Tip {
  if (Number(fields.version ?? TIP_VERSION) > TIP_VERSION) {
    throw new FieldError(['version'], `is ${String(fields.version)}, from a newer Trajectory Tips; update to read it`);
  }
  const text = (name: string): string | undefined => textOf(fields[name], [name]) || undefined;
  const required = (name: string): string => {
    const value = text(name);
    if (!value) throw new FieldError([name], 'is missing');
    return value;
  };
  const id = required('id');
  const priority = text('priority')?.toLowerCase();
  if (priority && !PRIORITIES.some((known) => known === priority)) warn(notOneOf('priority', PRIORITIES, priority));
  const written = text('status')?.toLowerCase() ?? 'active';
  const status = STATUSES.find((known) => known === written);
  if (!status) throw notOneOf('status', STATUSES, written);
  for (const name of ['match', 'effectiveness'] as const) {
    if (fields[name] && !isObject(fields[name]))
      warn(new FieldError([name], `must have fields below it, such as "${[...INNER_FIELDS[name]][1]}"`));
  }
  const source = isObject(fields.source) ? fields.source : { description: fields.source };
  const sourceText = (name: string): string => textOf(source[name], ['source', name]);
  return {
    id,
    ...adviceOf({
      category: text('category')?.toLowerCase(),
      priority,
      domain: text('domain'),
      content: required('content'),
      purpose: text('purpose'),
      trigger: text('trigger'),
      steps: listFrom(fields.steps, ['steps']),
      negative_example: text('negative_example'),
      tags: listFrom(typeof fields.tags === 'string' ? fields.tags.split(',') : fields.tags, ['tags']),
      match: matchFrom(fields.match),
      subtask: text('subtask'),
    }),
    source: {
      ...source,
      trajectory_id: sourceText('trajectory_id') || 'unknown-trajectory',
      outcome: sourceText('outcome') || 'unknown',
      description: sourceText('description'),
    },
    created: dateFrom(fields.created, ['created'], warn),
    updated: dateFrom(fields.updated, ['updated'], warn),
    effectiveness: effectivenessFrom(asObject(fields.effectiveness), warn),
    status,
    held_because: text('held_because'),
    superseded_by: text('superseded_by'),
    ...(text('retired_because') && { retired_because: text('retired_because') }),
    ...(/^(?:true|yes|on)$/i.test(text('guard') ?? '') && { guard: true }),
    fingerprint: text('fingerprint') ?? hashOf('id', id),
    evidence: asObjects(fields.evidence).map(evidenceFrom),
    ...Object.fromEntries(Object.entries(fields).filter(([name]) => !FIELDS.has(name))),
  };
}

function notOneOf(name: string, allowed: readonly string[], found: string): FieldError {
  return new FieldError([name], `must be ${listOf(allowed, 'or')}; found "${found}"`);
}

function textOf(value: unknown, path: string[]): string {
  if (value === null || value === undefined) return '';
  if (Array.isArray(value)) return listFrom(value, path).join('; ');
  if (typeof value === 'string') return printable(value).trim();
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  // An unquoted `Run: npm test` is a mapping to YAML, and a sentence to whoever typed it.
  const pairs = Object.entries(asObject(value));
  const [key, rest] = pairs[0] ?? [];
  if (pairs.length !== 1 || isObject(rest)) throw new FieldError(path, 'must be text; put it in quotes');
  return `${printable(key ?? '')}: ${textOf(rest, path)}`.trim();
}

function listFrom(value: unknown, path: string[]): string[] {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.map((item) => textOf(item, path)).filter(Boolean);
}

function dateFrom(value: unknown, path: string[], warn: (fault: FieldError) => void): string | undefined {
  const typed = textOf(value, path);
  if (!typed) return undefined;
  const text = typed.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3').replace(/(?<=\d)(?:st|nd|rd|th)\b/, '');
  const zoned = /^\d{4}-\d\d-\d\d$|(?:Z|UTC|GMT|:\d\d(?:\.\d+)? ?[+-]\d\d(?::?\d\d)?)$/.test(text);
  const time = Date.parse(zoned ? text : `${text.replace(/(?<=\d)T(?=\d)/, ' ')} UTC`);
  if (namesOneDay(text) && !Number.isNaN(time)) return new Date(time).toISOString();
  warn(new FieldError(path, `must be a date with the year first, such as 2027-01-31; found "${typed}"`));
  return undefined;
}

const MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

/** `Date.parse` guesses at 01/02/2026, passes over words that it doesn't know, and takes 30 February for 2 March. */
function namesOneDay(text: string): boolean {
  if (!/^\d{4}\b/.test(text) && !(MONTH.test(text) && /\b\d{4}\b/.test(text))) return false;
  const date = text.replace(/[T ]\d\d?:\d\d.*?(?= \d{4}$|$)/, '');
  const day = /\b(?:29|30|31)\b/.exec(date)?.[0];
  return !day || new Date(`${date} UTC`).getUTCDate() === Number(day);
}

function effectivenessFrom(fields: JsonObject, warn: (fault: FieldError) => void): Effectiveness {
  const whole = (name: string): number => {
    const text = textOf(fields[name], ['effectiveness', name]);
    if (!/^\d{0,15}$/.test(text))
      throw new FieldError(['effectiveness', name], `must be a whole number; found "${text}"`);
    return Number(text);
  };
  return {
    applied_count: Math.max(whole('applied_count'), whole('success_count') + whole('irrelevant_count')),
    success_count: whole('success_count'),
    ...(whole('irrelevant_count') ? { irrelevant_count: whole('irrelevant_count') } : {}),
    last_applied: dateFrom(fields.last_applied, ['effectiveness', 'last_applied'], warn) ?? null,
  };
}

function matchFrom(value: unknown): Match | undefined {
  if (!isObject(value)) return undefined;
  const match: Match = {};
  for (const name of ['tool', 'program', 'subcommand', 'folder', 'error'] as const) {
    if (value[name]) match[name] = textOf(value[name], ['match', name]);
  }
  for (const name of ['flags', 'args', 'paths'] as const) {
    if (value[name]) match[name] = listFrom(value[name], ['match', name]);
  }
  for (const name of ['multiline', 'unquoted'] as const) if (value[name] === true) match[name] = true;
  return match;
}

function evidenceFrom(fields: JsonObject): Evidence {
  const text = (name: string): string => textOf(fields[name], ['evidence']);
  return {
    id: text('id') || hashOf(text('session'), text('step'), text('excerpt')),
    session: text('session'),
    ...(text('agent') && { agent: text('agent') }),
    step: Number(text('step')) || 0,
    date: text('date'),
    excerpt: text('excerpt'),
  };
}
