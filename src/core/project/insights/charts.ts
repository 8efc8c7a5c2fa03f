// The charts, drawn here as SVG so that the page needs no script.
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom/worker';
import type { Effect } from '../../tips/standing';
import type { Insights } from './insights';

/** The page sets these from the theme. */
const COLOURS = { bad: 'var(--bad)', quiet: 'var(--quiet)', good: 'var(--good)' };

function draw(label: string, options: Plot.PlotOptions): string {
  const { document } = parseHTML('<html></html>') as { document: unknown };
  const svg = Plot.plot({
    width: 820,
    height: 230,
    marginLeft: 52,
    marginTop: 28,
    marginBottom: 38,
    ariaLabel: label,
    ...options,
    document,
  }) as Drawn;
  // Its own style element would need an exception to the content security policy.
  svg.querySelector('style')?.remove();
  svg.setAttribute('role', 'img');
  return svg.outerHTML;
}

/** The project is compiled without the DOM's types. */
interface Drawn {
  querySelector(selector: string): { remove(): void } | null;
  setAttribute(name: string, value: string): void;
  outerHTML: string;
}

const DAY_MS = 86_400_000;

/** A bar over the given part of each period. */
function bars(
  { periods, interval }: Insights,
  from: number,
  to: number,
): (Insights['periods'][number] & { x1: Date; x2: Date })[] {
  const length = (interval === 'week' ? 7 : 1) * DAY_MS;
  return periods.map((period) => ({
    ...period,
    x1: new Date(Date.parse(period.start) + from * length),
    x2: new Date(Date.parse(period.start) + to * length),
  }));
}

const timeAxis = { type: 'utc', label: null, ticks: 7 } as const;
const span = { x1: 'x1', x2: 'x2' };

export function repeatsChart(insights: Insights): string {
  const rows = bars(insights, 0.08, 0.92).filter(({ calls }) => calls);
  type Row = (typeof rows)[number];
  const repeats = ({ repeats: times, calls }: Row): number => (100 * times) / calls;
  return draw('Mistakes for each 100 calls, over time', {
    x: timeAxis,
    y: { grid: true, label: 'For each 100 calls', ticks: 4 },
    marks: [
      Plot.rect(rows, { ...span, y1: 0, y2: repeats, fill: COLOURS.bad }),
      Plot.rect(rows, {
        ...span,
        y1: repeats,
        y2: (row: Row) => repeats(row) + (100 * row.firsts) / row.calls,
        stroke: COLOURS.quiet,
      }),
      Plot.ruleY([0]),
    ],
  });
}

export function tokensChart(insights: Insights): string {
  return draw('Tokens lost to repeats and tokens injected, over time', {
    x: timeAxis,
    y: { grid: true, label: 'Tokens', ticks: 4, tickFormat: '~s' },
    marks: [
      Plot.rect(bars(insights, 0.08, 0.5), { ...span, y1: 0, y2: 'lostTokens', fill: COLOURS.bad }),
      Plot.rect(bars(insights, 0.5, 0.92), { ...span, y1: 0, y2: 'injectedTokens', fill: COLOURS.good }),
      Plot.ruleY([0]),
    ],
  });
}

/** The labels are our own, and never a tip's text. */
export function effectsChart(effects: (Effect & { label: string })[]): string {
  const rows = effects.map(({ label, estimate, low, high, verdict }) => ({
    ...{ label, estimate: 100 * estimate, low: 100 * low, high: 100 * high },
    colour: verdict === 'benefit' ? COLOURS.good : verdict === 'harm' ? COLOURS.bad : 'currentColor',
  }));
  return draw('The change in the chance of the mistake, with 90% intervals', {
    height: 70 + 26 * rows.length,
    marginLeft: 210,
    marginBottom: 42,
    x: {
      grid: true,
      nice: true,
      label: 'Points of change in the chance of the mistake; left is better',
      labelArrow: false,
    },
    y: { label: null, domain: rows.map(({ label }) => label) },
    color: { type: 'identity' },
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(rows, { y: 'label', x1: 'low', x2: 'high', stroke: 'colour', strokeWidth: 2 }),
      Plot.dot(rows, { y: 'label', x: 'estimate', fill: 'colour', r: 4 }),
    ],
  });
}
