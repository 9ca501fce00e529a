// The API's exceptions. Each has the fields that it has in Python.

export class HoyleError extends Error {}
export class Refused extends HoyleError {}
export class Question extends HoyleError {}
export class RuleError extends HoyleError {}
export class SaveError extends HoyleError {}
export class UnknownName extends HoyleError {}

const classes = new Map(Object.entries({ Refused, Question, RuleError, SaveError, UnknownName, TypeError }));

export function errorOf(message: string, fields: { type?: string }): Error {
  const error = new (classes.get(fields.type ?? "") ?? HoyleError)(message);
  return Object.assign(error, { name: fields.type ?? "HoyleError" }, fields);
}
