// Harbor's Agent Trajectory Interchange Format. It has no field for failure, so the wording of a result decides.
import { groupBy } from '../../text/collections';
import { asObject, asObjects, asString, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { DocumentReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { addUsage, readProse } from './shared/messages';
import { anyResult } from './shared/wordings';

export const atif: DocumentReader = {
  kind: 'document',
  format: 'atif',
  agent: 'ATIF',
  claims: (document) => asString(asObject(document).schema_version).startsWith('ATIF'),
  read(document, log) {
    const { session_id: id, agent, steps, final_metrics: totals } = asObject(document);
    log.identify({ id: asString(id), agent: asString(asObject(agent).name) });
    for (const step of asObjects(steps)) {
      log.at(step.timestamp);
      if (step.source === 'user') log.say('prompt', textOfContent(step.message));
      else if (step.source === 'agent') readAgentStep(step, log);
    }
    log.setTokens(asObject(totals).total_prompt_tokens, asObject(totals).total_completion_tokens);
  },
};

function readAgentStep(step: JsonObject, log: SessionLog): void {
  addUsage(step.metrics, log);
  log.say('thought', asString(step.reasoning_content));
  readProse(textOfContent(step.message), log);
  const calls = asObjects(step.tool_calls).map((call) =>
    log.call({
      id: asString(call.tool_call_id),
      idsRepeat: true,
      tool: asString(call.function_name),
      input: call.arguments,
    }),
  );
  const results = groupBy(asObjects(asObject(step.observation).results), (result) => asString(result.source_call_id));
  const unnamed = results.get('') ?? [];
  results.delete('');
  // One screen can answer several commands. It goes to the last of them, and the others stay unknown.
  const waiting = calls.filter((call) => !results.has(call.id));
  const commands = waiting.filter((call) => call.command);
  const takers = (unnamed.length < waiting.length && commands.length ? commands : waiting).slice(-unnamed.length);
  const inOrder = new Map(takers.map((call, i) => [call, unnamed[i]]));
  for (const call of calls) {
    const result = results.get(call.id)?.[0] ?? inOrder.get(call);
    if (result) log.result(call, anyResult(textOfContent(result.content).replace(/^New Terminal Output:/, '')));
  }
}
