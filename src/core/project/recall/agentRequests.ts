// What an agent can ask for itself, over MCP or as a tool of the editor.
import { recordDelivery } from '../../evidence/deliveries';
import { appendToLedger } from '../../evidence/ledger';
import { redacted } from '../../learning/distil';
import { tokenCounter } from '../../recall/tokens';
import { hashOf } from '../../text/hash';
import { Problem } from '../../text/problem';
import type { Verdict } from '../../tips/effectiveness';
import { contentKey, type Draft, type Tip } from '../../tips/tip';
import { OWN_HEADING } from '../../transcripts/content';
import { findTip, loadCatalog } from '../store/catalog';
import { check, describeHits } from '../foresight/check';
import type { Models } from '../models/models';
import { ledgerPath, type Project } from '../project';
import { composeBlock } from './recall';
import { saveLessons } from '../learning/saveLessons';

const AGENT_BUDGET = 800;

export async function findForAgent(
  project: Project,
  agent: string,
  task: string,
  models: Models,
  budget = AGENT_BUDGET,
): Promise<string> {
  const { text, entries, tokens } = await composeBlock(
    project,
    await loadCatalog(project),
    { task },
    { budget, models, agent, counted: true },
  );
  if (!text) return 'No tip applies.';
  logDelivery(
    project,
    agent,
    entries.map(({ tip }) => tip),
    tokens ?? 0,
  );
  return text;
}

/** It is laid out as a block, so that it is known again in the transcript and never learnt from. */
export async function checkForAgent(project: Project, agent: string, plan: string): Promise<string> {
  const steps = await check(project, plan);
  const tips = [...new Set(steps.flatMap(({ warnings, related }) => [...warnings, ...related]))];
  if (!tips.length) return 'No step hits a tip.';
  const text = [`## ${OWN_HEADING}`, '', ...describeHits(steps).map((line) => `- ${line.trim()}`)].join('\n');
  logDelivery(project, agent, tips, (await tokenCounter())(text));
  return text;
}

function logDelivery({ state }: Project, agent: string, given: Tip[], tokens: number): void {
  const tips = given.map(({ id, fingerprint }) => ({ id, fingerprint }));
  recordDelivery(state, {
    at: new Date().toISOString(),
    agent,
    session: '',
    occasion: 'mcp',
    tips,
    tokens,
    recent: [],
  });
}

/** It goes in the ledger, and never in the tip's file: an agent's run must not change what git tracks. */
export async function reportOutcome(project: Project, agent: string, id: string, verdict: Verdict): Promise<string> {
  const { tip } = findTip(await loadCatalog(project), id);
  appendToLedger(ledgerPath(project), [{ type: 'reported', fingerprint: tip.fingerprint, agent, verdict }], new Date());
  return `Recorded for ${tip.id}.`;
}

/** An agent in a loop could otherwise bury the tips that are worth a review. */
const MAX_PROPOSALS = 20;
const PROPOSED = 'an agent proposed it';

export async function proposeTip(project: Project, agent: string, draft: Draft, models: Models): Promise<string> {
  const advice = redacted({ ...draft, content: draft.content.trim() });
  if (!advice.content) throw new Problem('A tip needs some text.');
  const { tips } = await loadCatalog(project);
  if (
    tips.filter(({ summary, tip }) => summary.status === 'held' && tip.source.outcome === 'proposed').length >=
    MAX_PROPOSALS
  )
    throw new Problem(`${MAX_PROPOSALS} proposals are waiting for the user's review. No more are taken until then.`);
  const candidate = {
    fingerprint: hashOf('proposed', contentKey(advice.content)),
    advice,
    evidence: [],
    hold: PROPOSED,
    freelyWorded: true,
  };
  const source = { trajectory_id: 'unknown-trajectory', outcome: 'proposed', description: `Proposed by ${agent}` };
  const { created, known, skipped } = await saveLessons(project, [candidate], {
    asked: false,
    models,
    sourceOf: () => source,
  });
  if (created[0]) return `Saved as ${created[0].id}. It is held until the user has reviewed it.`;
  return known[0] ? `${known[0].id} already says that.` : `It was not saved: ${skipped[0]?.reason}.`;
}
