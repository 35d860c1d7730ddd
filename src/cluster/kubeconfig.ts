// Chooses a cluster, a user and a namespace by kubectl's rules. Any other rule could watch one cluster while
// kubectl changes another.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { InputError } from '../core/errors.js';

export interface ConnectOptions {
  kubeconfig?: string;
  context?: string;
  /** The user to impersonate. */
  as?: string;
  asGroup?: string[];
}

/** What the process finds around it. */
export interface Host {
  env: NodeJS.ProcessEnv;
  /** The folder of a pod's token. */
  serviceAccount: string;
}

export const THIS_HOST: Host = { env: process.env, serviceAccount: '/var/run/secrets/kubernetes.io/serviceaccount' };

const text = z.string().optional();
const texts = z.array(z.string()).optional();
/* eslint-disable @typescript-eslint/explicit-function-return-type -- The types are inferred from these schemas. */
const named = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(z.object({ name: z.string().default(''), ...shape })).default([]);

/** Paths in a kubeconfig are relative to its own folder. */
function schemaIn(folder: string) {
  const file = text.transform((path) => path && resolve(folder, path)).optional();
  const cluster = z.object({
    server: text,
    'certificate-authority': file,
    'certificate-authority-data': text,
    'insecure-skip-tls-verify': z.boolean().optional(),
    'tls-server-name': text,
    'proxy-url': text,
    extensions: named({ extension: z.unknown().optional() }).optional(),
  });
  const exec = z.object({
    apiVersion: z.string(),
    command: z.string().transform((command) => (basename(command) === command ? command : resolve(folder, command))),
    args: texts,
    env: named({ value: z.string().default('') }),
    installHint: text,
    provideClusterInfo: z.boolean().optional(),
    interactiveMode: z.enum(['Never', 'IfAvailable', 'Always', '']).optional(),
  });
  const user = z.object({
    token: text,
    tokenFile: file,
    username: text,
    password: text,
    'client-certificate': file,
    'client-certificate-data': text,
    'client-key': file,
    'client-key-data': text,
    exec: exec.optional(),
    'auth-provider': z.object({ config: z.object({ 'id-token': text, 'access-token': text }).optional() }).optional(),
    as: text,
    'as-uid': text,
    'as-groups': texts,
    'as-user-extra': z.record(z.string(), z.array(z.string())).optional(),
  });
  return z.object({
    'current-context': text,
    contexts: named({ context: z.object({ cluster: text, user: text, namespace: text }).default({}) }),
    clusters: named({ cluster: cluster.default({}) }),
    users: named({ user: user.default({}) }),
  });
}

/* eslint-enable @typescript-eslint/explicit-function-return-type */

type Kubeconfig = z.infer<ReturnType<typeof schemaIn>>;
export type Cluster = Kubeconfig['clusters'][number]['cluster'];
export type User = Kubeconfig['users'][number]['user'];

export interface Context {
  name: string;
  cluster: Cluster & { server: string };
  user: User;
  namespace: string;
}

function read(path: string): Kubeconfig {
  const unreadable = (reason?: string): InputError =>
    new InputError(`Cannot read the kubeconfig ${path}: ${reason}. Mend it, or name another with --kubeconfig.`);
  let content: unknown;
  try {
    const withoutNulls = (_: unknown, value: unknown): unknown => value ?? undefined;
    content = parse(readFileSync(path, 'utf8'), withoutNulls, { merge: true, uniqueKeys: false, logLevel: 'error' });
  } catch (error) {
    // A YAML error goes on to quote the file, credentials and all.
    throw unreadable((error as Error).message.split(/:?\n/)[0]);
  }
  const { data, error } = schemaIn(dirname(path)).safeParse(content ?? {});
  if (data) return data;
  throw unreadable(error.issues.map(({ path, message }) => `${path.join('.') || 'its top'}: ${message}`)[0]);
}

function pathsOf({ kubeconfig }: ConnectOptions, { env }: Host): string[] {
  if (kubeconfig) return [kubeconfig];
  const paths = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(env.HOME || homedir(), '.kube', 'config')];
  return paths.filter((path) => existsSync(path));
}

/** Null outside a pod. */
function inCluster({ env, serviceAccount }: Host): Context | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port, POD_NAMESPACE } = env;
  const [tokenFile, authority, namespace] = ['token', 'ca.crt', 'namespace']
    .map((name) => join(serviceAccount, name))
    .map((path) => (existsSync(path) ? path : undefined));
  if (!host || !port || !tokenFile) return null;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return {
    name: 'in-cluster',
    cluster: { server, 'certificate-authority': authority },
    user: { tokenFile },
    namespace: POD_NAMESPACE || (namespace && readFileSync(namespace, 'utf8').trim()) || 'default',
  };
}

export function contextOf(options: ConnectOptions, host: Host): Context {
  const paths = pathsOf(options, host);
  const files = paths.map(read);
  // The first file that has a name decides all of that entry.
  const name = options.context || files.map((file) => file['current-context']).find(Boolean) || '';
  const contexts = files.flatMap((file) => file.contexts);
  const context = contexts.find((each) => each.name === name)?.context;
  const cluster = files.flatMap((file) => file.clusters).find((each) => each.name === context?.cluster)?.cluster;
  const user = files.flatMap((file) => file.users).find((each) => each.name === context?.user)?.user ?? {};
  const pod = inCluster(host);

  if (cluster?.server) {
    // In a pod, its namespace is the default even for another cluster.
    const namespace = context?.namespace || pod?.namespace || 'default';
    return { name, cluster: { ...cluster, server: cluster.server }, user, namespace };
  }
  if (pod && !name) return pod;
  if (!paths.length) {
    const listed = host.env.KUBECONFIG ? ` at ${host.env.KUBECONFIG}` : '';
    throw new InputError(`There is no kubeconfig${listed}: set KUBECONFIG, or give --kubeconfig.`);
  }
  const wanted = name ? `context "${name}"` : 'current context';
  const lack = context ? `cluster for the context "${name}"` : wanted;
  const names = [...new Set(contexts.map((each) => each.name))].join(', ') || '(it has none)';
  throw new InputError(`The kubeconfig ${paths.join(delimiter)} has no ${lack}. Give --context one of: ${names}.`);
}

/** kubectl, or a new login, may have written a newer token since `context` was read. */
export function latestUser({ name, cluster, user }: Context, options: ConnectOptions, host: Host): User {
  try {
    // A second read of a pipe could wait for ever.
    if (!pathsOf(options, host).every((path) => statSync(path).isFile())) return user;
    const latest = contextOf({ ...options, context: name }, host);
    return latest.cluster.server === cluster.server ? latest.user : user;
  } catch {
    // It may be half written, or gone.
    return user;
  }
}

/** The content of a file that a kubeconfig names in `field`. */
export function namedFile(field: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new InputError(
      `Cannot read the ${field} ${path} (${(error as NodeJS.ErrnoException).code}). Check the kubeconfig.`,
    );
  }
}

/** A certificate or a key, which is given either in base64 or as a file. */
export function pemOf<Field extends string>(
  entry: Partial<Record<NoInfer<Field | `${Field}-data`>, string>>,
  field: Field,
): string | undefined {
  const data = entry[`${field}-data`];
  const path = entry[field];
  if (data) return Buffer.from(data, 'base64').toString();
  return path ? namedFile(field, path) : undefined;
}
