import { clean, clip, glimpse } from '../text/clean';
import { hashOf } from '../text/hash';
import { asNumber, asObject, asString, parseJson, type JsonObject } from '../text/json';
import { oneLine, printable } from '../text/phrases';
import { withoutTokens } from '../text/redact';
import { safeId } from './sessionId';
import { actionOf, RETRY_PASSES, tipsIn, withoutInjected } from './content';
import { outcomeOf, type Result } from './outcomes';
import { isCall, type Action, type Call, type Message, type SessionHeader, type Step } from './session';
import { commandIn, shortArguments, sizeOf } from './callInput';
import {} from '../text/collections';
import { memoised } from '../text/memo';

/** Characters kept. An error can sit at either end of an output; what worked needs only a glimpse. */
const KEPT = {
  command: 3000,
  error: 2400,
  output: 160,
  argument: 200,
  prompt: 2000,
  reply: 1200,
  thought: 600,
  heading: 200,
  prose: 8000,
};
const MAX_MEMOISED = 1000;
const MAX_TIPS = 50;

export interface CallRecord {
  id?: string;
  /** Set where a model may give the same id to several calls. The id then names the latest. */
  idsRepeat?: boolean;
  tool: string;
  /** An object, or JSON text. A shell tool's command is found in it. */
  input?: unknown;
  /** Overrides what the tool's name suggests. */
  action?: Action;
  /** Makes it a shell call, whatever the tool's name. */
  command?: string;
  cwd?: string;
}

/** Plain JSON, so that a read can stop and go on later. */
export interface LogState {
  header: SessionHeader;
  /** The latest steps. Whoever streams a file may drop the oldest. */
  steps: Step[];
  stepCount: number;
  line: number;
  time?: string;
  cwd?: string;
  /** Identifies the latest step if it is a message. */
  lastSaid?: string;
  /** For the next call's `afterTips`. */
  tips?: string[];
  memory: JsonObject;
}

export type WantsText = (type: Message['type'], header: SessionHeader) => boolean;

/** Is given a message, or a call's output, whole and uncleaned. It must `clean` whatever it keeps. */
export type Overhear = (step: Step, text: string) => void;

/** What a reader writes to. All text passes through here, so this is the one place where secrets are removed. */
export class SessionLog {
  private readonly calls = new Map<string, Call>();
  /** The same few tool names and paths come back all through a session. */
  private readonly cleanShort = memoised((text: string) => clean(text, KEPT.argument), { limit: MAX_MEMOISED });
  private readonly cleanName = (text: string): string =>
    text.length > KEPT.argument ? clean(text, KEPT.argument) : this.cleanShort(text);

  /** A message whose text is not wanted is still a step, so that steps have the same numbers in every reading. */
  constructor(
    readonly state: LogState,
    private readonly wantsText: WantsText = () => true,
    private readonly overhear?: Overhear,
  ) {
    for (const step of state.steps) if (isCall(step) && step.id) this.calls.set(step.id, step);
  }

  /** The reader's own notes, kept between reads. They must be plain JSON and stay small. */
  memory<T extends object>(initial: () => T, topic = 'notes'): T {
    return (this.state.memory[topic] ??= initial()) as T;
  }

  /** The first value given for each field stands. */
  identify({ id, agent, title }: { id?: string; agent?: string; title?: string }): void {
    const { header } = this.state;
    if (id) header.id ||= safeId(id);
    if (agent) header.agent = oneLine(clean(agent, KEPT.argument));
    if (title) header.task ??= oneLine(clean(withoutInjected(title), KEPT.prompt), KEPT.argument) || undefined;
  }

  /** The time of the steps that follow: date text, or seconds or milliseconds since 1970. */
  at(time: unknown): void {
    const iso = isoTime(time);
    if (!iso) return;
    const { header } = this.state;
    this.state.time = iso;
    if (!header.start || iso < header.start) header.start = iso;
    if (!header.end || iso > header.end) header.end = iso;
  }

  /** The folder of the calls that follow. */
  in(cwd: unknown): void {
    if (typeof cwd !== 'string' || !cwd || cwd === this.state.cwd) return;
    this.state.cwd = clean(cwd, KEPT.command);
    this.state.header.cwd ??= this.state.cwd;
  }

  addTokens(input = 0, output = 0): void {
    this.state.header.tokens.input += input;
    this.state.header.tokens.output += output;
  }

