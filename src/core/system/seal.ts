// Each JSON object that we store ends with its own length, since one that has lost a part can still be JSON.
import { isObject, parseJson, type JsonObject } from '../text/json';

const SEAL = ',"sealedAt":';

/** Takes the JSON of an object that has a field. */
export function sealed(json: string): string {
  return `${json.slice(0, -1)}${SEAL}${json.length - 1}}`;
}

/** Undefined if it is damaged. An object that was stored without a seal is taken as it is. */
export function unsealed(json: string): JsonObject | undefined {
  const parsed = parseJson(json);
  return isObject(parsed) && (parsed.sealedAt === undefined || parsed.sealedAt === json.lastIndexOf(SEAL))
    ? parsed
    : undefined;
}
