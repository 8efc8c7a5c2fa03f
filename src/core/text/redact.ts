// Secret scanners look for vendors' exact formats, and asynchronously. Transcripts also hold home-made secrets that
// only their context gives away (`DB_PASSWORD=…`, `-u me:…`), and every step is cleaned as it is read, so these are
// our own patterns. Each is linear in the length of the text.

const REDACTED = '[REDACTED]';

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,40}-----|$)/g;

const VENDOR_TOKEN = new RegExp(
  `\\b(?:${[
    'sk-[\\w-]{16,}',
    '[sr]k_(?:live|test)_\\w{8,}',
    '(?:gh[pousr]|github_pat|hf|gsk|whsec|dop_v1|shp(?:at|ss|ca)|lin_api|sbp)_[A-Za-z0-9]\\w{15,}',
    'npm_[A-Za-z0-9]{30,}',
    '(?:glpat|xox[a-z]|xapp|xai|GOCSPX)-[\\w-]{10,}',
    'pypi-Ag[\\w-]{16,}',
    '(?:AKIA|ASIA)[A-Z0-9]{16}',
    'AIza[\\w-]{20,}',
    '(?:SG|ya29|hvs)\\.[\\w.-]{20,}',
    'eyJ[\\w-]{8,}(?:\\.[\\w-]*){0,2}',
  ].join('|')})`,
  'g',
);

