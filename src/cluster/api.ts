// Reads from an API server. The official client supplies the connection and the credentials; requests are plain
// GETs, because its typed calls rewrite objects and a recording keeps them as they were sent.
import { type IncomingMessage, get as getPlain } from 'node:http';
import { type RequestOptions, get as getSecure } from 'node:https';
import { text } from 'node:stream/consumers';
import { KubeConfig } from '@kubernetes/client-node';
import { InputError } from '../core/errors.js';

export interface ConnectOptions {
  kubeconfig?: string;
  context?: string;
}

export type Query = Record<string, string | undefined>;

export interface Api {
  context: string;
  server: string;
  /** The context's own. */
  namespace: string;
  get: (path: string, query: Query, signal: AbortSignal) => Promise<IncomingMessage>;
}

/** The server's answer, as opposed to a failure to reach it. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** A connection that has said nothing for `SILENCE_SECONDS`, and is taken for dead. */
export class Silence extends Error {}
export const SILENCE_SECONDS = 75;

export const isRefusal = (error: unknown, ...codes: number[]): error is Refusal =>
  error instanceof Refusal && codes.includes(error.code);

export const reasonOf = (error: unknown): string =>
  error instanceof Error ? error.message || String((error as NodeJS.ErrnoException).code) : String(error);

/** What the user is told when a first request fails. */
export function unusable({ server }: Api, error: unknown, reason = reasonOf(error)): InputError {
  if (error instanceof InputError) return error;
  const problem = error instanceof Refusal ? 'refuses' : 'cannot be reached';
  return new InputError(`The cluster at ${server} ${problem}: ${reason}. Check the context and the options.`);
}

export function connect(options: ConnectOptions): Api {
  const config = loadConfig(options);
  const context = config.getContextObject(config.getCurrentContext());
  const server = config.getCurrentCluster()?.server;
  if (!context || !server) {
    const names = config.getContexts().map(({ name }) => name);
    const problem = `The kubeconfig has no cluster for the context "${config.getCurrentContext() ?? ''}".`;
    throw new InputError(`${problem} Give --context one of: ${names.join(', ') || '(it has none)'}.`);
  }

  async function get(path: string, query: Query, signal: AbortSignal): Promise<IncomingMessage> {
    const url = new URL(server?.replace(/\/$/, '') + path);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const request: RequestOptions = { headers: { 'user-agent': 'rollout-replay' } };
    // Each time, as a token may have expired.
    await config.applyToHTTPSOptions(request);
    const response = await send(url, { ...request, signal, timeout: SILENCE_SECONDS * 1000 });
    if (response.statusCode === 200) return response;
    throw new Refusal(response.statusCode ?? 0, messageIn(await text(response)) ?? `HTTP ${response.statusCode}`);
  }

  return { context: context.name, server, namespace: context.namespace ?? 'default', get };
}

function loadConfig({ kubeconfig, context }: ConnectOptions): KubeConfig {
  const config = new KubeConfig();
  try {
    if (kubeconfig) config.loadFromFile(kubeconfig);
    else config.loadFromDefault();
  } catch (error) {
    // A YAML error goes on to quote the file, credentials and all.
    const [reason] = reasonOf(error).split('\n');
    throw new InputError(`Cannot read ${kubeconfig ?? 'the kubeconfig'}: ${reason}. --kubeconfig names another.`);
  }
  // What the client makes up when it finds no configuration.
  if (!kubeconfig && config.getCurrentContext() === 'loaded-context')
    throw new InputError('There is no kubeconfig: set KUBECONFIG, or give --kubeconfig.');
  if (context) config.setCurrentContext(context);
  return config;
}

const send = (url: URL, options: RequestOptions): Promise<IncomingMessage> =>
  new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const request = (url.protocol === 'http:' ? getPlain : getSecure)(url, options, (it) => {
      response = it;
      resolve(it);
    });
    request.on('error', reject).on('timeout', () => (response ?? request).destroy(new Silence('it does not answer')));
  });

function messageIn(status: string): string | undefined {
  try {
    return (JSON.parse(status) as { message?: string }).message;
  } catch {
    return undefined;
  }
}
