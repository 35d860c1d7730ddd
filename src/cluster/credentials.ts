// Who a request is from. Credentials are shared by all requests, until they expire or the server refuses them.
import type { OutgoingHttpHeaders } from 'node:http';
import { createSecureContext } from 'node:tls';
import { InputError } from '../core/errors.js';
import { runPlugin } from './exec-plugin.js';
import { type Context, type Host, type ConnectOptions, type User, namedFile, pemOf } from './kubeconfig.js';

export interface Credentials {
  authorization?: string;
  cert?: string;
  key?: string;
  /** In epoch milliseconds. */
  expires: number;
}

/** Files are rotated, as a pod's token is. */
const REREAD_MS = 60_000;

const bearer = (token?: string | null): string | undefined => (token ? `Bearer ${token.trim()}` : undefined);

function authorizationOf({
  token,
  tokenFile,
  username,
  password = '',
  'auth-provider': provider,
}: User): string | undefined {
  if (tokenFile) return bearer(namedFile('tokenFile', tokenFile));
  if (username) return bearer(token) ?? `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  return bearer(token || provider?.config?.['id-token'] || provider?.config?.['access-token']);
}

export async function credentialsOf(
  { name, user, cluster }: Context,
  host: Host,
  signal: AbortSignal,
): Promise<Credentials> {
  let credentials: Credentials = {
    authorization: authorizationOf(user),
    cert: pemOf(user, 'client-certificate'),
    key: pemOf(user, 'client-key'),
    expires: Date.now() + REREAD_MS,
  };
  if (user.exec && !credentials.authorization && !credentials.cert) {
    const status = await runPlugin(user.exec, cluster, host, signal);
    credentials = {
      authorization: bearer(status.token),
      cert: status.clientCertificateData || undefined,
      key: status.clientKeyData || undefined,
      expires: Date.parse(status.expirationTimestamp ?? '') || Infinity,
    };
  }
  try {
    // Behind a proxy, a bad key would be thrown where nothing can catch it.
    createSecureContext(credentials);
  } catch (error) {
    const { reason } = error as { reason?: string };
    throw new InputError(
      `The client certificate and key of context ${name} are unusable: ${reason}. Check the kubeconfig.`,
    );
  }
  return credentials;
}

/** Gives the current credentials, or newer ones than those `refused`. Requests that ask at once share one `obtain`. */
export function cached(
  obtain: (signal: AbortSignal) => Promise<Credentials>,
): (signal: AbortSignal, refused?: Credentials) => Promise<Credentials> {
  let current: Credentials | undefined;
  let pending: Promise<Credentials> | undefined;
  return async (signal, refused) => {
    if (!pending && current && current !== refused && Date.now() < current.expires) return current;
    current = undefined;
    pending ??= obtain(signal).finally(() => {
      pending = undefined;
    });
    current = await pending;
    return current;
  };
}

/** Node writes a header as Latin-1, and the server reads UTF-8. */
const inUtf8 = (value: string): string => Buffer.from(value).toString('latin1');

export function impersonation(user: User, options: ConnectOptions): OutgoingHttpHeaders {
  const as = options.as || user.as;
  const groups = options.asGroup ?? user['as-groups'] ?? [];
  if (!as && groups.length) throw new InputError('Impersonating a group needs a user as well: give --as.');
  if (!as) return {};
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers: [string, string[]][] = [
    ['user', [as]],
    ['uid', user['as-uid'] ? [user['as-uid']] : []],
    ['group', groups],
    ...extras.map(([key, values]): [string, string[]] => [`extra-${encodeURIComponent(key)}`, values]),
  ];
  return Object.fromEntries(headers.map(([name, values]) => [`impersonate-${name}`, values.map(inUtf8)]));
}
