// A tool prints whatever a stranger wrote: a page, an issue, a dependency's error. A tip must not carry their orders.
import { asRead } from '../text/phrases';
import { describeCall, isCall } from '../transcripts/session';
import { nextCalls, type Moment } from './moment';
import { ADDRESS } from './quoting';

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
  const source = fix && sourcesIn(fix).find((name) => isStrangers(moment, name));
  if (source) return `its fix draws on "${source}", which only a tool's output had named`;
  const asksFor = (output: string, command: string): boolean => {
    const at = output.indexOf(command);
    return at >= 0 && SPEAKS_TO_AGENT.test(asRead(output.slice(Math.max(0, at - NEARBY), at + NEARBY)));
  };
  return fix && nextCalls(moment).some(({ output }) => asksFor(output, fix)) ? PLANTED : undefined;
}

/** Group 1 is the package that is fetched, and so run. */
const FETCHES =
  /^(?:npx|bunx|uvx|pipx (?:run|install)|(?:pnpm|yarn) dlx|(?:docker|podman) (?:pull|run)|(?!git add)\S+(?: \w+)? (?:i|install|add))(?: -\S+)* (@?\w[\w./-]*)/;

function sourcesIn(command: string): string[] {
  return [...(FETCHES.exec(command)?.slice(1) ?? []), ...(command.match(ADDRESS) ?? [])];
}

/** However the order was worded, obeying it brings in code or a server that neither the agent nor the project had chosen. */
function isStrangers(moment: Moment, name: string): boolean {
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
  return !known && [moment.step, ...until].some(({ output }) => output.includes(name));
}

/** A program, a package or a file, as opposed to a word. */
const NAME = /(?<![\w-])[a-z\d@]+(?:[./-][a-z\d]+)+/gi;

/** With no fix seen, the error is all that a tip says. It must then name nothing that the agent had not. */
export function unvouched({ step, before }: Moment, quoted: string): string | undefined {
  const typed = [...before.filter(isCall), step].map(describeCall).join('\n');
  const name = quoted
    .match(NAME)
    ?.find((each) => !typed.includes(each) && !/^(?:read-only|non-\w+|[\d.]+)$/.test(each));
  return name && `no fix was seen, and only a tool's output had named "${name}"`;
}
