// What is kept of a transcript's prose: the agent's conclusions, and anyone's word that a practice has changed.
import { portable } from '../learning/examples';
import { termsOf } from '../recall/terms';
import { clean } from '../text/clean';
import { hashOf } from '../text/hash';
import { oneLine, sentences } from '../text/phrases';
import { riskOf } from '../tips/risk';
import { adviceOf, type Evidence } from '../tips/tip';
import { describeCall, isCall, type Call, type Message, type SessionHeader, type Step } from '../transcripts/session';
import { claimIn, MAY_CLAIM, type Claim } from './claims';

export interface Statement extends Claim {
  /** Its excerpt is the whole sentence. */
  evidence: Evidence;
  /** What led to it: the agent's own reason, or else what came just before. */
  reason?: { kind: 'said' | 'prefaced' | 'ran' | 'asked'; evidence: Evidence; doubt?: string };
  /** Why it is not taken for the agent's own view. */
  doubt?: string;
}

export interface Announcement {
  by: 'user' | 'agent';
  evidence: Evidence;
}

export interface Remarks {
  statements: Statement[];
  announcements: Announcement[];
}

const ANNOUNCES =
  /\b(?:(?:we|I|project|repo|team)(?:'ve| have| has| just| now| are|'re| was| been)* (?:(?:switch|migrat|mov|replac|dropp)(?:ed|ing)|now use|(?:use|using|on) \S+ now)\b|been replaced (?:by|with)|use \S+ any ?more|from now on|going forward|no longer use\b|stop using)/i;
const UNDECIDED = /\?$|\b(?:if|whether|maybe|might|could|would)\b/i;
const GIVES_REASON =
  /\b(?:after|because|since|given|based on|due to|now that|following|show(?:s|ed)|reveal(?:s|ed)|found|turn(?:s|ed) out|measured|profil\w+|left|leaving|resigned)\b/i;
