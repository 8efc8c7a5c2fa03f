// Gives one event its tips: chooses them, claims them for this context, and writes that in the ledger.
import { statSync } from 'node:fs';
import { recordDelivery } from '../../evidence/deliveries';
import { moveOf, namesOf, type Move } from '../../foresight/move';
import { stampOf } from '../../system/files';
import { checksumOf } from '../../text/checksum';
import { describeCall } from '../../transcripts/session';
import { inScope } from '../../tips/scope';
import { outdatedCheck } from '../outdated';
import type { AgentEvent, Answer } from './agentEvent';
import { briefing, forError, forPath, type Offer, type Situation } from './choose';
import type { Site } from './connections';
import type { LiveSession } from './liveSession';
import type { Card, Playbook } from './playbook';

const LOGGED_CALLS = 10;

export class Courier {
  readonly answer: Answer = {};
  /** A tip was passed over, because its file has changed since the playbook was made. */
  metEditedTip = false;
  /** The same for two hooks that one event fires. */
  private readonly name: string;
  private readonly move?: Move;

  constructor(
    private readonly site: Site,
    private readonly event: AgentEvent,
    private readonly live: LiveSession,
    private readonly forTask?: (situation: Situation, task: string) => Offer | undefined,
  ) {
    const about = event.kind === 'prompt' ? event.step.text : 'step' in event ? describeCall(event.step) : '';
    this.name = `${event.kind} ${checksumOf(about)}`;
    if (event.kind === 'start' && event.emptied) live.claim({ event: 'compaction', emptied: true });
    if (event.kind !== 'result') return;
    this.move = moveOf(event.step, site.checkout.top);
    live.note({ event: this.name, names: namesOf(this.move) });
  }

  deliver(playbook: Playbook): void {
    const { event, move } = this;
    const lost = outdatedCheck(this.site);
    const isCurrent = ({ tip, path, stamp, cites }: Card): boolean => {
      const edited = stampOf(path) !== stamp;
      this.metEditedTip ||= edited;
      return !edited && !lost(cites) && inScope(tip, process.platform, event.agent);
    };
    const { owedBriefing, ...standing } = this.live.standing();
    const situation: Situation = { ...standing, playbook, isCurrent, now: new Date() };

    if (event.kind === 'result' && move) {
      const failed = event.step.outcome.kind === 'failed';
      this.give(
        situation,
        (failed ? forError(situation, move, event.step.output) : undefined) ?? forPath(situation, move),
      );
    }
    // A session that is resumed still has its briefing.
    if (owedBriefing || (event.kind === 'start' && !situation.given.size))
      this.give(situation, briefing(situation), true);
    if (event.kind === 'prompt') this.give(situation, this.forTask?.(situation, event.step.text));
  }

  private give({ given, now }: Situation, offer: Offer | undefined, briefs?: true): void {
    if (!offer && !briefs) return;
    const tips = offer?.entries.map(({ tip: { id, fingerprint } }) => ({ id, fingerprint })) ?? [];
    const gives = tips.map(({ fingerprint }) => fingerprint);
    const claim = { event: briefs ? 'briefing' : this.name, briefs, gives, tokens: offer?.tokens };
    if (!this.live.claim(claim) || !offer) return;
    for (const fingerprint of gives) given.add(fingerprint);
    this.answer.context = [this.answer.context, offer.text].filter(Boolean).join('\n');
    const { agent, session, subagent, transcript: path } = this.event;
    recordDelivery(this.site.state, {
      at: now.toISOString(),
      agent,
      session: subagent ? `${session}/${subagent}` : session,
      occasion: offer.occasion,
      tips,
      tokens: offer.tokens,
      recent: this.live
        .recent()
        .slice(-LOGGED_CALLS)
        .map(({ names }) => names.join(', ')),
      transcript: path ? { path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 } : undefined,
    });
  }
}
