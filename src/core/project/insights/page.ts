// The insights as one page, for the editor and for a browser. All outside text goes through `text` or `prose`.
import { basename } from 'node:path';
import { escapeHtml as text, inertPage, proseHtml as prose } from '../../text/html';
import { capitalise, count, oneLine } from '../../text/phrases';
import { describeConfidence } from '../../tips/confidence';
import { badgeOf, describeBadge } from '../../tips/effectiveness';
import { describeEffect } from '../../tips/standing';
import type { Tip } from '../../tips/tip';
import { ARM_NAMES, NOT_ENOUGH, VERDICT_NAMES } from '../effect/experiment';
import { effectsChart, repeatsChart, tokensChart } from './charts';
import type { Costly, Insights, Period } from './insights';

export type Target = { tip: string } | { session: string } | { path: string; line: number };

/** The address for a target. A tip with none is described at the foot of the page, and anything else is not linked. */
export type Addresses = (target: Target) => string | undefined;

/** In the editor its theme's colours apply; in a browser, the system's. */
const STYLE = `
:root { color-scheme: light dark; --bad: var(--vscode-charts-red, light-dark(#b3261e, #f28b82)); --good: var(--vscode-charts-blue, light-dark(#0b57d0, #8ab4f8));
  --quiet: var(--vscode-descriptionForeground, light-dark(#5f6368, #bdc1c6)); --line: var(--vscode-contrastBorder, var(--vscode-panel-border, #8886)); }
:root[style*='--vscode'] { color-scheme: normal; }
@media (forced-colors: active) { :root { --bad: CanvasText; --good: Highlight; --quiet: CanvasText; } .key { forced-color-adjust: none; } }
body { max-width: 60em; margin: 0 auto; padding: 0 1.5em 4em; font-family: var(--vscode-font-family, system-ui, sans-serif); line-height: 1.45; }
h1 { font-size: 1.5em; } h2 { font-size: 1.15em; margin: 2em 0 0.4em; } h3 { font-size: 1em; margin: 1.2em 0 0.3em; }
.lead { font-size: 1.1em; } .quiet, th { color: var(--quiet); font-weight: normal; }
svg { display: block; max-width: 100%; height: auto; margin-bottom: 0.5em; font-size: 12px; }
table { border-collapse: collapse; width: 100%; } th, td { padding: 0.35em 0.9em 0.35em 0; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line); }
td:first-child, li, dd { overflow-wrap: anywhere; } .n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
code { font-family: var(--vscode-editor-font-family, ui-monospace, monospace); font-size: 0.95em; } a code { color: inherit; }
a:focus-visible, summary:focus-visible { outline: 2px solid var(--vscode-focusBorder, Highlight); outline-offset: 2px; } summary { cursor: pointer; color: var(--quiet); }
.key { display: inline-block; width: 0.8em; height: 0.8em; margin: 0 0.3em 0 1em; box-sizing: border-box; } .key:first-child { margin-left: 0; }
.bad { background: var(--bad); } .good { background: var(--good); } .hollow { border: 1px solid var(--quiet); } dt { margin-top: 1em; } dt:target { font-weight: bold; }`;

const LISTED = 10;

const errorOf = ({ error, otherErrors }: Pick<Costly, 'error' | 'otherErrors'>): string =>
  text(otherErrors ? `${error} (and ${otherErrors} like it)` : error);
const number = (value: number): string => count(value, '', '').trim();
const key = (kind: string, label: string): string => `<span class="key ${kind}"></span>${label}`;

/** The cells are HTML, or numbers. */
function table(headings: string[], rows: (string | number)[][]): string {
  const kind = (column: number): string => (typeof rows[0]?.[column] === 'number' ? ' class="n"' : '');
  const cells = (row: (string | number)[]): string =>
    row.map((cell, i) => `<td${kind(i)}>${typeof cell === 'number' ? number(cell) : cell}</td>`).join('');
  return `<table><thead><tr>${headings.map((heading, i) => `<th scope="col"${kind(i)}>${heading}</th>`).join('')}</tr></thead><tbody>${rows.map((row) => `<tr>${cells(row)}</tr>`).join('')}</tbody></table>`;
}

