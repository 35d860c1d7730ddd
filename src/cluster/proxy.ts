// Which proxy a server is reached through, by the rules of Go programs such as kubectl.
import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { InputError } from '../core/errors.js';

const NEVER_PROXIED = ['127.0.0.0/8', '::1'];

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** With no scheme it is HTTP. An error never quotes it, as it may hold a password. */
export function urlOf(address: string, setting: string, schemes: readonly string[]): URL {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (url && schemes.includes(url.protocol.slice(0, -1))) return url;
  throw new InputError(`${setting} is no usable URL. Write it as ${schemes[0]}://host:port.`);
}

function isWithin(address: string, network: string, bits: string | undefined): boolean {
  const version = isIP(network);
  const all = version === 4 ? 32 : 128;
  const prefix = Number(bits ?? all);
  if (isIP(address) !== version || prefix > all) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const subnet = new BlockList();
  subnet.addSubnet(network, prefix, family);
  return subnet.check(address, family);
}

/** Whether one entry of NO_PROXY covers the server. */
function covers(entry: string, server: URL): boolean {
  if (entry === '*') return true;
  const host = hostOf(server);
  const [, name = entry, port] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (server.port || (server.protocol === 'https:' ? '443' : '80'))) return false;
  const [, network = name, bits] = /^(.*)\/(\d+)$/.exec(name) ?? [];
  if (isIP(network)) return isWithin(host, network, bits);
  if (!name || isIP(host)) return false;
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

/** `stated` is the cluster's `proxy-url`, to which no exception applies. */
export function proxyFor(server: URL, stated: string | undefined, env: NodeJS.ProcessEnv): URL | null {
  const schemes = ['http', 'https', 'socks5', 'socks5h'];
  if (stated) return urlOf(stated, 'The kubeconfig’s proxy-url', schemes);
  const valueOf = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const exceptions = [...NEVER_PROXIED, ...valueOf('NO_PROXY').toLowerCase().split(',')];
  const direct = server.hostname === 'localhost' || exceptions.some((entry) => covers(entry.trim(), server));
  return direct || !valueOf(variable) ? null : urlOf(valueOf(variable), variable, schemes);
}

export function agentThrough(proxy: URL, server: URL, signal: AbortSignal): Agent {
  // The `h` leaves names to the proxy, as Go does: only it may know the server's.
  if (proxy.protocol.startsWith('socks')) return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'));
  const options = { proxy, proxyRequestOptions: { signal } as object };
  return server.protocol === 'https:' ? new HttpsProxyAgent(options) : new HttpProxyAgent(options);
}
