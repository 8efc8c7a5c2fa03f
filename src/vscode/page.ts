import * as vscode from 'vscode';

/** A page with no scripts in one tab, which is reused as the preview tab of an editor is. */
export class Page {
  private panel?: vscode.WebviewPanel;

  /** `link` is the only command that the page can run. */
  constructor(
    private readonly name: string,
    private readonly link: string,
  ) {}

  get isActive(): boolean {
    return this.panel?.active ?? false;
  }

  show(title: string, html: string, { preserveFocus = true } = {}): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel(
        `trajectoryTips.${this.name}`,
        title,
        { viewColumn: vscode.ViewColumn.Active, preserveFocus },
        { enableFindWidget: true, enableCommandUris: [`trajectoryTips.${this.link}`] },
      );
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.title = title;
    this.panel.webview.html = html;
    this.panel.reveal(undefined, preserveFocus);
  }
}
