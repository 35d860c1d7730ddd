// The page calls a revision's pods what the evidence calls them, and keeps hashes out of its labels.
import { describeDecision } from '../../core/describe.js';
import type { Decision, Frame, Group } from '../../core/frame.js';

export function nameOfGroup({ id, role }: Group, { routes, progress, capacity }: Frame): string {
  const route = routes.find(({ name }) => id.startsWith(`${name} `));
  if (route) return route.name;
  const strategy = progress?.strategy;
  if (role !== 'new' || !(strategy === 'blue-green' || strategy?.endsWith('canary'))) return role;
  if (!capacity.groups.some((group) => group.role === 'stable')) return 'stable';
  return strategy === 'blue-green' ? 'preview' : 'canary';
}

export function labelOf(decision: Decision, frame: Frame): string {
  const group = decision.kind === 'resize' && frame.capacity.groups.find(({ id }) => id === decision.target);
  return describeDecision(group ? { ...decision, target: nameOfGroup(group, frame) } : decision);
}