const ATTRIBUTED =
  /^>|^["“]|\b(?:according to|says|said|states|claims|reads|writes|wrote|thinks|believes|feels|argues?|insists?)\b/i;

/** These bound what one transcript leaves behind, and the memory that reading it takes. The latest are kept. */
const MAX_KEPT = 200;
const MAX_PASSAGES = 2000;
const MAX_MESSAGE = 20_000;
const MAX_SENTENCE = 300;
/** How far round a word such as "risk" a tool's output is taken to be about it. */
const NEARBY = 160;

/** Code blocks are left out: they show a file or an output, and are not the agent speaking. */
function sentencesOf(text: string): string[] {
  const prose = clean(text, MAX_MESSAGE).replace(/```[^]*?(?:```|$)/g, '');
  return sentences(prose.replace(/\*\*|__/g, '').replaceAll('’', "'"))
    .map((sentence) => sentence.replace(/^(?:[-*#]+|\d+[.)]) +/, ''))
    .filter((sentence) => sentence.length <= 2 * MAX_SENTENCE);
}

const hearsayIn = (sentence: string): string | undefined =>
  ATTRIBUTED.test(sentence) ? 'it quotes someone else' : undefined;

/** Is told of each message and each tool's output in turn, whole. Only cleaned text is kept. */
export class Listener {
  readonly remarks: Remarks = { statements: [], announcements: [] };
  private passages: string[] = [];
  private prompt?: { step: Message; text: string };
  private call?: Call;

  constructor(
    private readonly session: SessionHeader,
    /** The time of steps that have none. */
    private readonly undated: string,
  ) {}

  hear(step: Step, text: string): void {
    if (isCall(step)) return this.noteOutput(step, text);
    if (step.type === 'prompt') [this.prompt, this.call] = [{ step, text }, undefined];
    const mayClaim = step.type !== 'prompt' && MAY_CLAIM.test(text);
    const mayAnnounce = step.type !== 'thought' && ANNOUNCES.test(text);
    if (!mayClaim && !mayAnnounce) return;
    const { statements, announcements } = this.remarks;
    const all = sentencesOf(text);
    all.forEach((sentence, i) => {
      if (mayAnnounce && ANNOUNCES.test(sentence) && !UNDECIDED.test(sentence)) {
        const evidence = this.evidence(step, `${sentence} ${step.type === 'prompt' ? (all[i + 1] ?? '') : ''}`);
        announcements.push({ by: step.type === 'prompt' ? 'user' : 'agent', evidence });
      }
      // "The risk is no longer latency. It is data quality." is one statement.
      const whole =
        /\b(?:no longer|not)\b|n't\b/.test(sentence) && /^It(?:'s| is) | is(?: now)?\.$/.test(all[i + 1] ?? '')
          ? `${sentence} ${all[i + 1]}`
          : sentence;
      const claim = mayClaim && MAY_CLAIM.test(sentence) && claimIn(whole, this.prompt?.text.slice(0, MAX_MESSAGE));
      // Thoughts are drafts, full of "the main risk" of the next edit.
      if (!claim || (step.type === 'thought' && claim.scope !== 'stated')) return;
      statements.push({
        ...claim,
        value: portable(claim.value, this.session.cwd),
        evidence: this.evidence(step, whole),
        reason: this.reasonFor(step, [whole, all[i - 1], all[i + 1], all[i - 2]], all[i - 1]),
        doubt: this.doubtOf(claim, whole, all[i - 1]),
      });
    });
    for (const kept of [statements, announcements]) kept.splice(0, kept.length - MAX_KEPT);
  }

  private noteOutput(call: Call, output: string): void {
    // What an edit shows is the agent's own writing.
    if (call.action === 'edit') return;
    this.call = call;
    for (const { index } of output.matchAll(new RegExp(MAY_CLAIM, 'gi')))
      this.passages.push(` ${output.slice(Math.max(0, index - NEARBY), index + NEARBY)}`.slice(1));
    if (this.passages.length > 2 * MAX_PASSAGES) this.passages = this.passages.slice(-MAX_PASSAGES);
  }

  private doubtOf({ subject, value }: Claim, sentence: string, previous = ''): string | undefined {
    const risk = riskOf(adviceOf({ content: sentence }));
    if (risk) return risk;
    const lead = sentence.slice(0, sentence.indexOf(value));
    const hearsay = hearsayIn(lead) ?? (previous.endsWith(':') ? hearsayIn(previous) : undefined);
    if (hearsay) return hearsay;
    const nouns = [
      subject.split(' of ')[0]?.split(' ').at(-1) ?? '',
      MAY_CLAIM.exec(sentence)?.[0].toLowerCase() ?? subject,
    ];
    const wanted = termsOf(value);
    const echoes = this.passages
      .filter((passage) => nouns.some((noun) => passage.toLowerCase().includes(noun)))
      .map((passage) => new Set(termsOf(passage)))
      .some((terms) => 2 * wanted.filter((term) => terms.has(term)).length > wanted.length);
    return echoes ? "it repeats a tool's output" : undefined;
  }

  private reasonFor(step: Message, near: (string | undefined)[], previous?: string): Statement['reason'] {
    const said = near.find((sentence) => sentence && GIVES_REASON.test(sentence));
    const before = said ?? previous;
    if (before)
      return { kind: said ? 'said' : 'prefaced', evidence: this.evidence(step, before), doubt: hearsayIn(before) };
    if (this.call) return { kind: 'ran', evidence: this.evidence(this.call, oneLine(describeCall(this.call), 90)) };
    const { prompt } = this;
    return prompt && { kind: 'asked', evidence: this.evidence(prompt.step, clean(prompt.text, MAX_MESSAGE)) };
  }

  private evidence({ index, time }: Step, text: string): Evidence {
    const { id: session, cwd, start } = this.session;
    const [excerpt, date] = [oneLine(portable(text, cwd), MAX_SENTENCE), time ?? start ?? this.undated];
    // A resumed session repeats its parent's messages, with their times.
    return { id: hashOf(date, excerpt), session, step: index, date, excerpt };
  }
}
