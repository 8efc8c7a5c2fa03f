import type * as vscode from 'vscode';
import { registerContrast } from './vscode/contrast';
import { registerCopyInjection } from './vscode/copyInjection';
import { registerDiagnostics } from './vscode/diagnostics';
import { registerExtract } from './vscode/extract';
import { registerAnyChat } from './vscode/models/anyChat';
import { registerModelSetUp } from './vscode/models/setUp';
import { openProjects } from './vscode/projects';
import { registerSample } from './vscode/sample';
import { registerSearch } from './vscode/search';
import { registerSessionBrowser } from './vscode/sessions/browser';
import { registerTimeline } from './vscode/sessions/timeline';
import { registerTipActions } from './vscode/tips/actions';
import { registerTipBrowser } from './vscode/tips/browser';
import { registerNewTip } from './vscode/tips/newTip';
import { registerTranscriptWatcher } from './vscode/transcriptWatcher';
import { registerUpkeep } from './vscode/upkeep';

export function activate(context: vscode.ExtensionContext): void {
  const projects = openProjects(context);
  registerTipBrowser(context, projects);
  registerTipActions(context, projects);
  registerNewTip(context, projects);
  registerSearch(context, projects);
  registerCopyInjection(context, projects);
  registerExtract(context, projects);
  registerTranscriptWatcher(context, projects);
  registerSessionBrowser(context, projects);
  registerTimeline(context, projects);
  registerDiagnostics(context, projects);
  registerContrast(context, projects);
  registerUpkeep(context, projects);
  registerModelSetUp(context, projects);
  registerAnyChat(context, projects);
  registerSample(context, projects);
}
