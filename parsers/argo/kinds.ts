// Argo's own kinds, and those that select a Rollout's revisions.
import * as selectors from './selectors.js';
import { defineKind, itself, under, workloadOf } from '../kubernetes/kind.js';
import { metadata, numberAnnotated } from '../kubernetes/metadata.js';
import { pick } from '../kubernetes/schema.js';
import { analysisRunBody, analysisRunOf, experimentBody, experimentOf, rolloutsOfRun } from './analysis.js';
import { ROLLOUT_LABELS, rolloutSpec, rolloutStatus } from './rollout.js';

const ARGO = ['argoproj.io'];
const ISTIO = ['networking.istio.io'];

export const ARGO_KINDS = {
  Rollout: defineKind({
    isWorkload: true,
    groups: ARGO,
    resource: 'rollouts',
    replicaSets: ROLLOUT_LABELS,
    schema: pick({ spec: rolloutSpec, status: rolloutStatus }, { metadata }),
    read: (body, meta) =>
      itself({
        // After a leading spread, this field would give each object a hidden class of its own, and slow all that reads it.
        workloadGeneration: numberAnnotated(body.metadata, 'rollout.argoproj.io/workload-generation'),
        ...workloadOf('Rollout', body, meta, ROLLOUT_LABELS.revision),
      }),
  }),
  AnalysisRun: defineKind({
    groups: ARGO,
    resource: 'analysisruns',
    schema: analysisRunBody,
    read: (body, meta) => under('Rollout', rolloutsOfRun(meta), analysisRunOf(body, meta)),
  }),
  Experiment: defineKind({
    groups: ARGO,
    resource: 'experiments',
    schema: experimentBody,
    read: (body, meta) => under('Rollout', rolloutsOfRun(meta), experimentOf(body, meta)),
  }),
  Service: defineKind({
    groups: [''],
    resource: 'services',
    schema: selectors.serviceBody,
    read: (body, meta) => itself(selectors.serviceOf(body, meta)),
  }),
  DestinationRule: defineKind({
    groups: ISTIO,
    resource: 'destinationrules',
    schema: selectors.destinationRuleBody,
    read: (body, meta) => itself(selectors.destinationRuleOf(body, meta)),
  }),
};
