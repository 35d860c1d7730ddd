// A node that only serves its pods' logs. The real API server asks it, as it would a kubelet.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { LOOPBACK } from './util.mjs';

export async function startLogNode(cluster, name) {
  /** By `namespace/pod/container`: `{ current, previous }`, each a list of `[time, line]`. */
  const logs = new Map();
  const server = createServer(cluster.tls, (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, `https://${LOOPBACK}`);
    const log = logs.get(pathname.replace('/containerLogs/', ''))?.[query.get('previous') ? 'previous' : 'current'];
    if (!log) return void response.writeHead(400).end('container not found');
    const since = Date.now() - 1000 * Number(query.get('sinceSeconds') ?? Infinity);
    for (const [time, line] of log)
      if (Date.parse(time) >= since) response.write(`${query.get('timestamps') ? `${time} ` : ''}${line}\n`);
    response.end();
  }).listen(0, LOOPBACK);
  await once(server.unref(), 'listening');
  await cluster.api.post('/api/v1/nodes', {
    metadata: { name },
    status: {
      addresses: [{ type: 'InternalIP', address: LOOPBACK }],
      daemonEndpoints: { kubeletEndpoint: { Port: server.address().port } },
    },
  });
  return logs;
}
