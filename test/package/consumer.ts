// Compiled and run against the installed package.
import { type Report, canarySizes, check } from 'rollout-replay';

const report: Report = await check(['outage']);
const sizes: { new: number; stable: number } = canarySizes({
  version: '0.9.1',
  replicas: 10,
  weight: 0,
  maxSurge: '25%',
  maxUnavailable: 0,
  new: { size: 9, available: 9 },
  stable: { size: 4, available: 1 },
  old: { size: 0, available: 0 },
});

// @ts-expect-error This line compiles only if the types were lost on the way.
const verdict: number = report.verdict;

console.log(verdict, sizes.new);
