// Whether tips really reach each agent.
import { createReadStream, existsSync, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { readDeliveries, type Delivery } from '../core/evidence/deliveries';
import { callFile, choreFile } from '../core/project/delivery/chores';
import { hasGuards } from '../core/project/delivery/playbook';
import type { Project } from '../core/project/project';
import { readIfPresent } from '../core/system/files';
import { causeOf } from '../core/text/problem';
import { CLIENTS } from './clients';
import type { Client } from './clients/client';
import { entriesFor, guardedElsewhere, installationsOf } from './connect/connect';
import { hasEntries } from './connect/hookEntries';
import { launchedHook } from './connect/launcher';

export type Proof = 'seen' | 'missing' | 'pending' | 'unknown';

export interface AgentStatus {
  name: string;
  title: string;
  /** What the user must do in the agent before it calls. */
  approval: string;
  /** The settings files that hold its hooks. None for an agent that is not connected. */
  files: string[];
  lastCall?: { at: string; event: string };
  /** Newest first. `proof` is whether the text is in the agent's own transcript. */
  deliveries: (Delivery & { proof: Proof })[];
  /** The latest warnings that it is stuck. */
  notices: Delivery[];
  /** What keeps tips from reaching it. */
  problems: string[];
}

export interface Checkup {
  /** Those that are connected, or have called. */
  agents: AgentStatus[];
  /** Faults of the background work. */
  problems: string[];
}

const SHOWN_DELIVERIES = 5;
/** Some hundreds of deliveries. */
const LATEST_BYTES = 256 * 1024;
/** An agent writes the text down within a few lines of where its transcript then ended. */
const SEARCHED_BYTES = 4 * 1024 * 1024;
/** Until then, it may only not have been written yet. */
const SETTLE_MS = 60_000;

export async function checkUp(project: Project, now = new Date()): Promise<Checkup> {
  const delivered = readDeliveries(project.state, LATEST_BYTES).reverse();
  const agents = await Promise.all(CLIENTS.map((client) => statusOf(project, client, delivered, now)));
  const connected = agents.some(({ files }) => files.length);
  const fault = (chore: 'learn' | 'refresh', what: string): string[] =>
    [readIfPresent(choreFile(project.state, chore, 'fault')) ?? []].flat().map((cause) => `${what} failed: ${cause}`);
  return {
    agents: connected ? agents.filter(({ files, lastCall }) => files.length || lastCall) : [],
    problems: connected
      ? [
          ...(launchedHook(project)
            ? []
            : ['The hooks run an install of Trajectory Tips that is gone. Connect again.']),
          ...fault('refresh', 'Reading the tips'),
          ...fault('learn', 'Learning in the background'),
        ]
      : [],
  };
}

async function statusOf(project: Project, client: Client, delivered: Delivery[], now: Date): Promise<AgentStatus> {
  const { name, title, approval } = client;
  const files = installationsOf(project)
    .filter(({ agent, top }) => agent === name && (!top || existsSync(top)))
    .map(({ file }) => file);
  const noted = (kind: 'called' | 'fault'): { at: string; text: string } | undefined => {
    const path = callFile(project.state, name, kind);
    const text = readIfPresent(path);
    return text === undefined ? undefined : { at: statSync(path).mtime.toISOString(), text };
  };
  const [call, fault] = [noted('called'), noted('fault')];
  const latestOf = (notice: boolean): Delivery[] =>
    delivered
      .filter(({ agent, occasion }) => agent === title && (occasion === 'notice') === notice)
      .slice(0, SHOWN_DELIVERIES);
  const deliveries = await Promise.all(
    latestOf(false).map(async (each) => ({ ...each, proof: await proofOf(each, client, now) })),
  );
  const settled = deliveries.filter(({ proof }) => proof === 'seen' || proof === 'missing');
  const problems = [
    ...files.flatMap((file) => faultIn(project, client, file) ?? []),
    ...(fault && fault.at >= (call?.at ?? '') ? [`Its last hook failed: ${fault.text}`] : []),
    ...(settled.length && settled.every(({ proof }) => proof === 'missing')
      ? ['Tips were sent, but its transcripts do not show them.']
      : []),
  ];
  return {
    name,
    title,
    approval,
    files,
    lastCall: call && { at: call.at, event: call.text.trim() },
    deliveries,
    notices: latestOf(true),
    problems,
  };
}

function faultIn(project: Project, client: Client, file: string): string | undefined {
  try {
    const text = readIfPresent(file) ?? '{}';
    if (/"disableAllHooks"\s*:\s*true/.test(text)) return `${file} turns all hooks off.`;
    const guarded = hasGuards(project) || guardedElsewhere(project, file);
    return hasEntries(text, entriesFor(project, client, guarded))
      ? undefined
      : `The hooks in ${file} are missing or changed. Connect again.`;
  } catch (error) {
    return `${file} can't be read: ${causeOf(error)}.`;
  }
}

async function proofOf(
  { transcript, tips, at, occasion }: Delivery,
  { injectionMark }: Client,
  now: Date,
): Promise<Proof> {
  if (!transcript || !injectionMark) return 'unknown';
  const young = now.getTime() - Date.parse(at) < SETTLE_MS;
  if (!existsSync(transcript.path)) return young ? 'pending' : 'unknown';
  const input = createReadStream(transcript.path, { start: transcript.size, end: transcript.size + SEARCHED_BYTES });
  try {
    for await (const line of createInterface({ input }))
      // A refusal takes the place of the call's result.
      if ((occasion === 'guard' || line.includes(injectionMark)) && tips.every(({ id }) => line.includes(id)))
        return 'seen';
  } finally {
    input.destroy();
  }
  return young ? 'pending' : 'missing';
}
