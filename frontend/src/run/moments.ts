// What happened in a run, as hoyle/web/run_page.py writes it.

import type { Decimal } from "../charts/data";
import { showTime, toSteps } from "../charts/exact";
import type { Rows } from "../ui/Table";

/** Those of one `kind` and `topic` are the same thing happening again. A `show` of lines is a `frame`. */
export interface Moment {
  time: Decimal;
  by?: string;
  kind: string;
  topic?: string;
  text?: string;
  alert?: string;
  frame?: string;
  tables?: Rows[];
}

export const timeOf = (moment: Moment) => showTime(toSteps(moment.time), moment.by);
