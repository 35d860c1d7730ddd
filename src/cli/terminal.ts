import { printable } from '../output/printable.js';

export const wantsColour = (): boolean => process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

export function complain(message: string): void {
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}
