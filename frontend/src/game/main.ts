// The `index.js` of a web build. Its types are in interpreter/hoyle/npm/static/index.d.ts.

import { Client } from "./client.ts";

export { HoyleError, Question, Refused, RuleError, SaveError, UnknownName } from "./errors.ts";
export const load = Client.start;
