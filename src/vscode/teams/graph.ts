import * as vscode from 'vscode';
import type { GraphAddress } from '../../core/project/graph/address';
import type { Direction, SyncReport } from '../../core/project/graph/sync';
import { count } from '../../core/text/phrases';
import { registerTrustedCommands, runCommand } from '../commands';
import {} from '../learning';
import { inform } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { agreesTo, announce } from './merge';
import { withProgress } from '../progress';
import { ask, pick } from '../questions';

/** A password is only ever sent to the server, and for the user, that it was typed for. */
const secretName = ({ url, user }: GraphAddress): string => `neo4j ${user} ${url}`;

const WAYS: (vscode.QuickPickItem & { direction: Direction; includeLocal?: boolean; preview?: boolean })[] = [
  { label: 'Sync', description: 'pull, then push your shared tips', direction: 'sync' },
  { label: 'Pull', description: 'take the changes in the graph', direction: 'pull' },
  { label: 'Push', description: 'send your shared tips', direction: 'push' },
  {
    label: 'Push Local Tips Too',
    description: 'also send what git does not track',
    direction: 'push',
    includeLocal: true,
  },
  { label: 'Preview', description: 'see what a sync would change', direction: 'sync', preview: true },
];

const TITLE = 'Connect to Knowledge Graph';

export function registerGraph(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;

  const connect = async ({ project }: OpenProject): Promise<GraphAddress> => {
    // A saved address that can't be used is no reason to refuse a new one.
    const before = await core.call('graphAddress', project).catch(() => undefined);
    const url = await ask(TITLE, 'The Neo4j server', {
      value: before?.url ?? 'bolt://localhost:7687',
      validateInput: (text) => core.call('urlFault', text.trim()),
    });
    const user = await ask(TITLE, 'The user', { value: before?.user ?? 'neo4j' });
    const password = await ask(TITLE, "The password, which is kept in the editor's secret storage", { password: true });
    const database = await ask(TITLE, "The database. Leave it empty for this user's default", {
      value: before?.database,
    });
    const name = await ask(
      TITLE,
      "The project's name in the graph. Leave it empty to use its first commit, as teammates will",
      {
        value: before?.name,
      },
    );
    const address = await withProgress('Connecting to the graph', (progress) =>
      core.run('connectGraph', [project, { url, user, database, name }, password], progress),
    );
    await (password
      ? context.secrets.store(secretName(address), password)
      : context.secrets.delete(secretName(address)));
    return address;
  };

  registerTrustedCommands(context, {
    async connectGraph() {
      const { url } = await connect(await projects.choose());
      inform(`Connected to ${url}. No tip has been sent yet.`, { 'Sync…': () => runCommand('syncGraph') });
    },

    async disconnectGraph() {
      const { project } = await projects.choose();
      const address = await core.call('graphAddress', project);
      if (!address) return inform('No graph is set up for this project.');
      await core.call('forgetGraphAddress', project);
      await context.secrets.delete(secretName(address));
      inform(`The address and the password of ${address.url} are forgotten. Its nodes are as they were.`);
    },

    async syncGraph() {
      const open = await projects.choose();
      const address = (await core.call('graphAddress', open.project)) ?? (await connect(open));
      const way = await pick(WAYS, { title: `Knowledge Graph: ${address.url}` });
      const options = { includeLocal: way.includeLocal, password: await context.secrets.get(secretName(address)) };
      const sync = (dryRun: boolean): Thenable<SyncReport> =>
        withProgress('Syncing with the graph', (progress) =>
          core.run('syncGraph', [open.project, way.direction, { ...options, dryRun }], progress),
        );
      if (way.preview) {
        const { pulled, pushed = [] } = await sync(true);
        const action = `Sync, and push ${count(pushed.length, 'tip')}`;
        if (pulled && !(await agreesTo(pulled, 'Sync with Knowledge Graph', action))) return;
      }
      const { summary, pulled, warnings } = await sync(false);
      await projects.refresh(open);
      announce(open, summary, pulled, warnings);
    },
  });
}
