// Reads from an API server. Requests are plain GETs, because a recording keeps objects as they were sent.
import { type IncomingMessage, get as getPlain } from 'node:http';
import { type RequestOptions, get as getSecure } from 'node:https';
import { isIP } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { InputError } from '../core/errors.js';
import { formatDuration } from '../core/time.js';
import { type Credentials, cached, credentialsOf, impersonation } from './credentials.js';
import { type Cluster, type ConnectOptions, THIS_HOST, contextOf, latestUser, pemOf } from './kubeconfig.js';
import { agentThrough, hostOf, proxyFor, urlOf } from './proxy.js';

export type { ConnectOptions };

export type Query = Record<string, string | undefined>;

export interface Api {
  context: string;
  server: string;
  /** The host and port of the proxy in between. */
  proxy?: string;
  /** The context's own. */
  namespace: string;
  get: (path: string, query: Query, signal: AbortSignal) => Promise<IncomingMessage>;
}

/** The server's answer, as opposed to a failure to reach it. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    /** In seconds, if it is worth asking again. */
    readonly retryAfter?: number,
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
export function unusable({ server, proxy, context }: Api, error: unknown, reason = reasonOf(error)): InputError {
  if (error instanceof InputError) return error;
  const problem =
    error instanceof Refusal ? 'refuses' : `cannot be reached${proxy ? ` through the proxy ${proxy}` : ''}`;
  const advice = isRefusal(error, 401)
    ? `Log in again, or check the credentials of context ${context}`
    : 'Check the context and the options';
  return new InputError(`The cluster at ${server} ${problem}: ${reason.replace(/\.$/, '')}. ${advice}.`);
}

/** As many as kubectl makes. */
const RETRIES = 10;
const LONGEST_WAIT_SECONDS = 3600;

export function connect(options: ConnectOptions & { onNotice?: (notice: string) => void }, host = THIS_HOST): Api {
  const context = contextOf(options, host);
  const { name, cluster, user, namespace } = context;
  const base = urlOf(cluster.server, `The server of context ${name}`, ['https', 'http']);
  const server = base.origin + base.pathname.replace(/\/$/, '');
  const proxy = proxyFor(base, cluster['proxy-url'], host.env);
  const secure = base.protocol === 'https:';
  const tls = secure ? tlsOf(cluster, base) : {};
  const headers = { 'user-agent': 'rollout-replay', accept: 'application/json, */*', ...impersonation(user, options) };
  // Credentials are never sent in the clear.
  const credentials = cached((signal) =>
    credentialsOf({ ...context, user: secure ? latestUser(context, options, host) : {} }, host, signal),
  );
  let toldOfWait = false;

  async function attempt(
    url: URL,
    { authorization, cert, key }: Credentials,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    // The proxy's agent never takes its listener off a signal, so it gets one of its own.
    const connecting = new AbortController();
    const giveUp = (): void => connecting.abort();
    signal.throwIfAborted();
    signal.addEventListener('abort', giveUp);
    const response = await send(url, {
      ...tls,
      cert,
      key,
      headers: { ...headers, ...(authorization && { authorization }) },
      agent: proxy ? agentThrough(proxy, base, connecting.signal) : false,
      signal,
      timeout: SILENCE_SECONDS * 1000,
    }).finally(() => signal.removeEventListener('abort', giveUp));
    const { statusCode: code = 0 } = response;
    if (code === 200) return response;
    throw new Refusal(code, messageIn(await text(response)) ?? `HTTP ${code}`, retryAfterIn(response));
  }

  async function get(path: string, query: Query, signal: AbortSignal): Promise<IncomingMessage> {
    const url = new URL(server + path);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    let refused: Credentials | undefined;
    for (let retries = 0; ; retries++) {
      const used = await credentials(signal, refused);
      try {
        return await attempt(url, used, signal);
      } catch (error) {
        if (isRefusal(error, 401) && !refused) {
          refused = used;
          continue;
        }
        const seconds = waitAfter(error);
        if (seconds === undefined || retries >= RETRIES) throw error;
        if (seconds > 1 && !toldOfWait) {
          toldOfWait = true;
          options.onNotice?.(`The cluster is busy, and asks to wait ${formatDuration(seconds)}.`);
        }
        await sleep(seconds * 1000, null, { signal }).catch(() => Promise.reject(error as Error));
      }
    }
  }

  return { context: name, server, proxy: proxy?.host, namespace, get };
}

function tlsOf(cluster: Cluster, server: URL): ConnectionOptions {
  const name = cluster['tls-server-name'] || hostOf(server);
  return {
    ca: pemOf(cluster, 'certificate-authority'),
    // The authority may be an intermediate one.
    allowPartialTrustChain: true,
    rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
  };
}

function retryAfterIn({ statusCode = 0, headers }: IncomingMessage): number | undefined {
  const stated = /^\d+$/.exec(headers['retry-after'] ?? '');
  if (stated && (statusCode === 429 || statusCode >= 500)) return Math.min(Number(stated[0]), LONGEST_WAIT_SECONDS);
  return statusCode === 429 ? 1 : undefined;
}

/** In seconds. Undefined if asking again would not help. */
function waitAfter(error: unknown): number | undefined {
  if (error instanceof Refusal) return error.retryAfter;
  return (error as NodeJS.ErrnoException).code === 'ECONNRESET' ? 1 : undefined;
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
