// `npm run bench [reading] [commands] [hooks] [wide] [teams] [topics] [editor] [actions] [unused] [experiment]`.
// It needs the shared corpus beside this checkout.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { ROOT, SHARED, tempFolder } from '../test/support/folders';
import { benchCommands } from './commands';
import { benchEditor } from './editor';
import { benchEditorActions } from './editorActions';
import { benchActivation, benchIdle } from './editorCost';
import { benchExperiment } from './experiment';
import { benchHooks } from './hooks';
import { benchReading } from './reading';
import { benchTeams } from './teams';
import { benchTopics } from './topics';
import { benchWide } from './wide';

/** Tips, and sessions. */
const SIZES = [
  [10, 10],
  [1000, 1000],
  [10_000, 10],
];

const pack = () => execSync('npm run --silent package', { cwd: ROOT, stdio: 'ignore' });

function histories() {
  const folder = tempFolder();
  execFileSync(join(SHARED, 'corpus/unpack.sh'), [folder]);
  const root = join(folder, 'histories');
  return readdirSync(root, { recursive: true })
    .filter((name) => /sessions[\\/]/.test(name))
    .map((name) => join(root, name));
}

async function main() {
  if (!existsSync(join(SHARED, 'corpus')))
    throw new Error(`There is no corpus in ${SHARED}. Set TIPS_SHARED to the folder that holds it.`);
  const parts = {
    reading: () => benchReading(histories()),
    commands: () => [10, 1000, 10_000].forEach(benchCommands),
    async hooks() {
      const history = histories();
      for (const size of [10, 1000, 10_000]) await benchHooks(size, history);
    },
    async wide() {
      for (const size of SIZES) await benchWide(...size);
    },
    teams: benchTeams,
    topics: benchTopics,
    editor: () => benchEditor(histories()),
    async actions() {
      pack();
      for (const size of SIZES) await benchEditorActions(...size);
    },
    async unused() {
      pack();
      await benchActivation(...SIZES.at(-1));
      await benchIdle(...SIZES.at(-1));
    },
    experiment: benchExperiment,
  };
  const wanted = process.argv.slice(2);
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  for (const [name, run] of Object.entries(parts)) if (!wanted.length || wanted.includes(name)) await run();
}

main();