  say(type: Message['type'], raw: string): void {
    if (type === 'prompt') this.noteTips(raw);
    const whole = withoutInjected(raw).trim();
    // Several formats write each message twice, and some leave the empty fence that a call was shown in.
    const mark = `${type} ${whole.length} ${checkOf(whole)}`;
    if (!/[^\s`]/.test(whole) || mark === this.state.lastSaid) return;
    const text = this.wantsText(type, this.state.header) ? clean(whole, KEPT[type]) : '';
    if (type === 'prompt') this.state.header.task ??= oneLine(text, KEPT.argument);
    this.state.steps.push({ type, text, ...this.place() });
    this.overhear?.(this.state.steps.at(-1) as Step, whole);
    this.state.lastSaid = mark;
  }

  /** A call whose id is already known is a copy, and the first stands. */
  call(record: CallRecord): Call {
    const id = keptId(record.id ?? '');
    const known = this.calls.get(id);
    if (known && !record.idsRepeat) return known;
    const input = typeof record.input === 'string' ? parseJson(record.input) : record.input;
    const named = record.action ?? actionOf(record.tool, input);
    const command = record.command ?? (named === 'shell' ? commandIn(input) : undefined);
    const { workdir, cwd, working_directory: directory } = asObject(input);
    const folder = record.cwd || asString(workdir) || asString(cwd) || asString(directory);
    const call: Call = {
      type: 'call',
      id,
      tool: this.cleanName(record.tool),
      action: command !== undefined ? 'shell' : named === 'shell' ? 'other' : named,
      ...(command === undefined
        ? { input: shortArguments(input, this.cleanName) }
        : { command: clean(command, KEPT.command).trim() }),
      cwd: folder && folder !== this.state.cwd ? clean(folder, KEPT.command) : this.state.cwd,
      outcome: { kind: 'unknown' },
      reportedError: false,
      output: '',
      size: command?.length ?? sizeOf(input ?? record.input),
      ...this.place(),
    };
    if (this.state.tips) [call.afterTips, this.state.tips] = [this.state.tips, undefined];
    if (id) this.calls.set(id, call);
    this.state.lastSaid = undefined;
    this.state.steps.push(call);
    return call;
  }

  findCall(id: string): Call | undefined {
    return this.calls.get(id) ?? this.calls.get(keptId(id));
  }

  /** Whether a reader may leave out this call's output, if it worked. */
  ignoresOutputOf(id: string): boolean {
    const call = this.calls.get(id);
    return call !== undefined && isRoutine(call) && !this.overhear;
  }

  /** The call with this `index`, unless it has been dropped. */
  callAt(index: number | undefined): Call | undefined {
    const { steps } = this.state;
    const step = index === undefined ? undefined : steps[index - (steps[0]?.index ?? 0)];
    return step && isCall(step) ? step : undefined;
  }

  /** For formats that report running totals. */
  setTokens(input: unknown, output: unknown): void {
    const { tokens } = this.state.header;
    tokens.input = asNumber(input) ?? tokens.input;
    tokens.output = asNumber(output) ?? tokens.output;
  }

  /** A result for a call that is not known is dropped. A later result replaces an earlier one. */
  result(target: Call | string | undefined, result: Result): void {
    const call = typeof target === 'string' ? this.findCall(target) : target;
    if (!call) return;
    this.overhear?.(call, result.output);
    call.size += call.output || call.outcome.kind === 'succeeded' ? 0 : (result.size ?? result.output.length);
    call.reportedError = Boolean(result.isError || result.exitCode);
    const routine = isRoutine(call) && result.isError === false && !result.exitCode;
    if (!routine) this.noteTips(result.output);
    const raw = routine && !result.outcome ? '' : withoutInjected(result.output).trim();
    // Only a command can fail while its flag says that it worked.
    const isClear = result.isError === false && call.command === undefined;
    call.outcome = outcomeOf(call, { ...result, output: isClear ? '' : printable(clip(raw, KEPT.error)) });
    // A refusal by one of our own guards says nothing of the project, and must not become a tip.
    if (call.outcome.kind !== 'succeeded' && result.output.includes(RETRY_PASSES)) call.outcome = { kind: 'cancelled' };
    call.output = raw && (call.outcome.kind === 'succeeded' ? glimpse(raw, KEPT.output) : clean(raw, KEPT.error));
    if (call.command && call.time && this.state.time) {
      call.seconds = Math.max(0, Math.round((Date.parse(this.state.time) - Date.parse(call.time)) / 1000));
    }
  }

  /** Forgets the oldest steps, which keeps memory flat however long the transcript is. */
  drop(count: number): void {
    for (const step of this.state.steps.splice(0, count)) {
      if (isCall(step) && this.calls.get(step.id) === step) this.calls.delete(step.id);
    }
  }

  private noteTips(text: string): void {
    const ids = tipsIn(text);
    if (ids.length)
      this.state.tips = [...new Set([...(this.state.tips ?? []), ...ids.map(this.cleanName)])].slice(-MAX_TIPS);
  }

  private place(): { index: number; line: number; time?: string } {
    return { index: ++this.state.stepCount, line: Math.max(1, this.state.line), time: this.state.time };
  }
}

/** Most bytes are files that were read and edits echoed back. No rule looks at those. */
const isRoutine = ({ action }: Call): boolean => action === 'read' || action === 'edit';

/** Ids are random by nature, so only one that is plainly a token or no id at all is replaced. */
function keptId(id: string): string {
  return id.length > KEPT.argument || withoutTokens(id) !== id ? hashOf(id) : id;
}

/** Enough to tell two messages of one length apart, and too little to learn anything of them. */
function checkOf(text: string): number {
  let check = 0;
  for (let i = 0; i < Math.min(text.length, 100); i++) check = (check * 31 + text.charCodeAt(i)) % 65521;
  return check;
}

function isoTime(time: unknown): string | undefined {
  if (typeof time === 'string' && /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/.test(time)) return time;
  if (!time || (typeof time !== 'string' && typeof time !== 'number')) return undefined;
  const date = new Date(typeof time === 'number' && time < 1e11 ? time * 1000 : time);
  return date.getUTCFullYear() > 2000 && date.getUTCFullYear() < 2200 ? date.toISOString() : undefined;
}
