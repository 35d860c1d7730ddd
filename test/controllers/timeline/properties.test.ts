import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeTimeline } from '../../../parsers/timeline/decode.js';
import { timelineController } from '../../../src/controllers/timeline/controller.js';
import type { Stage } from '../../../src/controllers/timeline/facts.js';
import { pass } from '../../../src/controllers/timeline/model/pass.js';
import { acceptsReport, isUnderWay } from '../../../src/controllers/timeline/model/transitions.js';
import type { Observation } from '../../../src/core/observation.js';
import { framesOf } from '../frames.js';
import { Service } from './service.js';

const REPORTS = [
  'healthy',
  'healthy',
  'healthy',
  'healthy',
  'healthy',
  'running',
  'unhealthy',
  'stopped',
  'failed',
] as const;

const decode = (content: any, index = 0) =>
  decodeTimeline({ source: 0, line: 1, record: index + 1, time: null, origin: null, content }) as Observation<Stage>[];

function runPass(service: Service, replicas: number): void {
  const { deployment, tasks } = decode({ deployment: service.deployment, tasks: service.tasks })[0]!.fact;
  if (!isUnderWay(deployment.status)) return;
  const { create, stop, ends } = pass({ ...deployment, replicas }, tasks);
  if (deployment.status === 'pending') service.status('running');
  for (let i = 0; i < create; i++) service.create(`new-${service.tasks.length}`);
  for (const { id } of stop) service.stop(id);
  if (ends) service.status(ends);
}

function sendReport(service: Service, pick: number, report: (typeof REPORTS)[number]): void {
  const { id, desired_status, actual_status } = service.tasks.at(-1 - (pick % service.tasks.length));
  if (actual_status === 'pending') service.report(id, 'assigned');
  if (acceptsReport(desired_status, actual_status === 'pending' ? 'assigned' : actual_status, report))
    service.report(id, report);
}

it('never faults a lawful controller, whatever the nodes report and whenever stages are taken', () => {
  const budgets = fc.record({
    replicas: fc.integer({ min: 1, max: 4 }),
    surge: fc.integer({ min: 1, max: 3 }),
    unavailable: fc.nat(1),
  });
  const event = fc.oneof(
    fc.constantFrom('pass' as const, 'pass' as const, 'stage' as const),
    fc.tuple(fc.nat(5), fc.constantFrom(...REPORTS)),
  );
  fc.assert(
    fc.property(budgets, fc.array(event, { maxLength: 50, size: 'max' }), (settings, events) => {
      const service = new Service(settings).stage();
      for (const next of events) {
        if (next === 'pass') runPass(service, settings.replicas);
        else if (next === 'stage') service.stage();
        else sendReport(service, ...next);
      }
      const frames = framesOf(timelineController, service.stage().timeline.flatMap(decode));
      expect(frames.flatMap(({ violations }) => violations)).toEqual([]);
      expect(frames.flatMap(({ decisions }) => decisions).filter(({ result }) => result === 'diverged')).toEqual([]);
      expect(frames.flatMap(({ losses }) => losses).filter(({ cause }) => cause === 'controller')).toEqual([]);
      const { min, max } = frames[0]!.progress!.settings.replicas;
      expect([min <= settings.replicas, settings.replicas <= max]).toEqual([true, true]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
