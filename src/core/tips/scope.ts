// Advice that holds only on some platforms, or for some agents.
import { asObject } from '../text/json';
import { listOf } from '../text/phrases';
import type { Tip } from './tip';

/** For each value, how prose, an agent's own name and Node's `process.platform` spell it. */
export const SPELLINGS = {
  platforms: {
    linux: /\b(?:linux|ubuntu|debian|wsl)\b/i,
    macos: /\b(?:mac ?os|os ?x|mac|darwin)\b/i,
    windows: /\b(?:Windows|^windows$|[wW]in32|[pP]ower[sS]hell)\b/,
  },
  agents: {
    'claude-code': /\bclaude(?:[ -]code)?\b(?!\.md)/i,
    codex: /\bcodex\b/i,
    copilot: /\bcopilot\b|^the editor's chat$|^visual studio code/i,
    cursor: /\bCursor\b|^cursor(?:$|-)/,
    gemini: /\bgemini(?: cli)?\b(?!\.md)/i,
  },
};

export type Axis = keyof typeof SPELLINGS;
export const AXES = Object.keys(SPELLINGS) as Axis[];

/** An axis that is left out limits nothing. */
export interface Scope extends Partial<Record<Axis, string[]>> {
  /** A merge worked it out, and the next one works it out again. */
  inferred?: true;
}

export function namedIn(axis: Axis, texts: string[]): string[] {
  return Object.entries(SPELLINGS[axis]).flatMap(([name, spelling]) =>
    texts.some((text) => spelling.test(text)) ? name : [],
  );
}

export function scopeOf(tip: Partial<Tip>): Scope | undefined {
  if (!('scope' in tip)) return undefined;
  const written = asObject(tip.scope);
  const scope: Scope = {};
  for (const axis of AXES) {
    const values = [written[axis]].flat().filter((value) => typeof value === 'string');
    const names = values.map((value) => namedIn(axis, [value.toLowerCase()])[0] ?? value);
    // Exceptions can leave a general rule nowhere to apply.
    if (names.length || (written.inferred === true && Array.isArray(written[axis])))
      scope[axis] = [...new Set(names)].sort();
  }
  return Object.keys(scope).length ? { ...scope, ...(written.inferred === true && { inferred: true }) } : undefined;
}

/** Where it is not known which agent will read a tip, only the platform counts. */
export function inScope(tip: Tip, platform: string, agent?: string): boolean {
  const scope = scopeOf(tip);
  const fits = (axis: Axis, given: string): boolean =>
    scope?.[axis]?.some((name) => name === given || namedIn(axis, [given]).includes(name)) ?? true;
  return fits('platforms', platform) && (!agent || fits('agents', agent));
}

/** "linux or macos, with codex". Empty for a tip that holds everywhere. */
export function describeScope(tip: Tip): string {
  const scope = scopeOf(tip);
  if (!scope) return '';
  return AXES.flatMap((axis) => (scope[axis] ? listOf(scope[axis], 'or') || `no ${axis}` : [])).join(', with ');
}
