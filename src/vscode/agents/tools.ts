// What the editor's own chat can call. Editors built on VS Code don't all have these APIs.
import * as vscode from 'vscode';
import type { Projects } from '../projects';

export function registerChatTools(context: vscode.ExtensionContext, projects: Projects): void {
  const changed = new vscode.EventEmitter<void>();
  const { version } = context.extension.packageJSON as { version: string };

  const provideMcpServerDefinitions = async (): Promise<vscode.McpServerDefinition[]> => {
    const all = vscode.workspace.isTrusted ? (await projects.loaded()).filter(({ isSample }) => !isSample) : [];
    return all.map(({ name, uri, project }) => {
      const label = all.length > 1 ? `Trajectory Tips (${name})` : 'Trajectory Tips';
      const env = {
        ELECTRON_RUN_AS_NODE: '1',
        TIPS_HOME: project.home,
        TIPS_DIR: project.machine.env.TIPS_DIR ?? null,
      };
      const args = [context.asAbsolutePath('dist/cli.js'), 'mcp'];
      return Object.assign(new vscode.McpStdioServerDefinition(label, process.execPath, args, env, version), {
        cwd: uri,
      });
    });
  };

  const invoke = async ({
    input,
  }: vscode.LanguageModelToolInvocationOptions<{ task: string }>): Promise<vscode.LanguageModelToolResult> => {
    const all = vscode.workspace.isTrusted ? await projects.loaded() : [];
    const { project } = projects.holding() ?? all[0] ?? {};
    const text =
      project && all.length
        ? await projects.core.call('findForAgent', project, String(input.task))
        : 'No trusted folder is open.';
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
  };

  const registrations = [
    vscode.lm?.registerMcpServerDefinitionProvider?.('trajectoryTips.mcp', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
    vscode.lm?.registerTool?.('trajectoryTips_find', { invoke }),
  ];
  context.subscriptions.push(
    changed,
    ...registrations.filter(Boolean),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
  );
}
