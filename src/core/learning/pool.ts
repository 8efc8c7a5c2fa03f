// One wrong guess at a flag is seldom made again. Several at one program's flags are a lesson about the program.
import { groupBy } from '../text/collections';
import { hashOf } from '../text/hash';
import { code, listOf } from '../text/phrases';
import { mergeEvidence, sessionCount } from '../tips/tip';
import { redacted, type Candidate } from './distil';
import { unknownFlag } from './rules/unknownFlag';

const GUESSES = 3;
const LISTED = 8;

/** Puts one tip in place of three or more such guesses. A flag that is tried in a second session keeps its own tip. */
export function poolGuesses(candidates: Candidate[], isDismissed: (fingerprint: string) => boolean): Candidate[] {
  const isGuess = ({ rule, evidence, workedSince, fingerprint }: Candidate): boolean =>
    rule === unknownFlag.name && sessionCount(evidence) === 1 && !workedSince && !isDismissed(fingerprint);
  const groups = [...groupBy(candidates.filter(isGuess), ({ advice }) => advice.match?.program ?? '')].filter(
    ([, guesses]) => guesses.length >= GUESSES,
  );
  const pooled = new Set(groups.flatMap(([, guesses]) => guesses));
  return [
    ...candidates.filter((candidate) => !pooled.has(candidate)),
    ...groups.map(([program, guesses]) => pool(program, guesses)),
  ];
}

function pool(program: string, guesses: Candidate[]): Candidate {
  const wrong = guesses.slice(-LISTED).map(({ advice }) => advice.negative_example);
  return {
    fingerprint: hashOf('guessed-flags', program),
    advice: redacted({
      category: 'recovery',
      domain: program,
      content: `Agents keep guessing flags that ${code(program)} does not have: ${listOf(wrong)}.`,
      trigger: `Running ${code(program)} with a flag that has not been used here before`,
      steps: [`Read ${code(`${program} <subcommand> --help`)} first`],
      tags: [program, 'flags'],
      match: { program },
    }),
    evidence: mergeEvidence(...guesses.map(({ evidence }) => evidence)),
    replaces: guesses.map(({ fingerprint }) => fingerprint),
  };
}
