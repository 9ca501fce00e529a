// The `index.js` of a web build. Its types are in interpreter/hoyle/npm/index.d.ts.

import { Client } from "./client";

export { HoyleError, Question, Refused, RuleError, SaveError, UnknownName } from "./errors";
export const load = Client.start;
