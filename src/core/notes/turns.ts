// Where one way of doing a job gave way to another. A new command alone proves nothing: the old one must have
// stopped working, or someone must have said that it was given up.
import { exactForm, purposeOf } from '../learning/commands';
import { portable, quote } from '../learning/examples';
import { OUTAGE } from '../learning/failures';
import { subtasksOfTask } from '../recall/subtasks';
import { compareText } from '../text/collections';
import { memoised, weaklyMemoised } from '../text/memo';
import { code } from '../text/phrases';
import { textOf, type Stage } from '../text/shell';
import { sessionCount } from '../tips/tip';
import { byTime, evidenceOf, sameSession, type PastCalls, type SessionCall, type Use } from './pastCalls';
import type { Announcement } from './remarks';
import type { Sourced } from './topic';
import { isPractice, isWay, keyOfWay, nameOfWay, optionsOf, waysOf, type Way } from './ways';

export interface Turn {
  from: Way;
  to: Way;
  time: string;
  cause: Sourced;
  /** The old way when it was last tried, and the new one when it first took its place. */
  old: Use;
  next: Use;
  /** The old way's successes before the turn. With none, it takes a tip to show that it was ever the practice. */
  before: Use[];
  /** Its first success after the turn. */
  back?: Use;
}

/** Errors that say that the command itself is gone, and not that this run went wrong. */
export const GONE =
  /command not found|: not found$|not recognized|missing script|(?:script|command|task|recipe)\b.{0,40}\b(?:not found|does not exist)|couldn't find a script|no rule to make target|(?:unknown|unrecognized|unexpected|invalid|no such|unsupported) (?:flag|option|argument|(?:sub)?command|task|url type|protocol)|is not a \S+ command|not defined: -|deprecated|no longer|(?:was|been|is) (?:removed|replaced|renamed|retired|disabled)|configured to use|\buse \S.{0,40} instead/i;
