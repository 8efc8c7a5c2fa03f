// Pre-flight: which of the steps that are about to be taken hit a tip. Nothing is run.
import { moveOf, type Move, type Planned } from '../../foresight/move';
import { stepsOf } from '../../foresight/plan';
import { riskMeter } from '../../foresight/risk';
import { fires } from '../../foresight/triggers';
import { rank } from '../../recall/rank';
import { asString, isObject, parseJson, type JsonObject } from '../../text/json';
import { withinProject } from '../../text/paths';
import { oneLine } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { redact } from '../../text/redact';
import { inScope } from '../../tips/scope';
import type { Tip } from '../../tips/tip';
import { actionOf } from '../../transcripts/content';
import { loadCatalog, type Listed } from '../store/catalog';
import { deliverable } from '../delivery/compile';
import { outdatedCheck } from '../store/outdated';
import type { Project } from '../project';
import { real } from '../repository';
import { knowledgeOf } from './knowledge';

export interface CheckedStep {
  line: number;
  step: string;
  /** The chance that it is a mistake. 0 for a sentence. */
  risk: number;
  /** Tips that say that it will fail. */
  warnings: Tip[];
  /** Tips on the same command or subject, which the past does not show to apply every time. */
  related: Tip[];
}

export const MAX_CHECKED_BYTES = 16 * 1024 * 1024;
/** Each sentence is a search of the whole store. */
const MAX_SENTENCES = 300;
const RELATED = 2;

/** `text` is a command, a script, a plan in prose, or JSON lines of planned calls. */
export async function check(project: Project, text: string): Promise<CheckedStep[]> {
  if (text.length > MAX_CHECKED_BYTES) throw new Problem(`There is over ${MAX_CHECKED_BYTES / 2 ** 20} MB to check.`);
  const [now, lost] = [new Date(), outdatedCheck(project)];
  const tips = deliverable((await loadCatalog(project)).tips, now);
  const { triggers, record } = knowledgeOf(project, tips);
  const byFingerprint = new Map(tips.map((listed) => [listed.summary.fingerprint, listed]));
  const current = (found: Listed | undefined): Tip[] =>
    found && !lost(found.summary.cites) && inScope(found.tip, project.machine.platform) ? [found.tip] : [];
  const riskOf = riskMeter(record);
  const judge = (move: Move): Pick<CheckedStep, 'risk' | 'warnings' | 'related'> => {
    const hits = triggers
      .filter(([, { match }]) => fires(match, move))
      .flatMap(([fingerprint, vetted]) => current(byFingerprint.get(fingerprint)).map((tip) => ({ tip, vetted })));
    // The rule of succession, for a call that has only ever failed.
    const sure = hits.map(({ vetted }) => (vetted.warns ? (vetted.failed + 1) / (vetted.failed + 2) : 0));
    const which = (warns: boolean): Tip[] => hits.filter(({ vetted }) => vetted.warns === warns).map(({ tip }) => tip);
    return { risk: Math.max(riskOf(move), ...sure), warnings: which(true), related: which(false).slice(0, RELATED) };
  };

  const { top } = project.checkout;
  const body = text.replace(/^\ufeff/, '');
  const programs = new Set(triggers.flatMap(([, { match }]) => match.program ?? []));
  const steps = /^\s*\{\s*"/.test(body) ? callsIn(body, top) : stepsOf(body, programs, real(project.folder), top);
  if (steps.filter(({ move }) => !move).length > MAX_SENTENCES)
    throw new Problem(`The plan has over ${MAX_SENTENCES} sentences. Check it a part at a time.`);
  const reported = new Set<Tip>();
  return steps.map(({ line, text: step, move }) => {
    const about = (): Tip[] =>
      rank({ task: step }, tips, now)
        .slice(0, RELATED)
        .flatMap(({ found }) => current(found));
    const verdict = move ? judge(move) : { risk: 0, warnings: [], related: about() };
    const related = verdict.related.filter((tip) => !reported.has(tip));
    for (const tip of [...verdict.warnings, ...related]) reported.add(tip);
    return { ...verdict, related, line, step: oneLine(redact(step.slice(0, 2000)), 200) };
  });
}

/** The calls may be of a session elsewhere. Its first folder is then taken for the top of the project. */
function callsIn(text: string, top: string): { line: number; text: string; move: Move }[] {
  let root: string | undefined;
  return text.split('\n').flatMap((json, i) => {
    if (!json.trim()) return [];
    const call = parseJson(json);
    if (!isObject(call) || (typeof call.command !== 'string' && typeof call.tool !== 'string'))
      throw new Problem(`Line ${i + 1} must be a JSON object with a "command", or a "tool" and its "input".`);
    const planned = plannedFrom(call);
    root ??= planned.cwd && withinProject(planned.cwd, top) === undefined ? planned.cwd : top;
    return { line: i + 1, text: planned.command ?? planned.tool, move: moveOf(planned, root) };
  });
}

function plannedFrom({ tool, cwd, command, input }: JsonObject): Planned {
  const fields = Object.entries(isObject(input) ? input : {}).filter(
    (field): field is [string, string] => typeof field[1] === 'string',
  );
  const named = Object.fromEntries(fields);
  const action = actionOf(asString(tool), input);
  const shell = typeof command === 'string' ? command : action === 'shell' ? (named.command ?? named.cmd) : undefined;
  const base = { tool: asString(tool) || 'Bash', cwd: asString(cwd) || undefined };
  return shell === undefined ? { ...base, action, input: named } : { ...base, action: 'shell', command: shell };
}

/** For a person or an agent to read. Empty where nothing is hit. */
export function describeHits(steps: CheckedStep[]): string[] {
  const describe =
    (label: string) =>
    ({ id, content, steps: [fix] }: Tip): string =>
      `  ${label}: ${oneLine([content, fix].filter(Boolean).join(' '))} (${id})`;
  return steps
    .filter(({ warnings, related }) => warnings.length + related.length)
    .flatMap(({ line, step, warnings, related }) => [
      `Line ${line}: ${step}`,
      ...warnings.map(describe('Warning')),
      ...related.map(describe('May apply')),
    ]);
}
