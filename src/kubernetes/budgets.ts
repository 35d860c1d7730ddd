/** A count of pods, or a share of the replicas such as `25%`. */
export type Budget = number | string;

const ZERO = '0'.charCodeAt(0);

/** A budget in pods. */
export function podsOf(budget: Budget, replicas: number, round: (pods: number) => number): number {
  if (typeof budget === 'number') return budget;
  // The search for a log's settings comes here for every trial, and parseInt is slow.
  let amount = 0;
  let end = 0;
  for (; end < budget.length && budget[end] !== '%'; end++) amount = 10 * amount + budget.charCodeAt(end) - ZERO;
  return end < budget.length ? round((amount * replicas) / 100) : amount;
}

export interface Budgets {
  maxSurge: number;
  maxUnavailable: number;
}

/** Surge rounds up and unavailability down. With neither, nothing could ever move, so one pod may go. */
export function resolveBudgets(replicas: number, surge: Budget, unavailable: Budget): Budgets {
  const maxSurge = podsOf(surge, replicas, Math.ceil);
  const allowed = podsOf(unavailable, replicas, Math.floor);
  return { maxSurge, maxUnavailable: Math.min(replicas, maxSurge || allowed ? allowed : 1) };
}
