export type TokenCounter = (text: string) => number;

/** The o200k tokenizer takes 200 ms to load, so it is loaded only when a count is needed. */
export async function tokenCounter(): Promise<TokenCounter> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // `<|endoftext|>` in a tip is text like any other.
  return (text) => countTokens(text, { disallowedSpecial: new Set() });
}
