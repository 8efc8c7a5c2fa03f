// Which tips tell an agent to do a job in a given way.
import { stagesOf, type Stage } from '../text/shell';
import type { Tip } from '../tips/tip';
import { isWay, optionsOf, type Way } from './ways';

/** A command that a sentence says to run: in backticks, or bare up to the end of its clause. */
const ADVISED =
  /(?:\b(?:run|use|with|via|call|prefer|try|using|running|is) |^)(?:`([^`]+)`(?! (?:fails|has no|is|keeps|needs|does))|(?=([a-z][\w./:= -]*?)(?:[,;]|\.?$|\. | (?:to|for|before|after|instead|in|when|first|here|and)\b)))/gi;
const DENIED = /\b(?:never|not|don't|avoid|stop|instead of|rather than|no longer)\b[^,;.]{0,30}$/i;

function advisedIn({ content, steps }: Tip): Stage[] {
  return [content, ...steps].flatMap((text) =>
    [...text.matchAll(ADVISED)]
      .filter(({ index }) => !DENIED.test(text.slice(0, index)))
      .flatMap(([, span, bare]) => stagesOf((span ?? bare ?? '').replace(/<(\w+)>/g, '$1'))),
  );
}

/**
 * `seen` are the options with which the project ran it. Advice with other options is about something else that the
 * program can do, which the new way may not replace.
 */
export function advises(tip: Tip, way: Way, seen?: Set<string>): boolean {
  const [program = ''] = way.name.split(' ');
  if (![tip.content, ...tip.steps].some((text) => text.includes(program))) return false;
  return advisedIn(tip).some(
    (stage) => isWay(way, stage) && (!seen || optionsOf(stage).every((option) => seen.has(option))),
  );
}
