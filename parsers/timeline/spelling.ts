// Timelines are written by people's own scripts and spreadsheets.

/** `Max Unavailable`, `max_unavailable` and `MAXUNAVAILABLE` have the same letters. */
export const lettersOf = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');

/** `2.0` and `2,00` are 2. `2.000` stays, to be refused: in some countries it is two thousand. */
export const withoutZeroFraction = (text: string): string => text.replace(/^(-?\d+)[.,](?:00?|0{4,})(?=%?$)/, '$1');
