// The verdict of `record --check`.
import { noteVerdict } from '../../cluster/recording-file.js';
import { blockerInWords } from '../../core/blockers.js';
import { namesOf } from '../../core/pattern.js';
import type { Policy } from '../../core/policy.js';
import type { GateFailure } from '../../core/recording.js';
import type { Finding, Report, Workload } from '../../core/report.js';
import { fails, overallVerdict } from '../../core/verdict.js';
import { findingsOf } from '../../output/citations.js';
import { healthInWords } from '../../output/health.js';
import { findingOf } from '../../policy/finding.js';
import { termsFor } from '../../policy/terms.js';
import { type CheckOptions, checkWith, policyOf } from '../check.js';
import { type VersionOptions, givenVersions } from '../common/versions.js';
import type { Recorded } from '../record.js';
import { type AwaitedWorkload, type Target, nothingIn } from './awaited.js';
import { focusOn } from './focus.js';
import { placeIn } from './manifests.js';

export interface Gate extends VersionOptions, Target {
  /** As the user gave it. */
  policy: Policy;
  soak?: number;
}

/** Validated, so that a mistake is told before anything is deployed. */
export async function gateOf(options: Omit<CheckOptions, 'namespace'> & Omit<Gate, 'policy'>): Promise<Gate> {
  const { argoVersion, kubernetesVersion, allowNoChange, soak } = options;
  givenVersions(options);
  return { argoVersion, kubernetesVersion, allowNoChange, soak, policy: (await policyOf(options)) ?? {} };
}

/** `check`, on the awaited updates alone. The recording gets a note of the verdict. */
export async function checkRecorded(
  recorded: Recorded,
  gate: Gate,
  onNotice: (notice: string) => void,
): Promise<Report> {
  const { path, awaited, began, manifests } = recorded;
  const { requireOutcome = ['completed'] } = gate.policy;
  const isStrict = (id: string): boolean => termsFor(gate.policy, id).requireOutcome !== undefined;
  const foundByCheck = new Set<string>();
  function focus(whole: Report): Report {
    for (const { id, rule, severity } of findingsOf(whole))
      if (severity === 'error' && rule !== 'policy') foundByCheck.add(id);
    return focusOn(awaited, began, isStrict, whole);
  }
  const checked = await checkWith([path], { ...gate, policy: { ...gate.policy, requireOutcome }, onNotice }, { focus });

  // These are added after the policy is enforced, so that no ignore can make such a run pass.
  const workloads = checked.workloads.map((workload): Workload => {
    const own = awaited.find((each) => each.workload.id === workload.id);
    const unhealthy = own && !workload.findings.some((each) => fails(each)) ? healthFailure(workload, own, gate) : [];
    const place = manifests && placeIn(manifests, namesOf(workload));
    const findings = [...workload.findings.map((each) => cutShort(each, recorded)), ...unhealthy].map((each) =>
      place ? { ...each, evidence: [place, ...each.evidence] } : each,
    );
    return { ...workload, findings, verdict: unhealthy.length ? 'fail' : workload.verdict };
  });
  const trouble = runFailure(recorded, gate);
  const lacksUpdate = ({ facts }: Finding): boolean => facts.requirement === 'requireOutcome';
  const findings = [...trouble, ...checked.findings.filter((each) => !lacksUpdate(each))];
  const verdict = trouble.length ? 'fail' : overallVerdict({ workloads, findings }, gate.policy.failOn);

  const failuresOf = (workload: string | null, own: readonly Finding[]): GateFailure[] =>
    own
      .filter((each) => fails(each, termsFor(gate.policy, workload).failOn) && !foundByCheck.has(each.id))
      .map(({ message, why }) => ({ workload, message, why }));
  await noteVerdict(path, verdict, [
    ...failuresOf(null, findings),
    ...workloads.flatMap(({ id, findings }) => failuresOf(id, findings)),
  ]);
  return { ...checked, verdict, inputs: [...checked.inputs, ...(manifests?.inputs ?? [])], workloads, findings };
}

/** An update that the recording did not see out is no outcome to allow. */
function cutShort(finding: Finding, { reason }: Recorded): Finding {
  const isUnfinished = finding.facts.requirement === 'requireOutcome' && finding.facts.outcome === 'in-progress';
  if (!isUnfinished || reason === 'settled' || !finding.advice?.includes('--require-outcome')) return finding;
  return { ...finding, advice: reason === 'timeout' ? 'If it is only slow, give a longer --timeout.' : null };
}

function runFailure({ trouble, waiting, awaited, namespace }: Recorded, gate: Gate): Finding[] {
  const message = trouble ?? nothingIn(awaited, namespace, gate);
  if (message === null) return [];
  const why = waiting.map(({ workload, state }) => `${workload} ${state}`).join(' ');
  return [
    findingOf(['recording'], {
      rule: 'policy',
      message,
      why: why ? `It was waiting for ${why}` : null,
      facts: { requirement: 'recording' },
    }),
  ];
}

/** With no update to judge, health decides. After a soak, no blocker may be left. */
function healthFailure(
  { id, health }: Workload,
  { missed }: AwaitedWorkload,
  { allowNoChange, soak, policy }: Gate,
): Finding[] {
  const mayPause = health.status === 'suspended' && termsFor(policy, id).requireOutcome?.includes('paused');
  const isUnchanged = missed === 'all' && allowNoChange;
  if (isUnchanged ? health.status === 'healthy' || mayPause : !soak || !health.blocker) return [];
  return [
    findingOf(['health', id], {
      rule: 'policy',
      message: `${isUnchanged ? 'Nothing rolled out, and it' : 'At the end of the soak it'} is ${health.status === 'unknown' ? 'of unknown health' : healthInWords(health)}.`,
      why: health.blocker && blockerInWords(health.blocker),
      advice: health.blocker?.command ?? null,
      facts: { requirement: isUnchanged ? 'allowNoChange' : 'soak' },
    }),
  ];
}
