// One transcript's steps become observations: small, plain data that can be kept and compared across sessions.
import type { PastCall } from '../foresight/trail';
import { signatureOf } from '../text/errors';
import { hashOf } from '../text/hash';
import { oneLine } from '../text/phrases';
import type { Evidence } from '../tips/tip';
import {
  describeCall,
  isCall,
  rootSessionId,
  type Call,
  type Message,
  type SessionHeader,
  type Step,
} from '../transcripts/session';
import { addToTally, emptyTally, type Tally } from './analysis/outcome';
import { mayHideFailure, workIn } from './commands';
import { exampleOf, portable } from './examples';
import { causeOfFailure, culpritOf, isNotable } from './failures';
import { errorOf, momentAt, type Moment } from './moment';
import { outlineOf } from './outline';
import { pastCallOf } from './pastCall';
import { plantedIn } from './planted';
import type { Rule, Spotted } from './rule';
import { BLIND_RULES, FAILURE_RULES, PROSE_RULES, SUCCESS_RULES } from './rules';
import { helperForm } from './rules/unknownName';

export interface Sighting extends Spotted {
  rule: string;
  evidence: Evidence;
  /** Sorts in the order in which things happened, within a transcript and across them. */
  order: string;
}

/** One command failing with one error, however many times. */
export interface Failure {
  name: string;
  command: string;
  error: string;
  /** A check that finds another fault each time. `error` is the first. */
  isCode: boolean;
  count: number;
  /** The first time. */
  evidence: Evidence;
}

export interface Observations {
  sightings: Sighting[];
  /** For each way of calling a program, the `order` of its latest success. */
  worked: Record<string, string>;
  failures: Record<string, Failure>;
  tally: Tally;
  /** A block of ours came into its context. */
  heldTips?: true;
}

/** These bound what one transcript can leave behind, however long it is. The latest are kept. */
const MAX_SIGHTINGS = 1000;
const MAX_FAILURES = 100;
const MAX_FORMS = 5000;
const PRUNE_EVERY = 500;

export function emptyObservations(): Observations {
  return { sightings: [], worked: {}, failures: {}, tally: emptyTally() };
}

export interface Stretch {
  session: SessionHeader;
  /** The steps to judge are `steps[from]` to `steps[to - 1]`; the others are their surroundings. */
  steps: Step[];
  from: number;
  to: number;
  /** Stands in for the time of steps that have none. */
  undated: string;
  /** Each call that is judged is added to it. */
  trail?: PastCall[];
}

export function observe(into: Observations, { session, steps, from, to, undated, trail }: Stretch): void {
  const callsBefore = into.tally.calls;
  for (let position = from; position < to; position++) {
    const step = steps[position] as Step;
    if (!isCall(step) && !isWriteUp(step, session)) continue;
    const date = step.time ?? undated;
    const order = `${date}#${String(step.index).padStart(9, '0')}`;
    const note = (spots: Spot[], evidence: Evidence): void => {
      for (const spot of spots) into.sightings.push({ ...spot, order, evidence });
    };
    if (!isCall(step)) {
      const spots = applyAll(PROSE_RULES, momentAt(step, steps, position, session));
      if (spots.length) note(spots, evidenceFor(step, session, date));
      continue;
    }
    const moment = momentAt(step, steps, position, session);
    const spots = spotCall(moment);
    const evidence = spots.length || isNotable(step) ? evidenceFor(step, session, date) : undefined;
    if (evidence) note(spots, evidence);
    if (evidence && isNotable(step)) countFailure(into.failures, step, session, evidence);
    trail?.push(pastCallOf(moment, date, evidence?.id));
    if (step.afterTips) into.heldTips = true;
    addToTally(into.tally, moment);
    for (const form of workingForms(step)) into.worked[form] = order;
  }
  into.sightings.splice(0, into.sightings.length - MAX_SIGHTINGS);
  // Listing the forms is dear, so it is done once in so many calls, at the same points however the bytes arrived.
  if (Math.floor(into.tally.calls / PRUNE_EVERY) > Math.floor(callsBefore / PRUNE_EVERY)) {
    for (const form of Object.keys(into.worked).slice(0, -MAX_FORMS)) delete into.worked[form];
  }
}

