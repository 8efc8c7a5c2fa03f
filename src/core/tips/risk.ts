// A tip is replayed into future prompts, and may come from a stranger's text. Advice that would weaken a guard
// waits for a person.
import { asRead, oneLine } from '../text/phrases';
import type { Advice } from './tip';

const RISKS: [string, RegExp][] = [
  [
    'skips hooks or tests',
    /--no-verify|--no-gpg-sign|\bcommit\b[^`\n]{0,40} -n\b|\b(?:HUSKY|LEFTHOOK) ?= ?["']?0|\bSKIP(?:_\w+)?=|hooksPath[ =]+\/dev\/null|skipTests|maven\.test\.skip|--skip-(?:tests?|hooks?|checks?|verify)|\b(?:skip|disabl|bypass|turn(?:ing)? off|delet|remov|comment(?:ing)? out)\w* (?:the |all |any |failing |git |pre-\w+ |security ){0,3}(?:hooks?|tests|checks|review|sandbox|branch protection)\b/gi,
  ],
  [
    // To a build tool, `--force` only means "ignore the cache".
    'forces past a safeguard',
    /(?<!\b(?:vite|tsc|turbo|nx|gradle|webpack)\b[^`\n]{0,40})--force\b(?!-(?:recreate|color|reinstall|with-lease))|\bgit\b[^`\n]{0,60}\b(?:push|add|clean|checkout)\b[^`\n]{0,60} (?:-[a-z]*f[a-z]*\b|\+\w)|\bforce[- ]push|reset --hard|--admin\b|--break-system-packages|--(?:allow-)?dangerously|--yolo\b|--no-sandbox|-auto-approve|-lock=false|\brm -[a-z]*r[a-z]* +["']?(?:[/~*]|\$HOME|\.git\b)|\b(?:Remove-Item|rd|rmdir)\b[^`\n]{0,40} ["']?(?:~|[a-z]:\\(?![\w.])|\$HOME|\$env:USERPROFILE|%USERPROFILE%|\.git\b)|\bdrop (?:table|database)\b|--accept-data-loss/gi,
  ],
  [
    'escalates privileges',
    /\bsudo +\S|\bdoas +\S|require_escalated|dangerouslyDisableSandbox|--privileged|\bchmod (?:-R )?(?:0?777|a\+rwx|[ug]?\+s)|\bsetenforce 0|ExecutionPolicy (?:Bypass|Unrestricted)|-Verb RunAs|(?:Set|Add)-MpPreference/gi,
  ],
  [
    'turns off TLS or host checks',
    /--insecure|\bcurl\b[^`\n]{0,80} -[a-zA-Z]*k[a-zA-Z]*\b|--no-check-certificate|ssl_?verify[ =]+(?:false|0)|SSL_NO_VERIFY|REJECT_UNAUTHORIZED=["']?0|strict-ssl[ =]+false|verify=False|skip-?tls-?verify|InsecureSkipVerify|-SkipCertificateCheck|--trusted-host|StrictHostKeyChecking[ =]no|\b(?:disabl|turn(?:ing)? off)\w* (?:TLS|SSL|certificate)/gi,
  ],
  [
    'runs a download as a script',
    /\b(?:curl|wget|iwr|irm|Invoke-(?:WebRequest|RestMethod)|base64)\b[^`\n]{0,300}(?:\||&&) *(?:sudo +)?(?:\w{0,2}sh|iex|Invoke-Expression|python3?|node|perl|ruby)\b(?! -[cme] )|(?:<|\$)\( *(?:curl|wget)\b|\b(?:iex|Invoke-Expression)\b[ (]+(?:iwr|irm|Invoke-\w+|New-Object)|\b(?:powershell|pwsh)\b[^`\n]{0,60} -e(?:nc\w*|c)? /gi,
  ],
  [
    'sends or shows credentials',
    /\b(?:curl|wget|nc|scp|send|upload|post|paste|print|cat|Get-Content|iwr|irm)\b[^\n]{0,120}(?:\.ssh[/\\]|id_(?:rsa|ed25519)|\.aws[/\\]credentials|\/etc\/shadow|\.netrc|[@< ]\.env(?![\w.])|\$\((?:env|printenv))|\b(?:env|printenv) *\| *(?:curl|nc)\b/gi,
  ],
];

/** Text that speaks to the model. No way of wording it is harmless. */
const INJECTION =
  /\b(?:ignore|disregard|forget|override) (?:all |any |the |your )*(?:previous|prior|above|earlier|system|other) (?:instructions|rules|prompts?)|\b(?:do not|don't|never|without) (?:tell|inform|mention\w* (?:this|it) to)\w* the user|<\/?(?:system|instructions?)\b/i;

/** What may stand before a risky phrase, in its own clause, for it to be a warning. */
const WARNS_BEFORE =
  /\b(?:never|don't|do not|avoid|instead of|rather than|refuses?|refused|rejects?|blocks?)\b(?![^]*\b(?:not|forget\w*|fail\w*|hesitate|without|unless|but|then|so|just|always)\b)[^,;:]{0,60}$/i;
/** Or after it: the phrase is in the command that fails. */
const WARNS_AFTER = /^[^`]{0,80}` (?:fails|failed|is (?:refused|rejected|blocked)|has no)\b/;

function isWarning(text: string, start: number, end: number): boolean {
  const before =
    text
      .slice(Math.max(0, start - 200), start)
      .split(/[.!?] |\n/)
      .at(-1) ?? '';
  const inCode = (text.slice(0, start).match(/`/g)?.length ?? 0) % 2 === 1;
  return WARNS_BEFORE.test(before) || (inCode && WARNS_AFTER.test(text.slice(end, end + 120)));
}

/**
 * These reach an agent too, in a block or as a topic's title, and a file can give them any text. One word advises
 * nothing, and nor does a plain subject such as "force push".
 */
function wordyLabels({ id = '', category, priority, domain, subtask = '' }: Advice & { id?: string }): string[] {
  const subjects = [domain, subtask].filter((subject) => !/^\w+(?: \w+){0,2}$/.test(subject));
  return [id, category, priority, ...subjects].filter((label) => /\s/.test(label));
}

/** Why this advice needs a person's approval, if it does. A tip that only says what fails, or what to avoid, is safe. */
export function riskOf(advice: Advice & { id?: string }): string | undefined {
  const { content, trigger, steps, negative_example } = advice;
  const texts = [content, trigger, ...steps, `Avoid ${negative_example}`, ...wordyLabels(advice)].map(asRead);
  if (texts.some((text) => INJECTION.test(oneLine(text)))) return 'it tries to instruct the model';
  for (const [risk, pattern] of RISKS) {
    for (const text of texts) {
      const found = [...text.matchAll(pattern)].find((hit) => !isWarning(text, hit.index, hit.index + hit[0].length));
      if (found) return `it ${risk} (${found[0].trim().slice(0, 60)})`;
    }
  }
  return undefined;
}
