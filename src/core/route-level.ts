// Whether a Service has the pods for its share of the traffic.
import type { Route } from './frame.js';

const LEVELS = ['fine', 'thin', 'empty', 'absurd'] as const;
export type RouteLevel = (typeof LEVELS)[number];

export function levelOf({ share, available, needed, byHeader }: Route): RouteLevel {
  if (byHeader) return available === 0 ? 'empty' : 'fine';
  if (share < 0 || share > 100) return 'absurd';
  if (share === 0 || available === null || needed === 0) return 'fine';
  if (available === 0) return 'empty';
  return available < needed / 2 ? 'thin' : 'fine';
}

export const isWorse = (level: RouteLevel, than: RouteLevel): boolean => LEVELS.indexOf(level) > LEVELS.indexOf(than);

export const isServing = ({ share, available, vouched = false }: Route): boolean =>
  share > 0 && (vouched || Boolean(available));
