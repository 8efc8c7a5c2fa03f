import { evolved, judged } from './coached';
import { cooccurrence } from './cooccurrence';
import { neighbours } from './neighbours';
import { ngrams } from './ngrams';
import type { Predictor } from './predictor';

export const PREDICTORS: readonly Predictor[] = [cooccurrence, ngrams, neighbours, judged, evolved];
