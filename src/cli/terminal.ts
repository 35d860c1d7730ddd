import { printable } from '../output/printable.js';
import { eraseProgress } from './progress.js';

export const wantsColour = (): boolean => process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

export function complain(message: string): void {
  eraseProgress();
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}
