// For text formats made of sections, each of which is read once the next one opens.
import type { LineReader } from '../../reader';
import type { SessionLog } from '../../sessionLog';
import { appendLine } from './openBlock';

export interface Section<Kind extends string> {
  kind: Kind;
  text: string;
  line: number;
}

interface Layout<Kind extends string> {
  /** The section that this line opens, if it opens one, and how much of the line belongs in it. */
  opens(line: string, current: Section<Kind> | undefined, log: SessionLog): { kind: Kind; text?: string } | undefined;
  read(section: Section<Kind>, log: SessionLog): void;
}

export function bySections<Kind extends string>(layout: Layout<Kind>): Pick<LineReader, 'read' | 'end'> {
  const memoryOf = (log: SessionLog): { open?: Section<Kind> } => log.memory(() => ({}), 'section');
  const close = (log: SessionLog): void => {
    const { open } = memoryOf(log);
    if (!open) return;
    const { line } = log.state;
    log.state.line = open.line;
    layout.read(open, log);
    log.state.line = line;
  };
  return {
    read(line, log) {
      const memory = memoryOf(log);
      const next = layout.opens(line, memory.open, log);
      if (next) {
        close(log);
        memory.open = { kind: next.kind, text: next.text ?? '', line: log.state.line };
      } else if (memory.open) {
        memory.open.text = appendLine(memory.open.text, line);
      }
    },
    end: close,
  };
}

/** A Markdown turn without the rule that parts it from the next. */
export function withoutRule(text: string): string {
  const trimmed = text.trim();
  return trimmed === '---' || trimmed.endsWith('\n---') ? trimmed.slice(0, -3).trimEnd() : trimmed;
}