const VALUE = String.raw`(?:\\?"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'\x60&;,)]+)`;
const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|[_-](?:pass|pwd?|key|pat|dsn)\b|secret|token|(?:api|access|private|account)key|credentials?|auth\b)`;

/** The secret is whatever follows group 1. */
const IN_CONTEXT = new RegExp(
  `(${[
    String.raw`${SECRET_NAME}(?:[_-]?(?:key|base|id|value))*(?:\\?["'])?[ \t]{0,8}(?:=>|:=|[=:])[ \t]{0,8}`,
    String.raw`--[a-z-]{0,24}(?:password|passwd|passphrase|pass|secret|token|api-?key|access-key|auth)[ \t]{1,8}(?!-)`,
    String.raw`password (?:is|was) `,
    String.raw`-(?<= -)(?:Password|ApiKey|(?:Access)?Token|ClientSecret) (?![-(])`,
    String.raw`ConvertTo-SecureString (?:-(?:String|AsPlainText|Force) ){0,3}(?![-(])`,
    String.raw`setx(?<=\bsetx) \w{0,40}${SECRET_NAME} `,
    String.raw`SetEnvironmentVariable\(["']\w{0,40}${SECRET_NAME}["'], ?`,
    String.raw`;pwd=`,
    String.raw`authorization(?:\\?["'])?: {0,4}(?:\\?["'])?(?:(?:bearer|basic|token|digest) )?`,
    String.raw`bearer (?=\S{16})`,
    String.raw`[?&](?:key|sig|signature|pwd|code)=`,
    String.raw`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/`,
  ].join('|')})(${VALUE})`,
  'gi',
);

/** Every case above has one of these. Most texts have none, and a hook is then spared compiling the pattern. */
const CONTEXT_CUE = /pass|pw|key|pat\b|dsn|secret|token|credential|auth|securestring|bearer|sig|code=|hooks/i;

const AFTER_PROGRAM = new RegExp(
  String.raw`\b((?:mysql\w*|mariadb)\b[^\n|;&]{0,200}? -p|(?:sshpass|mongo(?:sh)?|login)\b[^\n|;&]{0,200}? -p ?|(?:sqlcmd|bcp)\b[^\n|;&]{0,200}? -P ?|redis-cli\b[^\n|;&]{0,200}? -a |curl\b[^\n|;&]{0,400}? (?:-u|--user) ?["']?[^\s:]{0,80}:|configure set \w{0,40}(?:key|token) |config set \S{0,120}(?:[tT]oken|password) )(${VALUE})`,
  'g',
);
/** The same for those. */
const PROGRAM_CUE = / -(?:[pPau]|-user)| set /;

/** Commits and checksums are hex too, so it takes a word for a credential right before it, or a place in a URL. */
const HEX_SECRET = new RegExp(
  `(${[
    String.raw`(?:(?:api|app|access|auth|secret|private|license|signing|encryption|master|admin|client)[ _-]?(?:key|token|secret)|(?<![a-z/-])(?:token|secret|password|passphrase|credential))(?: (?:is|was|value|set to|for [\w.-]{1,40})){0,2}(?:[ \t"'\x60(\[<>|*,=]{1,12}|["'*]{0,2}:\s{0,12}["'\x60]?)`,
    String.raw`\b(?:login|add-authtoken) `,
    String.raw`://(?=[\da-f-]{20,128}@)`,
  ].join('|')})[\\da-f]{8}[\\da-f-]{12,}\\b`,
  'gi',
);
const HEX_RUN = /[\da-f]{12}/i;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,100}:)([^\s/]{1,200})(?=@)/g;
const COOKIE = /\b([Cc]ookie: )([^\n"']+)/g;
const LONG_RUN = /(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{20,}={0,2}/g;
/** Long enough, and with enough capitals, to be worth a closer look. Most paths are not. */
const RANDOM_RUN = /^(?=[^=]{24})(?:[^A-Z]*[A-Z]){5}/;

/** Values that stand for a secret, or plainly are none. */
const PLACEHOLDER = /^(?:\\?["'])?(?:[$<{*=]|%\w+%|\[REDACTED|(?:true|false|null|none|undefined|string|required)\W*$)/i;

function hideValue(whole: string, context: string, value: string): string {
  // "Unexpected token: else" and "the password is wrong" are prose. After `password:` a plain word is the password.
  const prose =
    /(?:: +|is |was )$/.test(context) && !/^(?:pass\w+|secret)\W*: /i.test(context) && /^[a-z]+\.?$/.test(value);
  return prose || PLACEHOLDER.test(value) ? whole : context + REDACTED;
}

/** Base64-like noise mixes cases and digits far more often than a name or a path does. */
function looksRandom(run: string): boolean {
  let [upper, lower, changes, last] = [0, 0, 0, ''];
  for (const character of run) {
    const kind =
      character >= 'a'
        ? 'lower'
        : character === '_'
          ? ''
          : character >= 'A'
            ? 'upper'
            : character >= '0' && character <= '9'
              ? 'digit'
              : '';
    upper += Number(kind === 'upper');
    lower += Number(kind === 'lower');
    // A capital followed by a small letter is how any word starts.
    changes += Number(kind !== last && kind !== '' && last !== '' && !(last === 'upper' && kind === 'lower'));
    last = kind;
  }
  return Math.min(upper, lower) >= 0.18 * run.length && changes >= 0.24 * run.length;
}

/** Only the tokens that their own shape gives away. */
export function withoutTokens(text: string): string {
  return text.replace(VENDOR_TOKEN, REDACTED);
}

export function redact(text: string): string {
  let safe = withoutTokens(text.includes('PRIVATE KEY') ? text.replace(PRIVATE_KEY, REDACTED) : text);
  if (safe.includes('@')) safe = safe.replace(URL_PASSWORD, hideValue);
  if (safe.includes('ookie: ')) safe = safe.replace(COOKIE, hideValue);
  if (CONTEXT_CUE.test(safe)) safe = safe.replace(IN_CONTEXT, hideValue);
  if (PROGRAM_CUE.test(safe)) safe = safe.replace(AFTER_PROGRAM, hideValue);
  let hasHex = false;
  safe = safe.replace(LONG_RUN, (run) => {
    hasHex ||= HEX_RUN.test(run);
    return RANDOM_RUN.test(run) && looksRandom(run) ? REDACTED : run;
  });
  return hasHex ? safe.replace(HEX_SECRET, `$1${REDACTED}`) : safe;
}
