import { scopeTip } from '../../core/project/teams/conflicts';
import { Problem } from '../../core/text/problem';
import { describeScope } from '../../core/tips/scope';
import { print } from '../output';
import { here } from '../store';

export async function run(
  id: string,
  options: { platform?: string; agent?: string; everywhere?: boolean },
): Promise<void> {
  const [platforms, agents] = [options.platform, options.agent].map((list) => list?.toLowerCase().split(/\s*,\s*/));
  if (Boolean(platforms ?? agents) === Boolean(options.everywhere))
    throw new Problem('Give --platform, --agent or both, or else --everywhere.');
  const tip = await scopeTip(here(), id, { platforms, agents });
  print(`${tip.id} is now for ${describeScope(tip) || 'every platform and agent'}.`);
}
