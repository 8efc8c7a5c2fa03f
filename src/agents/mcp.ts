import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod/mini';
import { version } from '../../package.json';
import { checkForAgent, findForAgent, proposeTip, reportOutcome } from '../core/project/recall/agentRequests';
import { unaskedModels, type Models } from '../core/project/models/models';
import type { Project } from '../core/project/project';
import { historyForAgent } from '../core/project/topics/answers';
import { clean } from '../core/text/clean';
import { oneLine } from '../core/text/phrases';
import { VERDICTS } from '../core/tips/effectiveness';

/** Some clients show the model only the tools' names, and this. */
const INSTRUCTIONS = [
  'Short tips on mistakes that coding agents have made in this project.',
  'Call find_tips before you start a task, and again with the error when a command fails.',
  'Call check_plan with a command, a script or your plan before you run anything costly.',
  'Call report_outcome once you have acted on a tip.',
  'Call topic_history only to learn how a practice or a view here has changed, and why.',
  'Call propose_tip only for a lesson whose cause will outlast this session.',
].join(' ');

const MAX_TEXT = 20_000;
const described = (description: string, limit = 600): z.ZodMiniString =>
  z.string().check(z.maxLength(limit), z.describe(description));

/** Serves on standard input and output, until the client closes them. */
export async function serveMcp(project: Project): Promise<void> {
  const server = new McpServer({ name: 'trajectory-tips', version }, { instructions: INSTRUCTIONS });
  const agent = (): string => oneLine(clean(server.server.getClientVersion()?.name ?? 'an MCP client', 80));
  const models = (): Models => unaskedModels(project);
  const text = async (work: Promise<string>): Promise<{ content: { type: 'text'; text: string }[] }> => ({
    content: [{ type: 'text', text: await work }],
  });
  const writes = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

  server.registerTool(
    'find_tips',
    {
      description: 'Find the tips that apply to a task, a command or an error in this project. Often none does.',
      inputSchema: {
        task: described('What you are about to do, or the error that you got', MAX_TEXT),
        max_tokens: z.optional(z.int().check(z.gte(20), z.lte(8000))),
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ task, max_tokens }) => text(findForAgent(project, agent(), task, models(), max_tokens)),
  );
  server.registerTool(
    'check_plan',
    {
      description: 'Find the steps of a command, a script or a plan that are known to fail here. Nothing is run.',
      inputSchema: { plan: described('A command, a script, or a plan in prose', MAX_TEXT) },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ plan }) => text(checkForAgent(project, agent(), plan)),
  );
  server.registerTool(
    'report_outcome',
    {
      description: 'Say whether a tip that you were given helped, did not help, or did not apply.',
      inputSchema: { id: described("The tip's id"), outcome: z.enum(VERDICTS) },
      annotations: writes,
    },
    ({ id, outcome }) => text(reportOutcome(project, agent(), id, outcome)),
  );
  server.registerTool(
    'propose_tip',
    {
      description: 'Propose a tip for later sessions. No agent gets it until the user has approved it.',
      inputSchema: {
        content: described('What fails or works here, in one or two sentences'),
        trigger: z.optional(described('When it applies')),
        steps: z.optional(z.array(described('What to do')).check(z.maxLength(6))),
        negative_example: z.optional(described('What to avoid')),
      },
      annotations: writes,
    },
    (draft) => text(proposeTip(project, agent(), draft, models())),
  );
  server.registerTool(
    'topic_history',
    {
      description: 'Show how the position on a topic has changed, with dates and causes. Only the current one holds.',
      inputSchema: { topic: described('A topic, such as "run tests", or a question about one') },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ topic }) => text(historyForAgent(project, topic)),
  );
  await server.connect(new StdioServerTransport());
}
