// Gives one event its tips: chooses them, claims them for this context, and writes that in the ledger.
import { statSync } from 'node:fs';
import { armFor, recordAssignments } from '../../evidence/assignments';
import { recordDelivery, type Delivery, type Occasion } from '../../evidence/deliveries';
import { failureKey, noticeFor } from '../../foresight/fingerprints';
import { foresee } from '../../foresight/forecast';
import { moveOf, namesOf, type Move } from '../../foresight/move';
import { MEMORY } from '../../foresight/predictors/predictor';
import { stampOf } from '../../system/files';
import { checksumOf } from '../../text/checksum';
import { errorLine } from '../../text/errors';
import { inScope } from '../../tips/scope';
import { OWN_HEADING, RETRY_PASSES } from '../../transcripts/content';
import { describeCall, type Call } from '../../transcripts/session';
import { outdatedCheck } from '../store/outdated';
import type { AgentEvent, Answer } from './agentEvent';
import { briefing, forError, forForeseen, forGuard, forPath, type Offer, type Situation } from './choose';
import type { Site } from './connections';
import type { LiveCall, LiveSession } from './liveSession';
import type { Card, Playbook } from './playbook';

const LOGGED_CALLS = 10;

export class Courier {
  readonly answer: Answer = {};
  /** A tip was passed over, because its file has changed since the playbook was made. */
  metEditedTip = false;
  /** The same for two hooks that one event fires. */
  private readonly name: string;
  private readonly move?: Move;
  private readonly error?: string;
  private recent?: LiveCall[];

  constructor(
    private readonly site: Site,
    private readonly event: AgentEvent,
    private readonly live: LiveSession,
    private readonly forTask?: (situation: Situation, task: string) => Offer | undefined,
  ) {
    const about = event.kind === 'prompt' ? event.step.text : 'step' in event ? describeCall(event.step) : '';
    this.name = `${event.kind} ${checksumOf(about)}`;
    if (event.kind === 'start' && event.emptied) live.claim({ event: 'compaction', emptied: true });
    if (event.kind !== 'call' && event.kind !== 'result') return;
    this.move = moveOf(event.step, site.checkout.top);
    if (event.kind === 'call') return;
    const { id, outcome, output } = event.step;
    const names = namesOf(this.move);
    this.error = outcome.kind === 'failed' ? errorLine(output) : undefined;
    const failure = this.error === undefined ? undefined : failureKey(names, this.error);
    this.recent = live.note({ event: id ? checksumOf(id) : this.name, names, failure });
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
    const situation: Situation = {
      ...standing,
      playbook,
      isCurrent,
      admit: (cards, occasion) => this.admit(cards, occasion),
      now: new Date(),
    };

    if (event.kind === 'call' && move) return this.guard(situation, move);
    if (event.kind === 'result' && move) this.follow(situation, move, event.step);
    // A session that is resumed still has its briefing.
    if (owedBriefing || (event.kind === 'start' && !situation.given.size))
      this.give(situation, briefing(situation, playbook.part('forecast')), true);
    if (event.kind === 'prompt') this.give(situation, this.forTask?.(situation, event.step.text));
  }

  /** A tip joins the experiment when it is first due, before anything can have depended on its arm. */
  private admit(cards: Card[], occasion: Occasion): Card[] {
    const enrolled = cards.flatMap(({ tip, chances }) =>
      chances ? { tip: tip.fingerprint, chances, arm: armFor(chances, Math.random()) } : [],
    );
    if (!enrolled.length) return cards;
    const { arms, fresh } = this.live.assign(enrolled.map(({ tip, arm }) => [tip, arm]));
    const [at, { session }] = [new Date().toISOString(), this.event];
    recordAssignments(
      this.site.state,
      enrolled.filter(({ tip }) => fresh.includes(tip)).map((each) => ({ at, session, ...each })),
    );
    const admitted = occasion === 'error' ? ['early', 'reactive'] : ['early'];
    return cards.filter(({ tip, chances }) => !chances || admitted.includes(arms.get(tip.fingerprint) ?? ''));
  }

  private guard(situation: Situation, move: Move): void {
    const offer = forGuard(situation, move);
    const fresh = offer?.entries
      .map(({ tip }) => tip.fingerprint)
      .filter((fingerprint) => !situation.given.has(fingerprint));
    // The claim is on this very call, so that its retry finds it taken.
    if (!offer || !this.live.claim({ event: this.name, gives: [this.name, ...(fresh ?? [])] })) return;
    this.answer.refusal = `${RETRY_PASSES}\n\n${offer.text}`;
    this.log(situation, offer);
  }

  private follow(situation: Situation, move: Move, { outcome, output }: Call): void {
    const { playbook, given } = situation;
    const recent = this.recent ?? [];
    const failed = outcome.kind === 'failed';
    const onError = failed ? forError(situation, move, output, this.error) : undefined;
    const names = recent.slice(-MEMORY).map((call) => call.names);
    this.give(
      situation,
      onError ?? forPath(situation, move) ?? forForeseen(situation, foresee(playbook.part('forecast'), names)),
    );

    const notice = failed && noticeFor(recent, playbook.part('badPaths'));
    if (!notice || given.has(notice.name) || !this.live.claim({ event: notice.name, gives: [notice.name] })) return;
    this.tell(`## ${OWN_HEADING}\n\n- ${notice.text}\n`);
    this.answer.message = `Trajectory Tips: ${notice.text}`;
    this.log(situation, { occasion: 'notice', entries: [], tokens: 0 }, notice.text);
  }

  private give(situation: Situation, offer: Offer | undefined, briefs?: true): void {
    if (!offer && !briefs) return;
    const gives = offer?.entries.map(({ tip }) => tip.fingerprint) ?? [];
    if (!this.live.claim({ event: briefs ? 'briefing' : this.name, briefs, gives, tokens: offer?.tokens }) || !offer)
      return;
    for (const fingerprint of gives) situation.given.add(fingerprint);
    this.tell(offer.text);
    this.log(situation, offer);
  }

  private tell(text: string): void {
    this.answer.context = [this.answer.context, text].filter(Boolean).join('\n');
  }

  private log(
    { now }: Situation,
    { occasion, entries, tokens }: Omit<Offer, 'text'>,
    notice?: Delivery['notice'],
  ): void {
    const { agent, session, subagent, transcript: path } = this.event;
    recordDelivery(this.site.state, {
      at: now.toISOString(),
      agent,
      session: subagent ? `${session}/${subagent}` : session,
      occasion,
      tips: entries.map(({ tip: { id, fingerprint } }) => ({ id, fingerprint })),
      tokens,
      notice,
      recent: (this.recent ?? this.live.recent()).slice(-LOGGED_CALLS).map(({ names }) => names.join(', ')),
      transcript: path ? { path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 } : undefined,
    });
  }
}
