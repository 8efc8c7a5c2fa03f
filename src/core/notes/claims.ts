// Sentences that answer a standing question: "the project's main risk is latency". The patterns are English only.
// Most of what an agent calls "the main problem" is about that hour's task, so a claim must show that it is not.
import { termsOf } from '../recall/terms';

export interface Claim {
  /** The same for every wording of the question: `main risk`, `root cause of the flaky login test`. */
  subject: string;
  /** The answer, without the reasons or the old answer that came with it. */
  value: string;
  /** `stated`: it says what it is about. `plain`: it doesn't, but it is said for its own sake. `passing`: neither. */
  scope: 'stated' | 'plain' | 'passing';
  /** It says that the answer is new, or that it is not. */
  stance?: 'revises' | 'keeps';
}

/** The answer to these describes the project. The answer to any other question may be an order. */
const DESCRIBING = 'risk|threat|danger|bottleneck|constraint|weakness|cost driver';
const PASSING = 'problem|issue|concern|worry|challenge|blocker|obstacle|cause|culprit';
const DIRECTING = 'priority|goal|focus|objective|strategy|source of truth';
/** These all ask one question. */
const RISK = 'risk|threat|danger|concern|worry';
const NOUNS = `${DESCRIBING}|${PASSING}|${DIRECTING}`;

const RANK =
  '(?:single )?(?:main|biggest|primary|top|key|greatest|largest|chief|principal|dominant|leading|central|major|highest|real|actual|true|root|number[- ]one|#1|most (?:serious|important|pressing|significant|urgent))';
const CHOSEN = 'default|preferred|standard|chosen';
const WHOLE = '(?:project|team|product|codebase|repo|repository|system|service|app|application|platform)';
const OWNER = `(?<owner>our|(?:the|this|our) (?:[\\w-]+ )?[\\w-]+'s|the|my)`;
const WHEN =
  '(?:right now|now|today|currently|at (?:this (?:point|stage)|the moment|present)|overall|here|still|really|actually|clearly|definitely|therefore|this (?:week|month|quarter)|going forward)';
const HEAD = `(?:(?:current|new|overall) )?(?<rank>${RANK} )?(?:(?:remaining|current|open|overall) )?(?<kind>[\\w-]+ )??(?<noun>${NOUNS})`;
const SCOPE = `(?: (?:of|for|to|in|on|behind|facing|with) (?<scope>[^,;:]{2,60}?))??`;
const IS = `(?:is|remains|(?:has|have) (?:now )?(?:become|(?:shifted|moved|changed)(?: again)?(?: from [^,;:]{2,40}?)? to)|(?:turns|turned) out to be|(?:continues|appears|seems) to be|has emerged as|poses|represents|lies in|comes from)`;
const OPENING = '(?:^|[,;:—–] ?|\\b(?:that|so|but|and|think|believe|conclude|say|now|shows?|showed|means|confirms?) )';

const FORMS = [
  `\\b${OWNER} ${HEAD}${SCOPE}(?:,? ${WHEN},?)* ${IS}(?: ${WHEN})*:? (?<value>.+)`,
  `${OPENING.replace('|and', '')}(?<value>(?!that )(?:(?!(?:shows?|showed|means|confirms?) )[^\\s,;:]+ ){0,4}?[^\\s,;:]+?)(?:, (?:not|rather than) [^,]{2,40},)?(?: ${WHEN})* ${IS}(?: ${WHEN})* ${OWNER} ${HEAD}${SCOPE}(?: ${WHEN})*(?:[,;:—–(]|\\.?$| (?:because|since|after|not)\\b)`,
  `${OPENING}(?:${OWNER} )?${HEAD}${SCOPE}(?: ${WHEN})*: (?<value>.+)`,
  // Any other thing that the project is said to have one of: "our default database is Postgres".
  `${OPENING}(?<owner>our|(?:the|this) ${WHOLE}'s) (?<rank>main |primary |(?=${CHOSEN}))(?<noun>(?:[a-z-]+ ){0,2}?[a-z-]+)(?: ${WHEN})* ${IS}(?: ${WHEN})* (?<value>.+)`,
].map((form) => new RegExp(form, 'i'));

