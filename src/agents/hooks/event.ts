// From what an agent sends to an event in our own terms.
import type { AgentEvent, Happening } from '../../core/project/delivery/agentEvent';
import { asArray, asString, type JsonObject } from '../../core/text/json';
import { safeId } from '../../core/transcripts/sessionId';
import { SessionLog } from '../../core/transcripts/sessionLog';
import { CLIENTS } from '../clients';
import { claudeCode } from '../clients/claudeCode';
import type { Client, Moment } from '../clients/client';

/** A hook's command names the settings file that it is in, and two other agents read Claude Code's. */
export function callerOf(owner: Client, payload: JsonObject): Client {
  return (owner === claudeCode && CLIENTS.find((client) => client.isCaller?.(payload))) || owner;
}

/** Where the session may be at home, likeliest first: its shell can have left the project. */
export function foldersIn({ cwd, workspace_roots: roots }: JsonObject, env: NodeJS.ProcessEnv): string[] {
  return [cwd, ...asArray(roots), env.CLAUDE_PROJECT_DIR].map(asString).filter(Boolean);
}

/** Undefined for a payload that is of no use. */
export function eventFrom(caller: Client, moment: Moment, payload: JsonObject): AgentEvent | undefined {
  const text = (...names: string[]): string => names.map((name) => asString(payload[name])).find(Boolean) ?? '';
  const transcript = text('transcript_path', 'transcriptPath');
  const session = safeId(text('conversation_id', 'session_id', 'sessionId') || transcript);
  // An agent that has no such moment of its own has no reply for it either.
  const happening =
    session &&
    (moment !== 'call' || Object.values(caller.events).includes(moment)) &&
    happeningIn(caller, moment, payload);
  if (!happening) return undefined;
  return {
    ...happening,
    agent: caller.title,
    session,
    subagent: safeId(text('agent_id')) || undefined,
    transcript: transcript ? (caller.transcriptOf?.(payload) ?? transcript) : undefined,
    blind: caller.blind,
    compactionMark: caller.compactionMark,
  };
}

function happeningIn(caller: Client, kind: Moment, payload: JsonObject): Happening | undefined {
  if (kind === 'start') return { kind, emptied: payload.source === 'compact' || payload.source === 'clear' };
  if (kind !== 'prompt' && kind !== 'call' && kind !== 'result') return { kind };
  // The same door as a transcript's text, so it is clipped, redacted and judged in the same way.
  const header = { id: '', format: '', agent: '', tokens: { input: 0, output: 0 }, recordsResults: true };
  const log = new SessionLog({ header, steps: [], stepCount: 0, line: 0, memory: {} });
  if (kind !== 'prompt') {
    log.in(payload.cwd);
    const record = caller.callIn(payload);
    // With no id, the time tells a call that is made again from one that two hooks are told of.
    const step = log.call({ ...record, id: record.id || JSON.stringify(payload.timestamp) });
    if (kind === 'result') log.result(step, caller.resultIn(payload));
    return step.tool ? { kind, step } : undefined;
  }
  if (/^(?:user|sdk|)$/.test(asString(payload.source))) log.say('prompt', asString(payload.prompt));
  const [step] = log.state.steps;
  return step?.type === 'prompt' ? { kind, step } : undefined;
}
