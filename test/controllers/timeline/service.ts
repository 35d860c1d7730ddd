// A service that tests move by hand, one write at a time, and that records stages in the orchestrator's format.
import { formatTime, parseTime } from '../../../src/core/time.js';

const UNSET = '0001-01-01T00:00:00Z';
const ENDED = ['stopped', 'failed', 'removed'];

export class Service {
  readonly timeline: any[] = [];
  readonly tasks: any[] = [];
  deployment: any;
  private clock = parseTime('2026-03-04T09:30:00Z')!;

  /** Starts with healthy tasks old-1, old-2…, and a pending deployment to version 5. */
  constructor({ replicas = 2, surge = 1, unavailable = 0 } = {}) {
    for (let i = 1; i <= replicas; i++) this.create(`old-${i}`, 4).report(`old-${i}`, 'healthy');
    this.request({ id: 'deploy-5', from_version: 4, to_version: 5, max_surge: surge, max_unavailable: unavailable });
  }

  private tick(): string {
    return formatTime((this.clock += 750_000_125n));
  }

  request(fields: object): this {
    const now = this.tick();
    this.deployment = {
      namespace: 'shop',
      service_id: 'checkout',
      strategy: 'rolling_update',
      status: 'pending',
      ...fields,
      created_at: now,
      updated_at: now,
      started_at: UNSET,
      completed_at: UNSET,
    };
    return this;
  }

  status(status: string): this {
    const now = this.tick();
    Object.assign(
      this.deployment,
      { status, updated_at: now },
      status === 'running' ? { started_at: now } : { completed_at: now },
    );
    return this;
  }

  create(id: string, version = 5, actual_status = 'pending'): this {
    const now = this.tick();
    this.tasks.push({
      id,
      version,
      image: `checkout:${version}`,
      desired_status: 'running',
      actual_status,
      created_at: now,
      updated_at: now,
      started_at: UNSET,
    });
    return this;
  }

  write(id: string, fields: object): this {
    Object.assign(
      this.tasks.find((task) => task.id === id),
      fields,
      { updated_at: this.tick() },
    );
    return this;
  }

  report(id: string, actual_status: string): this {
    this.write(id, { actual_status });
    const task = this.tasks.find((task) => task.id === id);
    if (task.started_at === UNSET && ['running', 'healthy'].includes(actual_status)) task.started_at = task.updated_at;
    return this;
  }

  stop(id: string): this {
    return this.write(id, { desired_status: 'stopped' });
  }

  stage(stage = 'snapshot'): this {
    const live = this.tasks.filter((task) => !ENDED.includes(task.actual_status));
    const active = (version: number) =>
      live
        .filter((task) => task.version === version && task.desired_status === 'running')
        .map((task) => task.actual_status);
    const [old, targets] = [active(this.deployment.from_version), active(this.deployment.to_version)];
    const healthy = targets.filter((status) => status === 'healthy').length;
    this.timeline.push(
      structuredClone({
        stage,
        at_utc: this.tick(),
        deployment: this.deployment,
        old_active: old.length,
        target_active: targets.length,
        target_healthy: healthy,
        pending_stops: live.filter((task) => task.desired_status === 'stopped').length,
        available: healthy + old.filter((status) => status === 'running' || status === 'healthy').length,
        tasks: this.tasks,
      }),
    );
    return this;
  }
}
