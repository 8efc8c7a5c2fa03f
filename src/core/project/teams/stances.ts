// What a tip tells you to do and not to do, clause by clause. Two tips clash, however the rest is worded, where one
// advises all that the other forbids. The patterns are English only.
import { perWord, termsOf } from '../../recall/terms';
import {} from '../../text/collections';

export interface Stances {
  /** Each is the terms of one clause, in their order. A command or flag in backticks is one term. */
  advice: string[][];
  bans: Ban[];
}

interface Ban {
  terms: string[];
  /** In "install with pnpm, not npm", the ban is of `npm` in the place of one of these. */
  beside?: string[];
}

const SUBJECT = String.raw`(?:(?:you|we|please|always|be sure to|make sure to|remember to) )*`;
const FORBIDS = new RegExp(
  String.raw`^${SUBJECT}(?:never|(?:do|must|should|can) ?n[o']t(?: ever| bother(?: to)?)?|(?:must|should) never|avoid|stop|refrain from|(?:there is )?no need to) `,
);
const ASKS = new RegExp(`^${SUBJECT}(?:(?:must|should|need to|have to)(?: always)? )?`);
/** Verbs that say only "do it", and their opposites. */
const DOES =
  /^(?:us(?:e|ing)|run(?:ning)?|call(?:ing)?|pass(?:ing)?|prefer|enabl(?:e|ing)|includ(?:e|ing)|allow(?:ing)?|keep(?:ing)?|(?:turn|switch)(?:ing)? on) /;
const UNDOES =
  /^(?:disabl(?:e|ing)|skip(?:ping)?|omit(?:ting)?|exclud(?:e|ing)|forbid(?:ding)?|leav(?:e|ing) out|(?:turn|switch)(?:ing)? off|forget(?: to)?) /;