class Page {
  /** The tips that are described at the foot. */
  private readonly footnotes: Tip[] = [];

  constructor(
    private readonly insights: Insights,
    private readonly addressOf: Addresses,
  ) {}

  body(): string {
    const { name, sessions } = this.insights;
    const history = sessions
      ? [this.lead(), this.repeats(), this.costliest(), this.effects(), this.tokens()]
      : ['<p class="lead">No session of this project has been read yet. Learn from its sessions, and look again.</p>'];
    return `<main><h1>Insights: ${text(name)}</h1>${[...history, this.attention(), this.foot()].join('\n')}</main>`;
  }

  private total(field: Exclude<keyof Period, 'start'>): number {
    return this.insights.periods.reduce((sum, period) => sum + period[field], 0);
  }

  private link(target: Target, html: string): string {
    const tip = 'tip' in target ? this.insights.tips.find(({ id }) => id === target.tip) : undefined;
    let address = this.addressOf(target);
    if (!address && tip)
      address = `#tip-${this.footnotes.includes(tip) ? this.footnotes.indexOf(tip) : this.footnotes.push(tip) - 1}`;
    return address ? `<a href="${text(address)}">${html}</a>` : html;
  }

  private lead(): string {
    const {
      sessions,
      lostCalls,
      costliest: [worst],
    } = this.insights;
    const [repeats, mistakes] = [this.total('repeats'), this.total('repeats') + this.total('firsts')];
    const made = `In ${count(sessions, 'session')} and ${count(this.total('calls'), 'call')}, agents made ${count(mistakes, 'mistake')}.`;
    if (!worst) return `<p class="lead">${made} None was repeated in another session.</p>`;
    return `<p class="lead">${made} <strong>${number(repeats)} of them (${Math.round((100 * repeats) / mistakes)}%) had been made in an earlier session</strong>,
and those lost ${count(lostCalls, 'call')} and about ${count(this.total('lostTokens'), 'token')}.
The costliest, made ${count(worst.times, 'time')} in ${count(worst.sessions, 'session')}: <code>${text(worst.what)}</code> → ${errorOf(worst)}</p>`;
  }

  private figures(headings: string[], fields: Exclude<keyof Period, 'start'>[]): string {
    const { interval, periods } = this.insights;
    const rows = periods.map((period) => [period.start, ...fields.map((field) => period[field])]);
    return `<details><summary>The figures</summary>${table([capitalise(interval), ...headings], rows)}</details>`;
  }

  private repeats(): string {
    return `<h2>Repeat mistakes over time</h2><p class="quiet">${key('bad', 'Made in an earlier session too')}${key('hollow', 'Made for the first time')}</p>
${repeatsChart(this.insights)}${this.figures(['Calls', 'Repeats', 'First times'], ['calls', 'repeats', 'firsts'])}`;
  }

  private costliest(): string {
    const rows = this.insights.costliest.map(({ tip, times, sessions, lostCalls, lostTokens, latest, ...mistake }) => [
      `<code>${text(mistake.what)}</code><br><span class="quiet">${errorOf(mistake)}</span>`,
      ...[times, sessions, lostCalls, lostTokens],
      `<span class="n">${latest.path ? this.link({ session: latest.path }, latest.date) : latest.date}</span>`,
      tip ? this.link({ tip }, 'Tip') : '<span class="quiet">None</span>',
    ]);
    return rows.length
      ? `<h2>The costliest</h2>${table(['Mistake', 'Times', 'Sessions', 'Calls lost', 'Tokens lost', 'Last made', 'Tip'], rows)}`
      : '';
  }