const TITLE = `((?:the|our) [\\w' -]{0,30}?(?:${NOUNS})[\\w' -]{0,30}?)`;
const THING = '([^,;:.—–]{2,50}?)';
/** Other ways of saying it, each put into one of those forms. */
const REWORDINGS = [
  [`\\bthe ((?:[\\w-]+ ){1,3}(?:${NOUNS})) (?:that )?(?:we (?:face|have|run)|facing us)\\b`, 'our $1'],
  [`\\b(${NOUNS})(?: (?:that )?I (?:can )?see|, (?:as I see it|in my (?:view|opinion)|I (?:think|believe)),)`, '$1'],
  [`\\b(?:points? to|identifie[sd]|singles out) ${THING} as ${TITLE}(?=[,;:.]|$)`, 'shows that $2 is $1'],
  [
    `${THING} is (?:no longer|not) ${TITLE}(?: any ?more)? ?[,;:.—–] ?(?:but |and )?(?:it(?:'s| is)(?: now)? ${THING}|${THING} is(?: now)?)\\.?$`,
    ' $2 is now $3$4, not $1.',
  ],
  [`${THING} has (?:now )?(?:overtaken|replaced|displaced) ${THING} as ${TITLE}\\.?$`, ' $3 is now $1, not $2.'],
  [`\\b(?:I|we) (now )?(?:consider|see|regard|rate) ${THING} (?:as |to be )?${TITLE}(?=[,;:.]|$)`, '$3 is $1$2'],
].map(([pattern = '', form = '']) => ({ pattern: new RegExp(pattern, 'i'), form }));

/** Nearly every text fails this, and is then not split into sentences at all. */
export const MAY_CLAIM = new RegExp(`\\b(?:${NOUNS})\\b|(?:\\bour|['’]s) (?:main|primary|${CHOSEN}) `, 'i');

