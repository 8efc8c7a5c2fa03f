import { sentences } from '../../text/phrases';

export type ThoughtType = 'analytical' | 'planning' | 'validation' | 'reflection' | 'self_correction';

/** In order of precedence: a correction usually goes on to a plan, and is still a correction. */
const SIGNS: [ThoughtType, RegExp][] = [
  [
    'self_correction',
    /\bmy (?:mistake|bad|error)\b|\bI (?:was wrong|mis\w+|forgot|missed|should(?:n't| not)? have|accidentally|overlooked)|\b(?:that|this) was (?:the )?wrong\b|^(?:wait|actually|oops|correction)\b|\bwrong (?:branch|file|folder|directory|path|command|flag|approach)\b|\blet me (?:redo|revert|undo|retry|correct|try (?:again|another|a different))|\byou(?:'re| are) right\b/i,
  ],
  [
    'validation',
    /\b(?:let me|let's|I'll|I will|now|to|going to) (?:\w+ )?(?:verify|confirm|validate|double-check|re-?run|run the (?:\w+ )?(?:tests?|lint\w*|build|checks?))\b|\b(?:tests?|checks?|lint|build|typecheck) (?:now |all |still )?(?:pass|succeed|is clean|are green)|^(?:verif|confirm)/i,
  ],
  [
    'reflection',
    /\b(?:in (?:hindsight|retrospect|summary)|looking back|lessons?\b|turn(?:s|ed) out|root cause|the reason (?:was|is)|that explains|next time|here's (?:a summary|what (?:was|I|changed)))|^(?:#+ *|\*\*)?(?:summary|done)\b/i,
  ],
  [
    'planning',
    /\b(?:let me|let's|I'll|I will|I(?:'m| am) going to|I need to|next,? I|first,? I|the plan|my plan|we (?:need to|should))\b|^(?:now|next|first),? /i,
  ],
];

/** The type of a thought, and the sentence that shows it. */
export function classifyThought(text: string): { type: ThoughtType; sentence: string } {
  const parts = sentences(text.replaceAll('’', "'")).slice(0, 6);
  for (const [type, sign] of SIGNS) {
    const sentence = parts.find((part) => sign.test(part));
    if (sentence) return { type, sentence };
  }
  return { type: 'analytical', sentence: parts[0] ?? '' };
}
