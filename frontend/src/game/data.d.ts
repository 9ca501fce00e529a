// What `hoyle build --web` writes beside the client, for each game.

export interface Signature {
  positional: string[];
  required: number;
  named: string[];
  /** Whether it takes names of the game's own too. */
  open: boolean;
}

/** The files of the runtime and the program, as gzipped JSON in base 64. */
export const archive: string;
/** By name, as in `thing.stage`. An attribute has null. */
export const methods: Record<string, Signature | null>;
