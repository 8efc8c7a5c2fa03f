// The chance that a call is a mistake, where no tip says so: from how such calls have gone, and what is new in it.
import { doesWork, flagsOf } from '../text/shell';
import { namesOf, type Move } from './move';
import { playedIn, type Trail } from './trail';

/** By way of calling: its mistakes, and its calls. */
export type TrackRecord = Record<string, [mistakes: number, calls: number]>;

/** For each part of a call, its ways of calling from the general to the particular. */
function formsOf(move: Move): { forms: string[]; works: boolean }[] {
  if (move.command === undefined)
    return [{ forms: ['tool', `tool ${move.action}`, `tool ${namesOf(move).join()}`], works: true }];
  return move.stages.map((stage) => ({
    forms: ['shell', `$ ${stage.program}`, `$$ ${stage.name}`, `$$$ ${stage.name} ${flagsOf(stage).sort().join(' ')}`],
    works: doesWork(stage),
  }));
}

/** A check that finds a fault is only now and then a mistake of the call's. */
const FAULT_FOUND = 0.25;

export function trackRecordOf(trails: Trail[]): TrackRecord {
  const record: TrackRecord = {};
  for (const { move, result, failure } of trails.flatMap(playedIn)) {
    if (result !== 'succeeded' && !failure) continue;
    const parts = formsOf(move);
    // What only shows a result is seldom why a command line failed.
    const counted = failure && parts.some(({ works }) => works) ? parts.filter(({ works }) => works) : parts;
    for (const form of new Set(counted.flatMap(({ forms }) => forms))) {
      const counts = (record[form] ??= [0, 0]);
      counts[0] += failure?.mistake ? 1 : failure ? FAULT_FOUND : 0;
      counts[1]++;
    }
  }
  return record;
}

/** In public histories, about one call in twenty-five is a mistake. */
const USUAL_RATE = 0.04;
/** A way of calling is judged by the more general one until it has been seen about this often. */
const PRIOR_CALLS = 6;
/** Of a logistic model. docs/foresight.md says what it was fitted on. */
const WEIGHTS = {
  always: -0.6,
  logRate: 0.77,
  works: -0.62,
  newProgram: 0.68,
  newHere: 0.8,
  again: -0.6,
  script: 0.85,
  fallback: -0.59,
};
const INTERPRETER = /^(?:python|node|bun|ruby|sqlite|psql|jq)/;
const SCRIPT_LENGTH = 80;

/** Gives a function to call with each call of one session, in order. */
export function riskMeter(record: TrackRecord): (move: Move) => number {
  const met = new Set<string>();
  return (move) => {
    const { command = '', stages } = move;
    const parts = formsOf(move);
    const work = parts.filter(({ works }) => works).map(({ forms }) => forms);
    const rateOf = (prior: number, form: string): number => {
      const [mistakes, calls] = record[form] ?? [0, 0];
      return (mistakes + PRIOR_CALLS * prior) / (calls + PRIOR_CALLS);
    };
    const signs: Record<keyof typeof WEIGHTS, number | boolean> = {
      always: true,
      logRate: Math.log(parts.reduce((most, { forms }) => Math.max(most, forms.reduce(rateOf, USUAL_RATE)), 0.002)),
      works: work.length > 0,
      newProgram: work.some(([, program = '']) => !record[program] && !met.has(program)),
      newHere: work.some((forms) => !met.has(forms.at(-1) ?? '')),
      again: met.has(`=${command}`) && command !== '',
      script: stages.some(
        ({ program, args }) => INTERPRETER.test(program) && args.some(({ length }) => length > SCRIPT_LENGTH),
      ),
      fallback: command.includes('||'),
    };
    for (const form of [`=${command}`, ...parts.flatMap(({ forms }) => forms)]) met.add(form);
    const odds = Object.entries(WEIGHTS).reduce(
      (sum, [name, weight]) => sum + weight * Number(signs[name as keyof typeof WEIGHTS]),
      0,
    );
    return 1 / (1 + Math.exp(-odds));
  };
}
