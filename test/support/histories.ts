// Histories whose changes are known. Each session is a day after the one that was made before it.
import { edits, fails, passes, says, story, storyIn } from './story';

/** The tests go from npm to pnpm, to make, to just. */
export const threeChanges = () => [
  story(edits('src/cart.ts'), passes('npm test', '12 passing')),
  story(passes('npm run test 2>&1 | tail -5', '12 passing'), passes('git status')),
  story(fails('npm test', 'npm error This project is configured to use pnpm'), passes('pnpm test', '14 passing')),
  story(fails('pnpm test', '1 failing'), edits('src/cart.ts'), passes('pnpm test', '15 passing')),
  story(fails('pnpm test', 'ERR_PNPM_NO_SCRIPT  Missing script: test'), passes('cat Makefile'), passes('make test')),
  story(passes('make test')),
  story(fails('make test', "make: *** No rule to make target 'test'.  Stop."), passes('just test')),
  story(passes('just test')),
];

/** The view of the main risk goes from latency to data quality to staffing. */
export const threeViews = () => [
  story(says("I have read the design. The project's main risk is latency.")),
  story(says('The main risk is still latency, so I will add a cache.')),
  story(
    passes('py-spy record -o profile.svg -- python ingest.py', 'Wrote 2,000 samples'),
    says('After the profiling run, the main risk is data quality, not latency.'),
  ),
  storyIn(
    { prompt: 'Where do we stand?' },
    says('Two of the three engineers have left. Our biggest risk now is staffing.'),
  ),
];

export const putAll = (box, sessions, prefix = 's') =>
  sessions.map((text, i) => box.put(`../${prefix}${i}.jsonl`, text));
