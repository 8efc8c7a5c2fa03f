import { loadCatalog, type Catalog, type FileFault, type Listed } from '../core/project/store/catalog';
import { NO_MODELS, openModels, type Models } from '../core/project/models/models';
import { openProject, type Project } from '../core/project/project';
import type { Filter } from '../core/project/recall/recall';
import { listOf } from '../core/text/phrases';
import { Problem } from '../core/text/problem';
import { confidenceOf } from '../core/tips/confidence';
import { badgeOf, describeBadge, describeEffectiveness } from '../core/tips/effectiveness';
import { describeScope } from '../core/tips/scope';
import type { Tip } from '../core/tips/tip';
import { shortPath, warn } from './output';

export const here = (): Project => openProject(process.cwd());

/** With `--no-model`, none. */
export function modelsFor(project: Project, { model }: { model?: boolean } = {}): Models {
  return model === false ? NO_MODELS : openModels(project);
}

export function warnOfFaults({ faults }: { faults: FileFault[] }): void {
  const lineOf = ({ path, line, message }: FileFault): string =>
    `Warning: ${message.endsWith('skipped.') ? 'Skipping ' : ''}${shortPath(path)}:${line}: ${message}`;
  warn(...faults.map(lineOf));
}

/** Broken files are named, and the rest still work. */
export async function loadTips(project = here()): Promise<Catalog> {
  const catalog = await loadCatalog(project);
  warnOfFaults(catalog);
  return catalog;
}

export interface FilterOptions {
  domain?: string;
  category?: string;
  priority?: string;
}

export function filterFrom({ domain, category, priority }: FilterOptions): Filter {
  return { domain, category, priority: priority?.split(',').map((level) => level.trim()) };
}

/** As in the original CLI, 0 and anything that is not a number stand for the default. */
export function positive(text: string): number | undefined {
  const value = Number.parseInt(text, 10);
  return value > 0 ? value : undefined;
}

export function wholeNumber(name: string, text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new Problem(`${name} must be a whole number; found "${text}".`);
  return Number(text);
}

export function tipText(tip: Tip, score?: number, why?: string): string {
  const fields = {
    score: score?.toFixed(3),
    why,
    content: tip.content,
    trigger: tip.trigger,
    steps: tip.steps.join('; '),
    avoid: tip.negative_example,
    tags: tip.tags.join(', '),
    only: describeScope(tip),
    status: tip.status === 'active' ? '' : `${tip.status}${tip.held_because ? `, because ${tip.held_because}` : ''}`,
    feedback: tip.standing
      ? `${badgeOf(tip, new Date())}\n${describeBadge(tip).join('\n')}`
      : tip.effectiveness.applied_count
        ? `${badgeOf(tip, new Date())}, ${describeEffectiveness(tip.effectiveness)}`
        : '',
    guard: tip.guard ? 'a call that fits it is refused once' : '',
  };
  let text = `${tip.id || '(not saved)'} [${tip.priority}] (${tip.category}/${tip.domain})\n`;
  for (const name in fields) {
    const value = fields[name as keyof typeof fields];
    if (value) text += `  ${name}: ${value.replaceAll('\n', '\n    ')}\n`;
  }
  return text;
}

export function tipJson({ tip, path, shared }: Listed): object {
  return {
    ...tip,
    badge: badgeOf(tip, new Date()),
    confidence: confidenceOf(tip, new Date()).score,
    shared,
    _filePath: path,
  };
}

export function oneOf<T extends string>(name: string, allowed: readonly T[], given: string): T {
  const found = allowed.find((word) => word === given.toLowerCase());
  if (!found) throw new Problem(`${name} must be ${listOf(allowed, 'or')}; found "${given}".`);
  return found;
}
