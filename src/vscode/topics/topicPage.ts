// A topic as a page with no scripts. Every piece of outside text goes through `escapeHtml` or `proseHtml`.
import { describeChanges, placeOf, spanOf } from '../../core/notes/markdown';
import { changesIn, dayOf, type Sourced, type Thread } from '../../core/notes/topic';
import type { Note } from '../../core/project/topics/answers';
import { escapeHtml, inertPage, proseHtml } from '../../core/text/html';
import { capitalise } from '../../core/text/phrases';

const STYLE = `
body { max-width: 56em; margin: 0 auto; padding: 0 1.5em 4em; line-height: 1.45; overflow-wrap: anywhere; }
h1 { font-size: 1.35em; } h2 { font-size: 1.1em; margin-top: 1.8em; }
a { text-decoration: none; } a:hover { text-decoration: underline; }
.quiet, .superseded .position { color: var(--vscode-descriptionForeground); }
.sources { font-size: 0.9em; } .sources a { white-space: nowrap; }
ul li { margin: 0.5em 0; }
ol { list-style: none; padding: 0; margin-left: 0.5em; }
ol li { position: relative; padding: 0 0 1.2em 1.4em; border-left: 2px solid var(--vscode-descriptionForeground); }
ol li:last-child { border-left-color: transparent; padding-bottom: 0; }
ol li::before { content: ''; position: absolute; left: -8px; top: 0; width: 10px; height: 10px; border-radius: 50%;
  border: 2px solid var(--vscode-descriptionForeground); background: var(--vscode-editor-background); }
ol li.current::before { border-color: var(--vscode-charts-green); background: var(--vscode-charts-green); }
.span { line-height: 14px; margin-bottom: 0.3em; }
.cause { margin-top: 0.5em; padding: 0.3em 0.6em; background: var(--vscode-textBlockQuote-background); }
.verbatim { white-space: pre-wrap; }`;

export function topicPage({ topic, cited, ownText, fromGit, text: whole }: Note): string {
  const say = ({ text: sentence, sources }: Sourced): string => {
    const links = sources.map((source) => {
      const title = escapeHtml(`${placeOf(source).replaceAll('`', '')}\n${source.excerpt}`);
      const label = source.session ? `${dayOf(source.date)}, step ${source.step}` : source.id;
      const number = cited.findIndex(({ id }) => id === source.id);
      return `<a href="command:trajectoryTips.revealSource?${number}" title="${title}">${escapeHtml(label)}</a>`;
    });
    return sources.length ? `${proseHtml(sentence)} <span class="sources">${links.join(' · ')}</span>` : '';
  };
  const timeline = ({ subject, periods }: Thread): string => {
    const items = periods.map((period, i) => {
      const standing = i === periods.length - 1 ? 'current' : 'superseded';
      const cause = periods[i + 1]?.cause;
      return `<li class="${standing}"><div class="span"><strong>${escapeHtml(spanOf(period, standing === 'current'))}</strong> <span class="quiet">${standing}</span></div>
<div class="position">${(period.summary?.length ? period.summary : [period]).map(say).join(' ')}</div>
${cause ? `<div class="cause">Why it changed: ${say(cause)}</div>` : ''}</li>`;
    });
    return `<h2>${proseHtml(subject)}</h2><ol>${items.join('')}</ol>`;
  };
  const list = (title: string, items: Sourced[]): string =>
    items.length ? `<h2>${title}</h2><ul>${items.map((item) => `<li>${say(item)}</li>`).join('')}</ul>` : '';
  const { title, threads, tips, tipCount, revisions, setAside } = topic;
  const body = fromGit
    ? `<p class="quiet">This note came with the repository.</p><div class="verbatim">${proseHtml(whole)}</div>`
    : `<p class="quiet">${describeChanges(changesIn(topic))}</p>${threads.map(timeline).join('')}
${list(tipCount > tips.length ? `Tips in use (${tips.length} of ${tipCount})` : 'Tips in use', tips)}
${list('Earlier wordings, merged into those', revisions)}${list('Set aside, and never given to an agent', setAside)}
${ownText.length ? `<h2>Added by hand</h2><div class="verbatim">${proseHtml(ownText.join('\n\n'))}</div>` : ''}`;
  return inertPage('Topic', STYLE, `<h1>${escapeHtml(capitalise(title))}</h1>${body}`);
}
