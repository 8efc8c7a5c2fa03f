// What a hook does with an event: when it waits, when it asks for background work, and when it delivers.
import type { AgentEvent, Answer } from './agentEvent';
import { isUnderway, requestChore, SCAN, type Chore } from './chores';
import type { Site } from './connections';
import { Courier } from './courier';
import { LiveSession } from './liveSession';
import { isFresh, withPlaybook, type Parts } from './playbook';
import { record, recordingPath } from './recording';

/** The longest that an agent is kept waiting for tips that are still being learnt or read. */
const PATIENCE_MS = 1500;
/** In a store of more tips, to look at every file would take most of a prompt's time. Those that go out are looked at. */
const STAMPED_AT_PROMPT = 2000;

export async function respond(site: Site, event: AgentEvent, start: (chore: Chore) => void): Promise<Answer> {
  const { kind, session, transcript, blind, compactionMark } = event;
  const deadline = Date.now() + PATIENCE_MS;
  const live = new LiveSession(site.state, session, event.subagent);
  const ask = (chore: Chore, items?: string[]): void => void (requestChore(site.state, chore, items) && start(chore));
  const finish = async (chore: Chore): Promise<void> => {
    while (Date.now() < deadline && isUnderway(site.state, chore)) await new Promise((wake) => setTimeout(wake, 10));
  };
  const head = (): Parts['head'] | undefined => withPlaybook(site, (playbook) => playbook.part('head'));
  const learns = (): boolean => head()?.learns ?? true;

  if (kind === 'compaction' || (compactionMark && transcript && live.newBytes(transcript).includes(compactionMark)))
    live.claim({ event: 'compaction', emptied: true });
  if (kind === 'compaction' || kind === 'stop' || kind === 'end') {
    const own = blind ? recordingPath(site.state, session) : transcript;
    if (learns()) ask('learn', [own ?? SCAN, ...(kind === 'end' ? [SCAN] : [])]);
    return {};
  }
  if ('step' in event && kind !== 'call' && blind && learns()) {
    const { agent, step } = event;
    record(site.state, { hookSession: session, agent, root: site.checkout.top, time: new Date().toISOString(), step });
  }

  const opens = event.kind === 'start' && !event.emptied && !event.subagent;
  if (opens) await finish('learn');
  const routine = event.kind === 'result' && event.step.outcome.kind !== 'failed';
  const refresh = async (): Promise<void> => {
    ask('refresh');
    if (!routine) await finish('refresh');
  };
  const thorough = kind === 'start' || (kind === 'prompt' && (head()?.tips ?? 0) <= STAMPED_AT_PROMPT);
  if (!isFresh(site, thorough ? 'full' : 'quick')) await refresh();
  const courier = new Courier(
    site,
    event,
    live,
    kind === 'prompt' ? (await import('./chooseForTask')).forTask : undefined,
  );
  withPlaybook(site, (playbook) => courier.deliver(playbook));
  if (courier.metEditedTip) {
    await refresh();
    withPlaybook(site, (playbook) => courier.deliver(playbook));
  }
  if (opens && learns()) ask('learn', [SCAN]);
  return courier.answer;
}
