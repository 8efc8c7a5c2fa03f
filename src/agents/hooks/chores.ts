// `chores.js HOME MAIN TOP CHORE`: the background process that a hook starts.
import { homedir } from 'node:os';
import { CHORE_LIMIT_MS, type Chore } from '../../core/project/delivery/chores';
import { readConnections } from '../../core/project/delivery/connections';
import { doChore } from '../../core/project/delivery/doChores';
import { openProject } from '../../core/project/project';

const [home = '', main = '', top = '', chore] = process.argv.slice(2);
const env = { ...process.env, TIPS_HOME: home, TIPS_DIR: readConnections(home)[main]?.tipsDir };

setTimeout(() => process.exit(1), CHORE_LIMIT_MS).unref();
void doChore(openProject(top, { home: homedir(), platform: process.platform, env }), chore as Chore);