  private effects(): string {
    const { experiment, tips } = this.insights;
    const delivered = tips
      .filter(({ standing }) => standing?.observed)
      .sort((a, b) => (b.standing?.observed?.cameUp ?? 0) - (a.standing?.observed?.cameUp ?? 0))
      .slice(0, LISTED);
    const effects = [
      ...experiment.contrasts.flatMap(({ arm, against, recurred }) =>
        recurred ? { ...recurred, label: `All tips: ${ARM_NAMES[arm]} vs ${ARM_NAMES[against]}` } : [],
      ),
      ...delivered.flatMap(({ standing }, i) =>
        [standing?.observed?.effect ?? []].flat().map((effect) => ({ ...effect, label: `Tip ${i + 1} below` })),
      ),
    ];
    const pooled = experiment.contrasts[0]?.recurred;
    const summary = pooled
      ? `Giving a tip early, against withholding it, changed the chance of its mistake by ${describeEffect(pooled)}, over ${count(pooled.sessions, 'randomised session')}. Verdict: ${VERDICT_NAMES[pooled.verdict]}.`
      : `${capitalise(NOT_ENOUGH)}: ${count(experiment.sessions, 'session has', 'sessions have')} been randomised, and experiments are ${experiment.on ? 'on' : 'off'}. Only they can show what a tip prevents.`;
    const rows = delivered.map((tip, i) => [
      `${i + 1}. ${this.link({ tip: tip.id }, prose(oneLine(tip.content, 140)))}`,
      capitalise(badgeOf(tip, new Date())),
      describeBadge(tip).map(text).join('<br>'),
    ]);
    return `<h2>The effect of tips</h2><p>${summary}</p>${effects.length ? effectsChart(effects) : ''}${rows.length ? table(['Tip', 'Badge', 'From what'], rows) : ''}`;
  }

  private tokens(): string {
    const [lost, injected] = [this.total('lostTokens'), this.total('injectedTokens')];
    const legend =
      key('bad', `Lost to repeats: ${number(lost)}`) + key('good', `Injected as tips: ${number(injected)}`);
    const chart =
      lost + injected
        ? tokensChart(this.insights) + this.figures(['Lost', 'Injected'], ['lostTokens', 'injectedTokens'])
        : '';
    return `<h2>Tokens injected against tokens lost</h2><p class="quiet">${legend}</p>${chart}`;
  }

  private attention(): string {
    const sections = this.insights.attention.map(([title, findings]) => {
      const items = findings
        .slice(0, LISTED)
        .map(({ about, text: said }) =>
          typeof about === 'string'
            ? this.link({ tip: about }, prose(said))
            : `${this.link(about, text(`${basename(about.path)}:${about.line}`))} ${prose(said)}`,
        );
      const more =
        findings.length > LISTED ? `<li class="quiet">and ${number(findings.length - LISTED)} more</li>` : '';
      return `<h3>${text(title)}</h3><ul>${items.map((item) => `<li>${item}</li>`).join('')}${more}</ul>`;
    });
    return `<h2>Tips that need attention</h2>${sections.join('') || '<p>None does.</p>'}`;
  }

  private foot(): string {
    const notes = this.footnotes.map((tip, i) => {
      const details = [tip.id, ...describeBadge(tip), `Confidence ${describeConfidence(tip, new Date())}`];
      return `<dt id="tip-${i}" tabindex="-1">${prose(tip.content)}</dt><dd>${tip.steps.map((step) => `${prose(step)}<br>`).join('')}<span class="quiet">${text(details.join(' · '))}</span></dd>`;
    });
    return notes.length ? `<h2>The tips on this page</h2><dl>${notes.join('')}</dl>` : '';
  }
}

export function insightsPage(insights: Insights, addressOf: Addresses): string {
  return inertPage(`Insights: ${insights.name}`, STYLE, new Page(insights, addressOf).body());
}