/** Other ways of giving an order, each put as a plain one. */
const REWORDINGS: [RegExp, string][] = [
  [/^(.+?) (?:must|should|may|can) ?(?:n[o']t|never) be (\w+)/, 'never $2 $1'],
  [/^(.+?) (?:must|should|needs? to|ha(?:s|ve) to) (?:always )?be (\w+)/, '$2 $1'],
  [/^(.+?) (?:must|should) ?(?:n[o']t|never) run\b/, 'never run $1'],
  [/^(.+?) (?:must|should) (?:always )?run\b/, 'run $1'],
  [/^(.+?) (?:is|are) (?:forbidden|banned|unsafe|unnecessary|not (?:allowed|needed|required|safe))\b/, 'never $1'],
  [/^(.+?) (?:is|are) (?:required|mandatory|allowed|safe|fine)\b/, '$1'],
  [/^it(?: i|')s (?:safe|fine|best) to /, ''],
  [/^(?:ran|used) /, 'run '],
  [/^never (?:ran|used) /, 'never run '],
  [/^(enabl|disabl|includ|exclud)ed /, '$1e '],
  [/^(?:turn|switch|keep|leave) (?!on |off )(.+?) (?:on(?=$| (?:when|in|for|during) )|enabled)/, 'enable $1'],
  [/^(?:turn|switch|keep|leave) (?!on |off )(.+?) (?:off|disabled)\b/, 'disable $1'],
  [/^prefer (.+?) (?:over|to) /, 'use $1 instead of '],
];
/** Most clauses have none of the words that those need. */
const MAY_REWORD = /\b(?:be|must|should|is|are)\b|^(?:it's|ran|used|never|\w+ed|turn|switch|keep|leave|prefer) /;
/** Opposites of manner. The first of each is read as the second, forbidden. */
const MANNERS = Object.entries({
  'serially|sequentially|one at a time|one by one': 'in parallel',
  'by hand|manually': 'automatically',
  outside: 'inside',
}).map(([words, opposite]) => ({ pattern: new RegExp(String.raw`\b(?:${words})\b`), opposite }));

const CLAUSE_END = /[;:!]|\.(?= |$)| [—–-] |,? (?:and then|then|but|and(?= (?:never|do not|don't|always) ))(?= )/;
const REASON = /,? \b(?:because|since|so|as it|as they|which|otherwise|or else)\b.*/;
const CONDITION = /^((?:when|whenever|if|in|on|for|to|during|while|before|after) [^,]+), (.+)/;
const CONTRAST = /,? (?:instead of|rather than|and not) |, (?:not|never) /;
/** "Never push without testing" does not forbid pushing. */
const EXCEPTION = /\b(?:without|unless|until|except|only|alone|just)\b/;
/** A longer clause is an explanation. */
const MAX_BAN = 8;

const termOf = perWord((word) => termsOf(word).join('+'));

/** Commands stand in the text as numbers in backticks, so that nothing in them is read as English. */
function termsIn(clause: string, commands: string[]): string[] {
  let order = '';
  return clause.split(/[ ,]+/).flatMap((word) => {
    // "A before B" has the same words as "B before A".
    if (word === 'before' || word === 'after') order = `${word} `;
    const command = word.includes('`') ? commands[Number(/`(\d+)`/.exec(word)?.[1])] : undefined;
    const term = command && /^-| /.test(command) ? command : termOf(command ?? word);
    return term && word !== 'always' ? order + term : [];
  });
}

function addClause({ advice, bans }: Stances, given: string, commands: string[]): void {
  const [, condition = '', main = given] = CONDITION.exec(given) ?? [];
  let plain = main.replace(REASON, '');
  if (MAY_REWORD.test(plain)) for (const [pattern, form] of REWORDINGS) plain = plain.replace(pattern, form);
  const [said = '', rejected] = plain.split(CONTRAST);
  let against = FORBIDS.test(said);
  let action = said.replace(against ? FORBIDS : ASKS, '');
  if (UNDOES.test(action)) against = !against;
  action = action.replace(UNDOES, '').replace(DOES, '');
  for (const { pattern, opposite } of MANNERS) {
    // "Never edit it by hand" does not say to edit it in some other way.
    if (!against && pattern.test(action)) [action, against] = [action.replace(pattern, opposite), true];
  }
  const terms = termsIn(`${action} ${condition}`, commands);
  if (!terms.length) return;
  if (against) {
    if (terms.length <= MAX_BAN && !EXCEPTION.test(action)) bans.push({ terms });
    return;
  }
  // A statement of fact, or one that is partly denied, advises nothing.
  if (/\b(?:is|are|was|has|fails?|breaks?|not|no|never)\b|n't\b/.test(action.split(/ (?:when|if|that) /)[0] ?? ''))
    return;
  const [done = '', left] = action.split(' without ');
  advice.push(left ? termsIn(`${done} ${condition}`, commands) : terms);
  if (left) bans.push({ terms: termsIn(`${done} ${left} ${condition}`, commands) });
  else if (rejected) bans.push({ terms: termsIn(rejected.replace(DOES, ''), commands), beside: terms });
}

export const isProhibition = (content: string): boolean => FORBIDS.test(content.toLowerCase());

export function stancesOf(content: string): Stances {
  const commands: string[] = [];
  const text = content
    .replace(/`([^`]+)` has no `(-[^`]+)` (?:flag|option)/g, 'never run `$1 $2`')
    .replace(/`([^`]+)`/g, (_, command: string) => `\`${commands.push(command.trim()) - 1}\``)
    .toLowerCase()
    .replaceAll('’', "'");
  const stances: Stances = { advice: [], bans: [] };
  for (const clause of text.split(CLAUSE_END)) addClause(stances, clause.trim(), commands);
  // A tip that also advises what it forbids has a rule and its exception, which is more than this can follow.
  const bans = stances.bans.filter((ban) => ban.terms.length && !stances.advice.some((own) => breaks(own, ban)));
  return { advice: stances.advice, bans };
}

/** What advice is about. "Run gitleaks before you commit secrets" does not say to commit them. */
const leadOf = (advice: string[]): string[] => advice.slice(0, 2);

function breaks(advice: string[], { terms, beside = [] }: Ban): boolean {
  const missing = beside.filter((term) => !advice.includes(term));
  if (!terms.every((term) => advice.includes(term)) || missing.length !== Math.min(beside.length, 1)) return false;
  const known = [...terms, ...beside.filter((term) => !missing.includes(term))];
  // One word alone, such as "commit", has too many uses.
  if (known.length === 1) return advice[0] === known[0] && (advice.length === 1 || /^-| /.test(known[0]!));
  return leadOf(advice).every((term) => known.includes(term));
}

export function forbidsAdvice({ bans }: Stances, { advice }: Stances): boolean {
  return bans.some((ban) => advice.some((terms) => breaks(terms, ban)));
}

/** A ban has a key in common with any advice that breaks it. */
export const keysOfAdvice = ({ advice }: Stances): string[] =>
  advice.flatMap((terms) => [...terms.slice(0, 1), leadOf(terms).sort().join('\n')]);

export function keysOfBans({ bans }: Stances): string[] {
  return bans.flatMap(({ terms, beside = [] }) => {
    const all = [...terms, ...beside].slice(0, 2 * MAX_BAN).sort();
    const pairs = all.flatMap((term, i) => all.slice(i + 1).map((other) => `${term}\n${other}`));
    return terms.length === 1 ? [...terms, ...pairs] : pairs;
  });
}
