// What a topic's note holds now is stored as a tip. So it is reviewed, dismissed, rated and delivered like any other.
import { hashOf } from '../text/hash';

const PREFIX = 'topic-';

export const positionFingerprint = (...parts: string[]): string => PREFIX + hashOf(...parts);

/** It asks only the fingerprint, so no tip has to be parsed to find these. */
export const isPosition = ({ fingerprint }: { fingerprint: string }): boolean => fingerprint.startsWith(PREFIX);
