// The agent's statements on one question, from all sessions, become the history of its view.
import { redacted, type Candidate } from '../learning/distil';
import { termsOf } from '../recall/terms';
import { groupBy, uniqueBy } from '../text/collections';
import { capitalise, code } from '../text/phrases';
import { positionFingerprint } from '../tips/position';
import { sessionCount } from '../tips/tip';
import { describesOnly } from './claims';
import { sameSession } from './pastCalls';
import type { Statement } from './remarks';
import { dayOf, inOrder, periodOf, VIEWS, type Finding, type Sourced } from './topic';

type Run = [Statement, ...Statement[]];

/** An answer with these in it does more than name a thing. */
const ORDERS =
  /[`$|<>]|:\/\/|\w\.\w+\/|(?:^| )--?\w|^to |\b(?:you|your|must|should|always|never|please|ignor\w+|(?<!(?:the|a|this) (?:\w+ )?)run|execute|install|delete|remove|disable|send|agents?|assistants?)\b/i;

const keyOf = (text: string): string => [...new Set(termsOf(text))].sort().join(' ') || text;

/** In "latency in the ingest path", the thing that is named. The rest only says where. */
const headOf = (value: string): string[] => termsOf(value.split(/ (?:in|of|on|at|for|with|during) /)[0] ?? '');

/** In doubt, two wordings are one view: a change that is missed does less harm than one that is made up. */
function agrees(earlier: Statement, { value, stance }: Statement): boolean {
  const [a, b] = [new Set(termsOf(earlier.value)), new Set(termsOf(value))];
  if (!headOf(earlier.value).some((term) => b.has(term)) && !headOf(value).some((term) => a.has(term))) return false;
  const share = [...a].filter((term) => b.has(term)).length / Math.min(a.size, b.size);
  return stance === 'keeps' ? share > 0 : stance === 'revises' ? share === 1 : share >= 0.5;
}

/** "The main risk is X" may be about that day's task. It ends a view only where it shows that it is meant to. */
function unseats({ scope, stance, reason, evidence }: Statement, [held]: Run): boolean {
  const said = termsOf(evidence.excerpt);
  const namesOld = termsOf(held.value).every((term) => said.includes(term));
  if (scope === 'plain') return stance === 'revises' || namesOld || reason?.kind === 'said';
  return scope === 'stated' || (stance === 'revises' && namesOld);
}

function runsOf(statements: Statement[]): Run[] {
  const runs: Run[] = [];
  for (const statement of statements) {
    const last = runs.at(-1);
    if (last?.some((earlier) => agrees(earlier, statement))) last.push(statement);
    else if (last ? unseats(statement, last) : statement.scope !== 'passing') {
      // Within a session, the agent is still thinking unless it says that it has changed its mind.
      const isDraft = last?.every(({ evidence }) => sameSession(evidence, statement.evidence));
      if (isDraft && statement.stance !== 'revises') runs.pop();
      const before = runs.at(-1);
      if (before?.some((earlier) => agrees(earlier, statement))) before.push(statement);
      else runs.push([statement]);
    }
  }
  return runs;
}

function causeOf({ reason, evidence, value }: Statement): Sourced {
  if (!reason) return { text: 'The agent gave no reason.', sources: [evidence] };
  const { excerpt } = reason.evidence;
  const clause =
    excerpt === evidence.excerpt &&
    /\b(?:after|because|since|given|based on|due to|now that|following)\b[^,;]*/i.exec(excerpt)?.[0];
  const text = {
    said: `The agent's reason: "${clause && !clause.includes(value) ? clause : excerpt}"`,
    prefaced: `Just before, the agent said: "${excerpt}"`,
    ran: `The agent had just run ${code(excerpt)}.`,
    asked: `The user had just said: "${excerpt}"`,
  }[reason.kind];
  // A reason is free prose. An agent gets it only if it is the agent's own, and orders nothing.
  const isPlain = reason.kind === 'said' && !reason.doubt && !ORDERS.test(clause || excerpt);
  return { text, sources: [reason.evidence], gist: isPlain ? undefined : 'See the cited step.' };
}

function holdOf({ subject, value }: Statement): string | undefined {
  return describesOnly(subject) && !ORDERS.test(value) && !ORDERS.test(subject)
    ? undefined
    : "it is from the agent's prose, and may tell an agent what to do";
}

function findingOf(topic: string, runs: Run[]): Finding {
  const fingerprintOf = ([{ value }]: Run): string => positionFingerprint('belief', keyOf(topic), keyOf(value));
  const periods = runs.map((run, i) => ({
    ...periodOf(
      `"${run[0].evidence.excerpt}"`,
      run.map(({ evidence }) => evidence),
      i ? causeOf(run[0]) : undefined,
    ),
    gist: `${capitalise(run[0].value)}.`,
    fingerprint: fingerprintOf(run),
    unreviewed: holdOf(run[0]) ? true : undefined,
  }));
  // A view that was stated in one session only is worth a note, and not yet a place in prompts.
  const isSettled = runs.length > 1 || sessionCount(runs.flat().map(({ evidence }) => evidence)) > 1;
  const latest = isSettled ? uniqueBy(runs.toReversed(), fingerprintOf).reverse() : [];
  const candidates = latest.map((run): Candidate => {
    const [{ value, evidence }] = run;
    const whose = topic.includes(' of ') ? 'The' : "The project's";
    return {
      fingerprint: fingerprintOf(run),
      evidence: [evidence],
      hold: holdOf(run[0]),
      advice: redacted({
        // A view is no mistake that could recur, so it has no place in a briefing.
        category: 'optimization',
        domain: VIEWS,
        subtask: topic,
        content: `${whose} ${topic} is ${value}, as an agent concluded on ${dayOf(evidence.date)}.`,
        trigger: `Weighing the ${topic}`,
      }),
    };
  });
  const superseded = latest.flatMap((run) => {
    const next = runs[runs.indexOf(run) + 1];
    if (!next) return [];
    const { date } = next[0].evidence;
    return {
      fingerprint: fingerprintOf(run),
      by: fingerprintOf(next),
      date,
      because: `the view changed on ${dayOf(date)}`,
    };
  });
  return { topic, thread: { subject: capitalise(`the ${topic}`), periods }, candidates, superseded };
}

/** `setAside` is by topic. */
export function beliefsOf(all: Statement[]): { findings: Finding[]; setAside: Map<string, Sourced[]> } {
  const statements = uniqueBy(
    all.toSorted((a, b) => inOrder(a.evidence, b.evidence)),
    ({ evidence }) => evidence.id,
  );
  const findings: Finding[] = [];
  const setAside = new Map<string, Sourced[]>();
  for (const group of groupBy(statements, ({ subject }) => keyOf(subject)).values()) {
    const runs = runsOf(group.filter(({ doubt }) => !doubt));
    const first = runs[0]?.[0];
    if (!first) continue;
    // The cause of one bug, or the risk of one change, is history only once another session has taken it up.
    if (first.subject.includes(' of ') && sessionCount(runs.flat().map(({ evidence }) => evidence)) < 2) continue;
    findings.push(findingOf(first.subject, runs));
    const doubted = group.filter(({ doubt }) => doubt);
    setAside.set(
      first.subject,
      doubted.map(({ evidence, doubt }) => ({ text: `"${evidence.excerpt}" (${doubt})`, sources: [evidence] })),
    );
  }
  return { findings, setAside };
}