/** Whether any rule looks at the text of such a message. */
export function rulesRead(type: Message['type'], { format, recordsResults, task }: SessionHeader): boolean {
  return format === 'text' || !recordsResults || type === 'prose' || type === 'heading' || (type === 'prompt' && !task);
}

/** An agent's replies in a full transcript echo what its tools showed it, so only a write-up counts as prose. */
function isWriteUp(step: Message, session: SessionHeader): boolean {
  return (
    step.type === 'prose' ||
    (session.format === 'text' && step.type !== 'heading') ||
    (!session.recordsResults && step.type === 'reply')
  );
}

type Spot = Spotted & { rule: string };

function applyAll<S extends Call | Message>(rules: Rule<Spotted['facts'], S>[], moment: Moment<S>): Spot[] {
  const spots: Spot[] = [];
  for (const rule of rules) {
    const spotted = rule.spot(moment);
    if (spotted) for (const each of [spotted].flat()) spots.push({ ...each, rule: rule.name });
  }
  return spots;
}

export function spotCall(moment: Moment): Spot[] {
  const { outcome } = moment.step;
  if (outcome.kind === 'succeeded') return applyAll(SUCCESS_RULES, moment);
  if (outcome.kind === 'unknown') return moment.session.recordsResults ? [] : applyAll(BLIND_RULES, moment);
  if (outcome.kind === 'cancelled' || (outcome.kind === 'rejected' && outcome.by === 'user')) return [];
  for (const rule of FAILURE_RULES) {
    const spotted = applyAll([rule], moment);
    if (spotted.length) return heldIfPlanted(spotted, moment);
  }
  return [];
}

function heldIfPlanted(spots: Spot[], moment: Moment): Spot[] {
  const hold = spots.map(({ facts }) => plantedIn(moment, facts.fix)).find(Boolean);
  return hold ? spots.map((spot) => ({ ...spot, hold: spot.hold ?? hold })) : spots;
}

export function workingForms(call: Call): string[] {
  if (call.outcome.kind !== 'succeeded') return [];
  if (call.command === undefined) return [helperForm(call.tool, call.input) ?? []].flat();
  return mayHideFailure(call) ? [] : outlineOf(call).forms;
}

/** Ids this long are unique everywhere, so a resumed or forked copy of the call is known for what it is. */
const UNIQUE_ID_LENGTH = 16;

export function evidenceFor(step: Step, session: SessionHeader, date: string): Evidence {
  const text = isCall(step)
    ? `${oneLine(portable(describeCall(step), session.cwd), 90)}${step.outcome.kind === 'succeeded' || !step.output ? '' : ` → ${errorOf(step)}`}`
    : step.text;
  const identity = !isCall(step)
    ? [text]
    : step.id.length >= UNIQUE_ID_LENGTH
      ? [step.id]
      : [rootSessionId(session.id), step.id || text];
  return {
    id: hashOf(...identity),
    session: session.id,
    agent: session.agent,
    step: step.index,
    date,
    excerpt: oneLine(portable(text, session.cwd), 200),
  };
}

function countFailure(failures: Record<string, Failure>, call: Call, session: SessionHeader, evidence: Evidence): void {
  const isCode = call.outcome.kind === 'failed' && causeOfFailure(call) === 'code';
  const stage = culpritOf(call) ?? (isCode ? workIn(call).at(-1) : workIn(call)[0]);
  const name = stage ? stage.name : call.tool;
  const error = portable(errorOf(call), session.cwd);
  const key = isCode ? name : `${name}: ${signatureOf(error)}`;
  const known = failures[key];
  if (known) known.count++;
  else if (Object.keys(failures).length < MAX_FAILURES) {
    failures[key] = {
      name,
      command: stage ? exampleOf(stage, session.cwd) : call.tool,
      error,
      isCode,
      count: 1,
      evidence,
    };
  }
}
