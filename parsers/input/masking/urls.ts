// The user, password and query of a URL.
import { digestOfText } from './digest.js';

/** From the scheme's colon on. In Go's JSON an ampersand is `\u0026`, with more backslashes each time it is quoted. */
const URL_IN_TEXT = /:\/\/[^\s"<>\\`]*(?:\\+u0026[^\s"<>\\`]*)*/g;
const AMPERSAND = /\\+u0026/g;
const PUNCTUATION = ":.,;)]}'…";
/** A password may hold a slash, if it cannot be taken for a port. In an image's id, `@` comes before the digest. */
const USER = /^:\/\/([^/?]+|[^/?:[]*:(?!\d+[/?])[^@]*)@(?!sha\d+:)/;

export function maskQuery(url: string): string {
  const start = url.indexOf('?') + 1;
  return start ? url.slice(0, start) + digestOfText(url.slice(start).replace(AMPERSAND, '&')) : url;
}

function maskUrl(found: string): string {
  let end = found.length;
  while (PUNCTUATION.includes(found.charAt(end - 1))) end--;
  const url = found.slice(0, end).replace(USER, (_, user: string) => `://${digestOfText(user)}@`);
  return maskQuery(url) + found.slice(end);
}

export const maskUrls = (text: string): string => text.replace(URL_IN_TEXT, maskUrl);
