// Runs a kubeconfig's credential plug-in, by the ExecCredential protocol.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { z } from 'zod';
import { parseJson } from '../../parsers/input/envelopes/json-spans.js';
import { InputError } from '../core/errors.js';
import { type Cluster, type Host, type User, pemOf } from './kubeconfig.js';

const STATUS = z
  .object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  })
  .refine((status) => status.token || (status.clientCertificateData && status.clientKeyData));

function clusterInfo(cluster: Cluster): object {
  const authority = pemOf(cluster, 'certificate-authority');
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
    'proxy-url': cluster['proxy-url'],
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension ?? null,
  };
}

export async function runPlugin(
  { apiVersion, command, args = [], env, installHint, provideClusterInfo, interactiveMode }: NonNullable<User['exec']>,
  cluster: Cluster,
  host: Host,
  signal: AbortSignal,
): Promise<z.infer<typeof STATUS>> {
  const failure = (what: string, advice = 'Check that kubectl can log in with this context.'): InputError =>
    new InputError(`The credential plug-in ${command} ${what}. ${advice}`);
  const interactive = interactiveMode !== 'Never' && isatty(0);
  if (interactiveMode === 'Always' && !interactive)
    throw failure('needs a terminal (interactiveMode: Always)', 'Run this in one, or use another context.');

  const spec = { interactive, ...(provideClusterInfo && { cluster: clusterInfo(cluster) }) };
  const child = spawn(command, args, {
    env: {
      ...host.env,
      ...Object.fromEntries(env.map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion, spec }),
    },
    // Its prompts are on stderr.
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    signal,
  });
  const closed = once(child, 'close', { signal }) as Promise<[number | null, string | null]>;
  const [output, [code, killedBy]] = await Promise.all([text(child.stdout), closed]).catch((error: unknown) => {
    // A process that it started may hold the pipe open.
    child.stdout.destroy();
    child.unref();
    if (signal.aborted) throw failure('did not finish in time');
    throw failure(`cannot be run (${(error as NodeJS.ErrnoException).code})`, installHint?.trim() || undefined);
  });
  if (code !== 0) throw failure(killedBy ? `was ended by ${killedBy}` : `exited with ${code}`);
  const { data } = z.object({ status: STATUS }).safeParse(parseJson(output.trim()));
  if (!data) throw failure('printed no ExecCredential with a token or a certificate');
  return data.status;
}
