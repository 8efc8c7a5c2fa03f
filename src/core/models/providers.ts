// Which model to use, from the user's settings and the original CLI's variables.

/** Providers that speak OpenAI's protocol, in the order in which their keys are looked for. */
export const HOSTED = {
  openai: {
    title: 'OpenAI',
    variable: 'OPENAI_API_KEY',
    url: 'https://api.openai.com/v1',
    model: 'gpt-6-luna',
    embeddingModel: 'text-embedding-3-small',
  },
  openrouter: {
    title: 'OpenRouter',
    variable: 'OPENROUTER_API_KEY',
    url: 'https://openrouter.ai/api/v1',
    model: 'google/gemini-3.5-flash-lite',
    embeddingModel: 'openai/text-embedding-3-small',
  },
  gemini: {
    title: 'Gemini',
    variable: 'GEMINI_API_KEY',
    url: 'https://generativelanguage.googleapis.com/v1beta/openai/',
    model: 'gemini-3.5-flash-lite',
    embeddingModel: 'gemini-embedding-2',
  },
} as const;

export const INSTALLED = ['claude', 'codex', 'gemini-cli'] as const;
export const PROVIDERS = ['openai', 'openrouter', 'gemini', 'compatible', ...INSTALLED, 'editor', 'none'] as const;

export type Hosted = keyof typeof HOSTED;
export type Installed = (typeof INSTALLED)[number];
export type Provider = (typeof PROVIDERS)[number];

export interface ModelChoice {
  /** Unset until the user chooses. In a terminal, a key in the environment then decides. */
  provider?: Provider;
  model?: string;
  embeddingModel?: string;
  /** Of a `compatible` server. */
  url?: string;
}

export interface Endpoint {
  provider: Hosted | 'compatible';
  title: string;
  url: string;
  key?: string;
  model: string;
  embeddingModel?: string;
  organization?: string;
  project?: string;
}

type Environment = Record<string, string | undefined>;

export function providerFromKeys(env: Environment): Hosted | 'compatible' | undefined {
  const hosted = (Object.keys(HOSTED) as Hosted[]).find((name) => env[HOSTED[name].variable]?.trim());
  return hosted ?? (env.OPENAI_BASE_URL && env.TIPS_MODEL ? 'compatible' : undefined);
}

/** `key` is the editor's. A key from the environment goes only to the address that the environment pairs it with. */
export function endpointOf(
  provider: Hosted | 'compatible',
  choice: ModelChoice,
  env: Environment,
  key?: string,
): Endpoint {
  const model = env.TIPS_MODEL || choice.model;
  const embeddingModel = env.TIPS_EMBEDDING_MODEL || choice.embeddingModel;
  if (provider === 'compatible') {
    const url = choice.url ?? env.OPENAI_BASE_URL ?? '';
    return {
      provider,
      title: URL.canParse(url) ? new URL(url).host : url,
      url,
      key: key ?? env.TIPS_API_KEY,
      model: model ?? 'default',
      embeddingModel,
    };
  }
  const usual = HOSTED[provider];
  const moved = provider === 'openai' && !key && env.OPENAI_BASE_URL ? env.OPENAI_BASE_URL : undefined;
  return {
    provider,
    title: moved && URL.canParse(moved) ? new URL(moved).host : usual.title,
    url: moved ?? usual.url,
    key: key ?? env[usual.variable]?.trim(),
    model: model ?? usual.model,
    embeddingModel: embeddingModel ?? usual.embeddingModel,
    ...(provider === 'openai' && { organization: env.OPENAI_ORG_ID, project: env.OPENAI_PROJECT_ID }),
  };
}
