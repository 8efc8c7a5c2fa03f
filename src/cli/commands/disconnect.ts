import { clientNamed, disconnect } from '../../agents/connect/connect';
import { print, shortPath } from '../output';
import { here } from '../store';

export async function run(agent: string): Promise<void> {
  const files = await disconnect(here(), agent);
  const { title } = clientNamed(agent);
  print(
    files.length
      ? `${title} is disconnected (${files.map(shortPath).join(', ')}).`
      : `${title} has no hooks of ours here.`,
  );
}
