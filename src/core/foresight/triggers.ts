// Whether a call is one that a tip is about.
import { signatureOf } from '../text/errors';
import { isUnder, slashed } from '../text/paths';
import { doesWork, flagsOf, isMultiline, stagesOf } from '../text/shell';
import type { Match, Tip } from '../tips/tip';
import { actionOf } from '../transcripts/content';
import type { Move } from './move';

type Stage = Move['stages'][number];

function matchOfStage(stage: Stage): Match {
  const flags = flagsOf(stage);
  return {
    program: stage.program,
    ...(stage.subcommand.length > 0 && { subcommand: stage.subcommand.join(' ') }),
    ...(flags.length > 0 && { flags }),
  };
}

/** It would read as a redirection. */
const PLACEHOLDER = /<[\w ]+>|…/g;

/** The commands that a tip's steps say to run. */
function advisedStages({ steps }: Tip): Stage[] {
  const spans = steps.flatMap((step) => [...step.matchAll(/\b(?:run|use|try|with):? `([^`]+)`/gi)]);
  return spans
    .flatMap(([, span = '']) => stagesOf(span.replace(PLACEHOLDER, '_')))
    .filter(({ program }) => program !== 'cd');
}

function avoidedStages({ negative_example }: Tip): Stage[] {
  return stagesOf(/^(?:\w+ing )?`([^`]+)`/.exec(negative_example)?.[1]?.replace(PLACEHOLDER, '_') ?? '');
}

/** The commands that a tip advises, apart from making the call that it is about again. */
export function adviceMatches(tip: Tip): Match[] {
  const own = matchOfTip(tip);
  const isRetry = (stage: Stage): boolean =>
    own !== undefined && !forbids(tip) && !avoidedStages(tip).length && namesCall(own) && fits(own, stage);
  return advisedStages(tip)
    .filter((stage) => !isRetry(stage))
    .map(matchOfStage);
}

/** Whether the call that the trigger fits is the mistake itself, and not a call that only needs care. */
export function forbids(tip: Tip): boolean {
  const match = matchOfTip(tip);
  const { flags, args, paths, folder, multiline, unquoted, tool } = match ?? {};
  if (flags ?? args ?? paths ?? folder ?? multiline ?? unquoted ?? tool) return true;
  return match !== undefined && !match.error && avoidedStages(tip).some((stage) => fits(match, stage));
}

/** The calls with which an agent sets about what a tip is about, rightly or wrongly: its command with any flags. */
export function approachOf(tip: Tip): Match | undefined {
  const match = matchOfTip(tip);
  if (!match || !namesCall(match)) return undefined;
  const { program, subcommand, paths } = match;
  return program ? { program, ...(subcommand && { subcommand }), ...(paths && { paths }) } : match;
}

/** The tip's own, or else the command that it says to avoid. */
export function matchOfTip(tip: Tip): Match | undefined {
  if (tip.match) return tip.match;
  // With words after it, the command is only a part of what is to be avoided.
  const [stage, ...more] = /^[^`]*`[^`]+`\.?$/.test(tip.negative_example) ? avoidedStages(tip) : [];
  const derived = stage && !more.length ? matchOfStage(stage) : undefined;
  // Where the advice is the same command with more to it, or other operands, this would take the fix for the mistake.
  return derived && !advisedStages(tip).some((each) => fits(derived, each)) ? derived : undefined;
}

const mentions = (values: string[], word: string): boolean =>
  values.some((value) => value === word || value.split(/[^\w./-]+/).includes(word));

function hasFlag(stage: Stage, flag: string): boolean {
  const inCluster = (each: string): boolean =>
    flag.length === 2 && /^-[A-Za-z]{2,4}$/.test(each) && each.includes(flag[1] ?? '');
  return flagsOf(stage).some((each) => each === flag || inCluster(each));
}

/** Leaves out `*.ts` and its like, which are meant for the shell. */
function hasBareWildcard({ program, words }: Stage): boolean {
  const bare = words
    .slice(1)
    .map((word) => word.replace(/\\.|'[^']*'|"(?:[^"\\]|\\[^])*"|\$(?:\?|\{[^}]*\}|\([^]*\))/g, ''));
  return !program.startsWith('[') && bare.some((word) => /\?|\[.+\]|^-.*\*/.test(word));
}

function isCommand({ program, subcommand, flags }: Match, stage: Stage): boolean {
  const opens = (words: string[]): boolean => !subcommand || `${words.join(' ')} `.startsWith(`${subcommand} `);
  if (!program || program === stage.program) return opens(stage.subcommand) || opens(stage.args);
  // A flag that a program lacks is lacking behind a wrapper too.
  return Boolean(flags) && stage.args[0] === program && opens(stage.args.slice(1));
}

function fits(match: Match, stage: Stage): boolean {
  const { flags = [], args = [], paths, folder, multiline, unquoted } = match;
  const operands = (): string[] => stage.args.map((arg) => slashed(arg).replace(/^\.\//, ''));
  return (
    isCommand(match, stage) &&
    flags.every((flag) => hasFlag(stage, flag)) &&
    args.every((word) => mentions(stage.args, word)) &&
    (!paths || operands().some((operand) => paths.some((path) => isUnder(operand, path)))) &&
    (!folder || (stage.folder !== undefined && isUnder(stage.folder, folder))) &&
    (!multiline || isMultiline(stage)) &&
    (!unquoted || hasBareWildcard(stage))
  );
}

/** A match that holds only an error says nothing of the call. */
export function namesCall(match: Match): boolean {
  return Object.keys(match).some((field) => field !== 'error');
}

/** The stages that a match fits. */
export function stagesHit(match: Match, { stages }: Move): Stage[] {
  return namesCall(match) ? stages.filter((stage) => fits(match, stage)) : [];
}

/** Judges the call alone, so it can be asked before the call has run. */
export function fires(match: Match, move: Move): boolean {
  const { tool, program, subcommand, flags, folder, multiline, unquoted, args = [], paths } = match;
  // Nearly every trigger fails here, before any pattern has to be compiled.
  const needed = program ?? args[0];
  if (needed && move.command?.includes(needed) === false) return false;
  if (tool && tool !== move.tool && (move.action === 'other' || actionOf(tool) !== move.action)) return false;
  if (move.command !== undefined) return stagesHit(match, move).length > 0;
  if (!(tool || paths) || program || subcommand || flags || folder || multiline || unquoted) return false;
  return (
    args.every((word) => mentions(Object.values(move.input ?? {}), word)) &&
    (!paths || paths.some((path) => isUnder(move.path ?? '', path)))
  );
}

/** What a tip's trigger needs in order to recognise a failure. */
export interface Symptom {
  match: Match;
  /** How the errors in its evidence open. */
  errors: string[];
}

/** Enough to tell "unknown flag" from "connection refused", and too little to hold what was unknown. */
const OPENING = 14;
const MAX_ERRORS = 6;

export function symptomOf(tip: Tip): Symptom | undefined {
  const match = matchOfTip(tip);
  const errors = tip.evidence.map(({ excerpt }) => signatureOf(excerpt.split(' → ')[1] ?? '').slice(0, OPENING));
  return match && { match, errors: [...new Set(errors.toReversed())].filter(Boolean).slice(0, MAX_ERRORS) };
}

/** A failed call's output, in the form in which signatures are looked for. */
export function signaturesIn(output: string): string {
  return output.split('\n').map(signatureOf).join('\n');
}

export function showsError({ match, errors }: Symptom, signatures: string): boolean {
  return (match.error ? [signatureOf(match.error).replace(/…$/, '')] : errors).some((error) =>
    signatures.includes(error),
  );
}

/** Whether this failure is the one that the tip is about, and not another of the same command. */
export function explains(symptom: Symptom, move: Move, signatures: string): boolean {
  const { match, errors } = symptom;
  if (match.error) return (!(match.program ?? match.tool) || fires(match, move)) && showsError(symptom, signatures);
  if (!fires(match, move)) return false;
  if (showsError(symptom, signatures)) return true;
  // With another error, only a narrow trigger, on the one command that can have failed, is still worth the tokens.
  const narrow = Boolean(match.subcommand ?? match.flags ?? match.args ?? match.paths) || !errors.length;
  const hit = stagesHit(match, move);
  return narrow && move.stages.filter(doesWork).every((stage) => hit.includes(stage));
}
