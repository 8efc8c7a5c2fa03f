import { describeDelivery, describeLastCall } from '../../agents/describe';
import { checkUp } from '../../agents/doctor';
import { printJson, printLines, shortPath } from '../output';
import { here } from '../store';

export async function run(options: { json?: boolean }): Promise<void> {
  const now = new Date();
  const checkup = await checkUp(here(), now);
  const { agents, problems } = checkup;
  if (problems.length || agents.some((agent) => agent.problems.length)) process.exitCode = 1;
  if (options.json) return printJson(checkup);
  if (!agents.length) return printLines(['No agent is connected to this project. To connect one: tips connect AGENT']);
  printLines([
    ...agents.flatMap((agent) => [
      `${agent.title}: ${agent.files.length ? `connected in ${agent.files.map(shortPath).join(', ')}` : 'not connected'}`,
      `  ${describeLastCall(agent, now)}`,
      ...agent.deliveries.flatMap((delivery) => [
        `  ${describeDelivery(delivery, now)}`,
        `    ${delivery.tips.map(({ id }) => id).join(' ')}`,
      ]),
      ...agent.problems.map((problem) => `  Problem: ${problem}`),
    ]),
    ...problems.map((problem) => `Problem: ${problem}`),
  ]);
}
