import { CLIENTS } from '../../agents/clients';
import { connect, disconnect, installationsOf, planConnection, type Plan } from '../../agents/connect/connect';
import { followUpdate, thisRuntime } from '../../agents/connect/launcher';
import { checkUp } from '../../agents/doctor';
import { exportRules, RULE_FILES } from '../../agents/ruleFiles';
import { findForAgent } from '../../core/project/recall/agentRequests';
import { loadCatalog } from '../../core/project/store/catalog';
import { rebuildPlaybook, refreshPlaybook } from '../../core/project/delivery/compile';
import type { Project } from '../../core/project/project';
import { suggestedTips } from '../../core/project/recall/standingBlock';
import { modelsOf } from './editorAccess';

export const agentMethods = {
  planConnection,
  disconnect,
  checkUp,
  exportRules,
  ruleFiles: (): typeof RULE_FILES => RULE_FILES,

  listAgents: (project: Project): { name: string; title: string; connected: boolean }[] =>
    CLIENTS.map(({ name, title }) => ({
      name,
      title,
      connected: installationsOf(project).some(({ agent }) => agent === name),
    })),

  async connect(project: Project, agent: string): Promise<Plan> {
    const plan = await connect(project, agent);
    await rebuildPlaybook(project);
    return plan;
  },

  /** Spares the next hook the wait. */
  async prepareHooks(project: Project): Promise<void> {
    if (!installationsOf(project).length) return;
    followUpdate(project, thisRuntime());
    await refreshPlaybook(project);
  },

  suggestedTips: async (project: Project): Promise<string[]> =>
    suggestedTips(project, await loadCatalog(project)).map(({ id }) => id),

  findForAgent: (project: Project, task: string): Promise<string> =>
    findForAgent(project, "the editor's chat", task, modelsOf(project, { background: true })),
};
