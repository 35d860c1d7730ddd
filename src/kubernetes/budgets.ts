/** A count of pods, or a share of the replicas such as `25%`. */
export type Budget = number | string;

/** A budget in pods. */
export function podsOf(budget: Budget, replicas: number, round: (pods: number) => number): number {
  if (typeof budget === 'number') return budget;
  const amount = parseInt(budget, 10);
  return budget.at(-1) === '%' ? round((amount * replicas) / 100) : amount;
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
