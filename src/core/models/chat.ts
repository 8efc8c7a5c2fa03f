import { Problem } from '../text/problem';

export interface ChatRequest {
  system: string;
  user: string;
  /** The JSON Schema of the reply. A provider that can't enforce it still sees it in the prompt. */
  schema: Record<string, unknown>;
}

export interface ChatReply {
  text: string;
  /** Input and output together, where the provider says. */
  tokens?: number;
}

export interface Chat {
  /** For people: "gpt-6-luna at OpenAI". */
  name: string;
  /** How many characters of a transcript one request may hold. */
  room: number;
  /** Throws a ModelProblem. */
  ask(request: ChatRequest, signal?: AbortSignal): Promise<ChatReply>;
}

/** About 10,000 tokens. Any hosted model takes more, but attends to it less well. */
export const AMPLE_ROOM = 36_000;

export class ModelProblem extends Problem {
  constructor(
    message: string,
    /** True when it was this one reply that was bad, and the next request may well succeed. */
    readonly thisReplyOnly = false,
  ) {
    super(message);
  }
}

/** For providers that take one text and no schema. */
export function asOnePrompt({ system, user }: ChatRequest): string {
  return `${system}\n\n${user}`;
}
