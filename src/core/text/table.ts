/** A Markdown table whose columns line up as plain text too. */
export function table(headings: string[], rows: (string | number)[][]): string {
  const cells = [headings, ...rows].map((row) => row.map((cell) => String(cell).replaceAll('|', '\\|')));
  const widths = headings.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const lineOf = (row: string[]): string =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return cells
    .flatMap((row, i) => (i ? [row] : [row, widths.map((width) => '-'.repeat(width))]))
    .map(lineOf)
    .join('\n');
}
