// Apart from the other choices, since ranking needs a vocabulary that no tool event should have to load.
import { rank, type Indexed } from '../../recall/rank';
import type { Tip } from '../../tips/tip';
import { offer, type Offer, type Situation } from './choose';
import type { Playbook } from './playbook';

/** The same prompt twice must not bring the fourth to sixth best tips. */
const BEST = 3;

export function forTask(situation: Situation, task: string): Offer | undefined {
  const { playbook, now } = situation;
  const tips = playbook.part('summaries').map((summary, position) => new Lazy(summary, position, playbook));
  const best = rank({ task }, tips, now).slice(0, BEST);
  return offer(
    situation,
    'prompt',
    best.map(({ found }) => found.position),
  );
}

class Lazy implements Indexed {
  constructor(
    readonly summary: Indexed['summary'],
    readonly position: number,
    private readonly playbook: Playbook,
  ) {}

  get tip(): Tip {
    return this.playbook.card(this.position).tip;
  }
}
