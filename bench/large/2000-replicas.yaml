{
  'apiVersion': 'argoproj.io/v1alpha1',
  'kind': 'Rollout',
  'metadata':
    {
      'name': 'checkout-payments-reconciliation-worker-europe-west-4-primary-x',
      'namespace': 'nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn',
    },
  'spec':
    {
      'replicas': 2000,
      'selector': { 'matchLabels': { 'app': 'w' } },
      'template':
        { 'metadata': { 'labels': { 'app': 'w' } }, 'spec': { 'containers': [{ 'name': 'app', 'image': 'app:v1' }] } },
      'strategy':
        {
          'canary':
            {
              'maxSurge': '10%',
              'maxUnavailable': 0,
              'steps':
                [
                  { 'setWeight': 33 },
                  { 'pause': { 'duration': 60 } },
                  { 'setWeight': 66 },
                  { 'pause': { 'duration': 60 } },
                ],
            },
        },
    },
}