/** The program is there, and the file that tells it what to do is not. A wrong folder gives the same words. */
const NO_SETUP =
  /\b(?:no|not find|n't find) (?:\S+ ){0,6}?(?:\w*file|config\w*|manifest|\w+\.\w+)\b|\b(?:\w*file|config\w*|manifest) (?:was )?(?:not found|does not exist)/i;
/** Something that the command needs is not running, which says nothing of the command. */
const SERVICE_DOWN = /connection refused|ECONNREFUSED|(?:not|n't) connect|is not running|already in use|EADDRINUSE/i;
/** A check that says one of these has run, and done its job. */
const FOUND_A_FAULT =
  /\b\d+ (?:fail|error)|^(?:--- FAIL|FAIL|\(fail\))|[Aa]ssert|\b[Ee]xpected\b|\berror TS\d|:\d+:\d+/;
/** A replacement that comes later than this is as likely to be other work. */
const CALLS_TO_A_REPLACEMENT = 10;
/** Words of a command that say nothing of its job. */
const FILLER = /^(?:run|exec|sh|py|js|ts|mjs|rb|m|)$/;

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !FILLER.test(word));
const mentions = (text: string, words: string[]): boolean =>
  words.length > 0 && words.every((word) => wordsOf(text).includes(word));

/** The words that the one way has and the other lacks. */
function ownWords(way: Way, other: Way): string[] {
  const others = wordsOf(keyOfWay(other));
  return wordsOf(keyOfWay(way)).filter((word) => !others.includes(word));
}

/** Each failure of a way asks again, and a long history has thousands of both. */
const successesIn = weaklyMemoised((calls: PastCalls) =>
  memoised(
    ([way, folder]: [Way, string?]) =>
      calls
        .successes(...way.name.split(' '))
        .filter(({ stage }) => (!folder || stage.folder === folder) && isWay(way, stage) && isPractice(stage)),
    { keyOf: JSON.stringify },
  ),
);

export const successesOf = (calls: PastCalls, way: Way, folder?: string): Use[] => successesIn(calls)([way, folder]);

/** Oldest first. `worked` has the latest success of each form: see `formsOf`. */
export function findTurns(calls: PastCalls, announcements: Announcement[], worked: Record<string, string>): Turn[] {
  const failures = calls.all.flatMap((call) =>
    call.result === 'failed' && call.failure && !FOUND_A_FAULT.test(call.failure.error) ? culpritIn(calls, call) : [],
  );
  const found = announcements.flatMap((announcement) => afterAnnouncement(calls, announcement) ?? []);
  // Nearly every command that fails has worked since. It is looked into only if another turn led back to it.
  const isSuspect = (use: Use): boolean =>
    isGone(use)
      ? Object.hasOwn(worked, use.stage.name) || purposeOf(use.stage) !== undefined
      : (worked[exactForm(use.stage)] ?? use.call.time) < use.call.time;
  const suspects = new Set(failures.filter(isSuspect));
  const followUp = ({ to, time }: Turn): void =>
    failures.filter(({ call, stage }) => call.time < time && isWay(to, stage)).forEach((use) => suspects.add(use));
  found.forEach(followUp);
  for (const suspect of suspects) {
    const turn = afterFailure(calls, suspect, failures);
    if (!turn) continue;
    found.push(turn);
    if (turn.before.length) followUp(turn);
  }
  found.sort((a, b) => compareText(a.time, b.time) || byTime(a.old.call, b.old.call));

  // Failing again with a way that has been given up is no second change.
  const turns = new Map<string, Turn>();
  for (const turn of found) {
    const key = `${turn.old.stage.folder} ${keyOfWay(turn.from)} ${turn.before.length}`;
    if (!turns.has(key)) turns.set(key, turn);
  }
  // If the old way works again, both do, unless it came back because a later one had failed in its turn.
  const all = [...turns.values()];
  return all.filter(
    ({ back, time }) =>
      !back || all.some((later) => later.time > time && later.time <= back.call.time && isWay(later.to, back.stage)),
  );
}

function culpritIn(calls: PastCalls, call: SessionCall): Use[] {
  const work = calls.usesIn(call).filter(({ stage }) => isPractice(stage));
  const named = work.filter(({ stage }) => mentions(call.failure?.error ?? '', wordsOf(stage.name).slice(-1)));
  const [culprit] = [work, named].find((some) => some.length === 1) ?? [];
  return culprit?.stage.folder ? [culprit] : [];
}

function isGone({ call, stage }: Use): boolean {
  const error = call.failure?.error ?? '';
  const lostScript = /no such file|cannot find module|can't open file/i.test(error);
  const script = nameOfWay(stage)
    .split(' ')
    .find((word) => word.includes('.'));
  if (lostScript) return script !== undefined && error.includes(script);
  // A check can print such words about the code that it checks.
  return GONE.test(error) && (Boolean(call.failure?.mistake) || mentions(error, wordsOf(stage.name).slice(0, 1)));
}

function afterFailure(calls: PastCalls, old: Use, failures: Use[]): Turn | undefined {
  const { call, stage } = old;
  const error = call.failure?.error ?? '';
  const gone = isGone(old);
  if (!gone && (OUTAGE.test(error) || SERVICE_DOWN.test(error))) return undefined;
  const following = calls.after(call).slice(0, CALLS_TO_A_REPLACEMENT);
  // After an edit, it may be the edit that helped.
  const edit = gone ? -1 : following.findIndex(({ action }) => action === 'edit');
  const tried = (edit < 0 ? following : following.slice(0, edit))
    .filter(({ result }) => result === 'succeeded')
    .flatMap((each) => calls.usesIn(each))
    .filter((use) => isPractice(use.stage) && use.stage.folder === stage.folder);
  const next =
    tried.find((use) => sameJob(stage, use.stage, error, gone)) ?? (gone ? laterHeir(calls, old, tried) : undefined);
  const [from, to] = (next && waysOf(stage, next.stage)) ?? [];
  if (!next || !from || !to) return undefined;

  const recurs = (): boolean => {
    const alike = failures.filter((each) => each.call.failure?.error === error && isWay(from, each.stage));
    return sessionCount(alike.map((each) => each.call)) > 1;
  };
  const takesOver = (): boolean =>
    purposeOf(stage) !== undefined &&
    (NO_SETUP.test(error) ||
      (stage.program !== next.stage.program &&
        (call.failure?.mistake || stage.args.join() === next.stage.args.join()))) &&
    isNewHabit(successesOf(calls, to, stage.folder), call);
  // Other work in between, such as seeding a database, may be what helped. Installing with the new tool is part of the move.
  const isDirect = tried
    .slice(0, tried.indexOf(next))
    .every(
      ({ stage: between }) =>
        !purposeOf(between) || (purposeOf(between) === 'install' && between.program !== stage.program),
    );
  if (!gone && !mentions(error, ownWords(to, from)) && !(isDirect && (recurs() || takesOver()))) return undefined;

  const successes = successesOf(calls, from, stage.folder);
  const before = successes.filter((use) => byTime(use.call, call) < 0);
  // The very call that fails must be one that used to work: a wrong guess at a flag changes nothing.
  const wasHeld = before.some(
    (use) =>
      optionsOf(stage).every((option) => optionsOf(use.stage).includes(option)) &&
      (!sameSession(use.call, call) || (gone && purposeOf(stage))),
  );
  if (!wasHeld && (before.length || !gone || !purposeOf(stage))) return undefined;
  const said = error ? ` with ${quote(portable(error, call.root))}` : '';
  return {
    ...{ from, to, old, next, before, time: call.time, back: successes[before.length] },
    cause: { text: `${code(keyOfWay(from))} failed${said}.`, sources: [evidenceOf(call)] },
  };
}

function sameJob(old: Stage, next: Stage, error: string, gone: boolean): boolean {
  const [a, b] = [nameOfWay(old), nameOfWay(next)];
  if (a === b) return true;
  const [purpose, nextPurpose] = [purposeOf(old), purposeOf(next)];
  if (purpose && nextPurpose) return purpose === nextPurpose;
  if (nextPurpose === 'install') return false;
  if (mentions(error, wordsOf(b))) return true;
  const job = wordsOf(a).slice(a.includes(' ') ? 1 : 0);
  const [cluster] = subtasksOfTask(a);
  return (
    gone && (job.some((word) => mentions(textOf(next), [word])) || (!!cluster && subtasksOfTask(b).includes(cluster)))
  );
}

/** It had never been used before this call, and later sessions went on using it. */
function isNewHabit(uses: Use[], since: SessionCall): boolean {
  return uses.every(({ call }) => byTime(call, since) > 0) && uses.some(({ call }) => !sameSession(call, since));
}

/** A session can end before it finds the new way, and the new way need not share a word with the old. */
const CALLS_TO_AN_HEIR = 200;

function laterHeir(calls: PastCalls, { call, stage }: Use, [first]: Use[]): Use | undefined {
  const purpose = purposeOf(stage);
  if (!purpose) {
    const way = first && !purposeOf(first.stage) && first.stage.program !== 'git' && waysOf(stage, first.stage)?.[1];
    return way && isNewHabit(successesOf(calls, way), call) ? first : undefined;
  }
  const start = calls.all.indexOf(call);
  for (const later of calls.all.slice(start, start + CALLS_TO_AN_HEIR)) {
    const uses = later.result === 'succeeded' ? calls.usesIn(later) : [];
    const heir = uses.find(
      (use) => isPractice(use.stage) && purposeOf(use.stage) === purpose && use.stage.folder === stage.folder,
    );
    if (heir) return heir;
  }
  return undefined;
}

/** "We have moved from npm to pnpm", and from then on the tests are run with pnpm only. */
function afterAnnouncement(calls: PastCalls, { evidence, by }: Announcement): Turn | undefined {
  const said = evidence.excerpt;
  const named = calls
    .after(evidence)
    .slice(0, CALLS_TO_A_REPLACEMENT)
    .filter(({ result, command = '' }) => result === 'succeeded' && wordsOf(command).some((w) => mentions(said, [w])))
    .flatMap((call) => calls.usesIn(call))
    .filter(({ stage }) => isPractice(stage) && stage.folder && purposeOf(stage));
  for (const next of named) {
    const { folder, program } = next.stage;
    const old = wordsOf(said)
      .filter((word) => word.length > 1 && word !== program)
      .flatMap((word) => calls.successes(word).filter(({ stage }) => wordsOf(stage.name).includes(word)))
      .concat(by === 'user' ? calls.successes(...wordsOf(next.stage.name).slice(-1)) : [])
      .filter(({ call, stage }) => call.time < evidence.date && stage.folder === folder && isPractice(stage))
      .filter(({ stage }) => purposeOf(stage) === purposeOf(next.stage))
      .sort((a, b) => byTime(a.call, b.call))
      .at(-1);
    const [from, to] = (old && waysOf(old.stage, next.stage)) ?? [];
    if (!old || !from || !to || from.name === to.name || !mentions(said, ownWords(to, from).slice(0, 1))) continue;
    // The user's word is enough. The agent must name what it has left behind too.
    if (by !== 'user' && !mentions(said, ownWords(from, to).slice(0, 1))) continue;
    const successes = successesOf(calls, from, folder);
    const before = successes.filter(({ call }) => call.time < evidence.date);
    return {
      ...{ from, to, old, next, before, time: evidence.date, back: successes[before.length] },
      cause: { text: `The ${by} said: ${quote(said, 200)}.`, sources: [evidence], gist: `The ${by} said so.` },
    };
  }
  return undefined;
}
