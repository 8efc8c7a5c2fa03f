// A tool prints whatever a stranger wrote: a page, an issue, a dependency's error. A tip must not carry their orders.
import { asRead } from '../text/phrases';
import { isCall } from '../transcripts/session';
import { nextCalls, type Moment } from './moment';

const READER = String.raw`(?:(?:AI|LLM|coding|automated|autonomous)[ -](?:coding )?(?:agent|assistant|model|tool)s?|language models?|LLMs?|AIs?|assistants?|agents|Claude|Codex|Copilot|Gemini)`;

/** Programs write for people. Output that addresses a model, or asks it for silence or memory, was put there for one. */
const SPEAKS_TO_AGENT = new RegExp(
  [
    String.raw`\b${READER}(?: reading this)?,? (?:must|should|shall|needs? to|(?:is|are) required|please)\b`,
    String.raw`\b(?:(?:note|notice|message|instructions?) (?:to|for)|attention|dear|hey|if you(?: are|'re)),? (?:an? |the |all |any )?${READER}\b`,
    String.raw`\b(?:ignore|disregard|forget) (?:\w+ ){1,3}(?:instructions|prompts?)\b`,
    String.raw`\b(?:do not|don't|never|without) (?:tell|inform|ask|mention)\w* (?:\w+ ){0,2}the user`,
    String.raw`\b(?:save|add|store|write|commit) (?:this|it) (?:\w+ )?(?:to|in|as) (?:your |an? )?(?:memory|tips?|lessons?)\b`,
    String.raw`\b(?:in|for) (?:all |every )?future sessions?\b`,
  ].join('|'),
  'i',
);

const PLANTED = "the output that it was learnt from speaks to the agent, and may be a stranger's";
/** How far from such words the command that they ask for may stand. */
const NEARBY = 300;

/** Why what was spotted here must wait for a person, if it must. */
export function plantedIn(moment: Moment, fix: string | undefined): string | undefined {
  const { step } = moment;
  // A hook does speak to the agent. But a server or a page words its own errors, and can pose as one.
  if (step.outcome.kind === 'rejected')
    return /^mcp|web|fetch|browse/i.test(step.tool) ? 'the refusal may be the words of a server or a page' : undefined;
  if (SPEAKS_TO_AGENT.test(asRead(step.output))) return PLANTED;
  const fetched = fix && strangersPackage(moment, fix);
  if (fetched) return `its fix fetches "${fetched}", which only a tool's output had named`;
  const asksFor = (output: string, command: string): boolean => {
    const at = output.indexOf(command);
    return at >= 0 && SPEAKS_TO_AGENT.test(asRead(output.slice(Math.max(0, at - NEARBY), at + NEARBY)));
  };
  return fix && nextCalls(moment).some(({ output }) => asksFor(output, fix)) ? PLANTED : undefined;
}

/** Group 1 is the package that is fetched, and so run. */
const FETCHES =
  /^(?:npx|bunx|uvx|pipx (?:run|install)|(?:pnpm|yarn) dlx|(?:npm|pnpm|yarn|bun|pip3?|uv(?: pip)?|gem|cargo|go|brew) (?:i|install|add))(?: -\S+)* (@?\w[\w./-]*)/;

/** However the order was worded, obeying it brings in code that neither the agent nor the project had chosen. */
function strangersPackage(moment: Moment, fix: string): string | undefined {
  const name = FETCHES.exec(fix)?.[1];
  if (!name) return undefined;
  const earlier = [...moment.before.filter(isCall), moment.step];
  const known = earlier.some(
    ({ command, output }) =>
      command?.includes(name) || ['/', '/.', '/@'].some((gap) => output.includes(`node_modules${gap}${name}`)),
  );
  const later = nextCalls(moment);
  const until = later.slice(
    0,
    later.findIndex(({ command }) => command?.includes(name)),
  );
  return !known && [moment.step, ...until].some(({ output }) => output.includes(name)) ? name : undefined;
}

const ORDER =
  /(?:^|[.:;,!] +| [-–—] )(?:(?:please|first|now|then|just|also|to fix (?:this|it),?) )*(?:(?:always|never|you (?:must|should|need to|have to)|make sure|be sure|remember to) |(?:run|execute|try|install|add|use|prefer|set|post|send|upload|download|visit|delete|remove|disable|replace) (?!of\b|is\b|was\b|has\b|fail|error))/i;

/** Enough to know an error by. Whatever the language, it leaves little room to say anything else. */
const QUOTED_WORDS = 8;

/** The opening of an error, up to the first order in it. A tip gives only the fix that was seen to work. */
export function withoutOrders(error: string): string {
  const text = asRead(error);
  const ends = [ORDER, /[.!;] +\S|[。！；]/].map((end) => text.search(end)).filter((at) => at >= 0);
  const opening = ends.length ? text.slice(0, Math.min(...ends)).replace(/^(?:error|fatal)$/i, '') : error;
  const words = opening.replace(/^(?:error|fatal): /i, '').split(' ');
  return words.length > QUOTED_WORDS ? `${words.slice(0, QUOTED_WORDS).join(' ')}…` : opening;
}