const UNSURE =
  /\?$|\b(?:if|whether|unless|might|may|could|would|maybe|perhaps|suppose|assum\w+|for example|e\.g|let me|doubt|not (?:sure|true|think)|don't (?:think|believe)|thought|used to|previously|originally|earlier I|(?:wrong|false|mistake) to|(?:apart|aside) from|other than|besides)\b/i;
const REVISES = /\b(?:now|no longer|any ?more|not|shifted|moved|changed|become|turn(?:s|ed) out|revis\w+|wrong|new)\b/i;
/** Right after the answer: "staffing now", "data quality, not latency". */
const CONTRASTS = /^[ ,—–]*(?:now|not|rather than|instead|and no)\b/i;
const KEEPS = /\b(?:still|remains|continues)\b/i;
/** "no longer latency but data quality", "not latency; it is data quality" */
const DENIAL = /^(?:no longer|not) .{2,60}?(?:,? but(?: rather)?|[,;:—–.] ?(?:it(?:'s| is)|but))(?: now)? /i;
const OPINION = /^(?:I|we) (?:now )?(?:think|believe) (?:that )?/i;
const END_OF_VALUE =
  /[,;:(—–!]| - |\.(?: |$)| (?:because|since|after|as|given|which|so|not|rather than|instead of|now|and not|due to|based on|these days|for now|right now|at the moment)\b/i;
const NO_VALUE =
  /^(?:not|no|now|that|this|it|its|what|which|how|when|where|why|here|there|they|clear|obvious|unclear|unknown|unchanged|the same|the following|in|on|at|also|just|likely|probably|low|high|small|gone|fixed|(?:re)?solved|addressed|mitigated|confirmed|identified|removed|reduced|handled|covered|\w+[^e]ed (?:by|in|to|on|above|below))(?:'s)?(?: |$)/i;
/** A scope that points at the work in hand names nothing that another session could mean too: "the test failure". */
const AT_HAND =
  /^(?:this|that|these|those|it|your|my|you|me|now|each|both)\b|^the \S+$|^(?:the )?(?:(?:fail\w+|broken|remaining|flaky|unit|test|build|ci|lint|type|error|bug|crash|issue|problem|job|check)(?:e?s)?(?: |$))+$/i;
/** A plain answer names a thing. A longer one is an explanation of the task in hand. */
const PLAIN_WORDS = 4;
/** With more words than this round it, it is a step in an argument. */
const PLAIN_SENTENCE = 25;
const MAX_VALUE_WORDS = 12;

const isOneOf = (nouns: string, noun: string): boolean => nouns.split('|').includes(noun);

export function describesOnly(subject: string): boolean {
  return new RegExp(`^(?:\\S+ ){1,2}(?:${DESCRIBING}|${PASSING})\\b`).test(subject);
}

/** `prompt` is what the user last asked: "what is the project's main risk?" makes its answer one about the project. */
export function claimIn(sentence: string, prompt = ''): Claim | undefined {
  const plain = REWORDINGS.reduce(
    (text, { pattern, form }) => text.replace(pattern, form),
    sentence.replace(/\b(is|was)n't\b/gi, '$1 not'),
  ).replace(/ {2,}/g, ' ');
  for (const form of FORMS) {
    const found = form.exec(plain);
    const claim = found && claimFrom(found, plain, prompt);
    if (claim) return claim;
  }
  return undefined;
}

function claimFrom(found: RegExpExecArray, sentence: string, prompt: string): Claim | undefined {
  const { owner = '', rank, kind = '', scope = '', value: rest = '' } = found.groups ?? {};
  const noun = found.groups?.noun?.toLowerCase() ?? '';
  const answer = rest.replace(DENIAL, '');
  const value = answer.replace(OPINION, '').split(END_OF_VALUE)[0]?.trim() ?? '';
  const words = value.split(' ').length;
  if (!termsOf(value).length || NO_VALUE.test(value) || words > MAX_VALUE_WORDS) return undefined;
  // A doubt after the answer, as in "latency, which could cost us users", takes nothing from it.
  const claimed = sentence.slice(
    0,
    Math.max(sentence.indexOf(value) + value.length, found.index + found[0].length - rest.length),
  );
  if (UNSURE.test(claimed.replace(/^.*\b(?:but|now)\b/i, '')) || sentence.endsWith('?')) return undefined;

  const whole = new RegExp(`^(?:(?:the|this|our) )?(?:[\\w-]+ )?${WHOLE}(?:'s)? ?$|^(?:our|us)$`, 'i');
  const ofProject = [owner, scope, kind].some((part) => whole.test(part));
  const named = whole.test(scope) ? '' : scope || (whole.test(owner) ? '' : (/^(.+)'s$/.exec(owner)?.[1] ?? ''));
  if (rank === undefined && !ofProject && !/^(?:bottleneck|source of truth)$/.test(noun)) return undefined;
  if (/ (?:is|was) /.test(named)) return undefined;
  if (named && AT_HAND.test(named) && (isOneOf(PASSING, noun) || !/^the /i.test(named))) return undefined;

  if (isOneOf(PASSING, noun) && !ofProject && !named) return undefined;
  const questions = prompt.match(new RegExp(`[^.?!\\n]{0,80}\\b${noun}s?\\b[^.?!\\n]{0,80}`, 'gi')) ?? [];
  const asked = questions.some((question) => new RegExp(`\\b(?:${WHOLE}|our)\\b`, 'i').test(question));
  // "The real constraint" is set against something that was said a moment ago.
  const isPlain =
    words <= PLAIN_WORDS &&
    sentence.split(' ').length <= PLAIN_SENTENCE &&
    !value.includes('`') &&
    !/^(?:real|actual|true) /i.test(rank ?? '') &&
    isOneOf(DESCRIBING, noun);
  const revises = REVISES.test(claimed) || CONTRASTS.test(sentence.slice(sentence.indexOf(value) + value.length));
  const head = noun === 'cause' ? 'root' : isOneOf(CHOSEN, noun.split(' ')[0] ?? '') ? '' : 'main';
  const subject = [
    head,
    whole.test(kind) ? '' : kind,
    isOneOf(RISK, noun) ? 'risk' : noun,
    named && `of ${named}`,
  ].join(' ');
  return {
    subject: subject.toLowerCase().replace(/[`"]/g, '').replace(/\s+/g, ' ').trim(),
    value,
    // "The migration" may be another one next month.
    scope: ofProject || (named && !AT_HAND.test(named)) || asked ? 'stated' : isPlain ? 'plain' : 'passing',
    stance: KEEPS.test(claimed) ? 'keeps' : revises ? 'revises' : undefined,
  };
}
