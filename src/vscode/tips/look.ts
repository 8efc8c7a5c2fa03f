// How a tip looks. A badge is always a shape and a word, never a colour alone.
import * as vscode from 'vscode';
import { describeEvidence } from '../../core/project/learning/describe';
import { markdownText } from '../../core/text/markdown';
import { capitalise, count } from '../../core/text/phrases';
import { describeConfidence } from '../../core/tips/confidence';
import { badgeOf, describeBadge, type Badge } from '../../core/tips/effectiveness';
import type { TipDetails, TipRow } from '../worker/views';

const LOOKS: Record<Badge | 'held' | 'superseded' | 'retired', { icon: string; colour?: string }> = {
  proven: { icon: 'verified-filled', colour: 'charts.green' },
  promising: { icon: 'thumbsup', colour: 'charts.blue' },
  untested: { icon: 'lightbulb' },
  doubtful: { icon: 'question', colour: 'list.warningForeground' },
  unreliable: { icon: 'thumbsdown', colour: 'list.errorForeground' },
  stale: { icon: 'history', colour: 'descriptionForeground' },
  held: { icon: 'debug-pause', colour: 'list.warningForeground' },
  superseded: { icon: 'arrow-right', colour: 'descriptionForeground' },
  retired: { icon: 'archive', colour: 'descriptionForeground' },
};

function stateOf({ status, badge }: Pick<TipRow, 'status' | 'badge'>): keyof typeof LOOKS {
  return status === 'active' ? badge : status;
}

export function iconOf(row: TipRow): vscode.ThemeIcon {
  if (row.gone) return new vscode.ThemeIcon('circle-slash', new vscode.ThemeColor('descriptionForeground'));
  const { icon, colour } = LOOKS[stateOf(row)];
  return new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined);
}

export function describeRow(row: TipRow): string {
  return [
    row.gone && `outdated: ${row.gone} is gone`,
    stateOf(row),
    row.guard && 'guard',
    row.sessions > 1 && count(row.sessions, 'session'),
    !row.shared && (row.personal ? 'personal' : 'local'),
    row.scope && `only ${row.scope}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** The whole tip. It is not trusted Markdown, so no text in it can be a command. */
export function tooltipOf({ tip, shared }: TipDetails): vscode.MarkdownString {
  const field = (name: string, text: string | undefined): string => (text ? `**${name}:** ${markdownText(text)}` : '');
  const latest = tip.evidence.at(-1);
  const paragraphs = [
    tip.status === 'held'
      ? field('Held for review', capitalise(tip.held_because ?? 'it is not delivered until you approve it'))
      : '',
    markdownText(tip.content),
    field('Apply when', tip.trigger),
    tip.steps.map((step, i) => `${i + 1}. ${markdownText(step)}`).join('\n'),
    field('Avoid', tip.negative_example),
    field('Why', tip.purpose),
    '---',
    field(capitalise(badgeOf(tip, new Date())), describeBadge(tip).join('\n')),
    field('Confidence', describeConfidence(tip, new Date())),
    latest ? field('Evidence', `${describeEvidence(tip)}, last on ${latest.date.slice(0, 10)}`) : '',
    markdownText(
      [tip.category, `${tip.priority} priority`, tip.domain, shared ? 'shared' : 'local to you', tip.id].join(' · '),
    ),
  ];
  return new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
}
