import { serveMcp } from '../../agents/mcp';
import { here } from '../store';

export const run = (): Promise<void> => serveMcp(here());
