// Ways to connect, and what the server must then see. kubectl.system.test.ts holds kubectl to the same.
import { delimiter, join } from 'node:path';
import type { ConnectOptions } from '../../../src/cluster/api.js';
import { CLIENT, NAME, SERVER, type StandIn, base64 } from './stand-in.js';

interface Case {
  scheme?: string;
  given: (it: StandIn) => Given | Promise<Given>;
  /** Null if no request may arrive. */
  seen: object | null;
}
interface Given {
  env?: Record<string, string>;
  options?: ConnectOptions;
}

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const listed = (...paths: string[]): Given => ({ env: { KUBECONFIG: paths.join(delimiter) } });
const fileOf = (it: StandIn, name: string, rest = {}) => it.kubeconfig({ name, user: { token: name }, ...rest });
const one = (seen: object | null, parts: (it: StandIn) => object | Promise<object>, scheme?: string): Case => ({
  scheme,
  seen,
  given: async (it) => listed(it.kubeconfig({ user: { token: 't' }, ...(await parts(it)) })),
});
const proxied = (seen: object, env: (it: StandIn) => Promise<object>, server = `https://${NAME}:6443`): Case => ({
  seen: { ...bearer('t'), ...seen },
  given: async (it) => ({
    env: {
      ...(await env(it)),
      KUBECONFIG: it.kubeconfig({ user: { token: 't' }, cluster: { server: server || it.server } }),
    },
  }),
});
const NO_AUTHORITY = { 'certificate-authority-data': undefined };

export const CASES: Record<string, Case> = {
  'the first file’s current context': {
    given: (it) => listed(fileOf(it, 'staging'), fileOf(it, 'prod')),
    seen: bearer('staging'),
  },
  'a later file’s current context, if the first has none': {
    given: (it) => listed(fileOf(it, 'staging', { top: { 'current-context': '' } }), fileOf(it, 'prod')),
    seen: bearer('prod'),
  },
  'a name in two files, whose entries are not mixed': {
    given: (it) => listed(fileOf(it, 'a'), it.kubeconfig({ name: 'a', file: 'b', user: { token: 'b', as: 'b' } })),
    seen: bearer('a'),
  },
  'absent, empty and blank files': {
    given: (it) =>
      listed(
        join(it.folder, 'absent'),
        '',
        it.write('empty', ''),
        it.write('blank', 'users: null\nclusters:\n'),
        fileOf(it, 'a'),
      ),
    seen: bearer('a'),
  },
  'a user in another file, with a path relative to that': {
    given(it) {
      it.write('other/token', 'from-file\n');
      const users = [{ name: 'ci', user: { tokenFile: 'token' } }];
      return listed(it.kubeconfig({ context: { user: 'ci' } }), it.write('other/config', { users }));
    },
    seen: bearer('from-file'),
  },
  '~/.kube/config': {
    given: (it) => (fileOf(it, 'home', { file: '.kube/config' }), {}),
    seen: bearer('home'),
  },
  '--kubeconfig before KUBECONFIG': {
    given: (it) => ({ ...listed(fileOf(it, 'a')), options: { kubeconfig: fileOf(it, 'b') } }),
    seen: bearer('b'),
  },
  '--context': {
    given: (it) => ({ ...listed(fileOf(it, 'a'), fileOf(it, 'b')), options: { context: 'b' } }),
    seen: bearer('b'),
  },
  'tokenFile before token': one(bearer('file'), (it) => ({
    user: { token: 't', tokenFile: it.write('token', 'file') },
  })),
  'a name and a password': one({ authorization: `Basic ${base64('a:b')}` }, () => ({
    user: { username: 'a', password: 'b' },
  })),
  'an OIDC token': (() => {
    const token = `e30.${Buffer.from('{"exp":99999999999}').toString('base64url')}.x`;
    const config = { 'id-token': token, 'client-id': 'a', 'idp-issuer-url': `https://${NAME}` };
    return one(bearer(token), () => ({ user: { 'auth-provider': { name: 'oidc', config } } }));
  })(),
  'a client certificate in place': one({ client: 'deployer' }, () => ({
    user: { 'client-certificate-data': base64(CLIENT.cert), 'client-key-data': base64(CLIENT.key) },
  })),
  'certificates in relative files': one({ client: 'deployer' }, (it) => {
    for (const [name, pem] of Object.entries({ ...CLIENT, ca: SERVER.cert })) it.write(name, pem);
    return {
      cluster: { ...NO_AUTHORITY, 'certificate-authority': 'ca' },
      user: { 'client-certificate': 'cert', 'client-key': 'key' },
    };
  }),
  'an unknown authority': one(null, () => ({ cluster: { 'certificate-authority-data': base64(CLIENT.cert) } })),
  'insecure-skip-tls-verify': one(bearer('t'), () => ({
    cluster: { ...NO_AUTHORITY, 'insecure-skip-tls-verify': true },
  })),
  'tls-server-name': one(bearer('t'), () => ({ cluster: { 'tls-server-name': NAME } })),
  'a tls-server-name that the certificate lacks': one(null, () => ({
    cluster: { 'tls-server-name': 'other.invalid' },
  })),
  'plain HTTP, which is sent no credentials': one({}, () => ({}), 'http'),
  'a server with no scheme': one({}, (it) => ({ cluster: { server: `127.0.0.1:${it.port}` } }), 'http'),
  'a plug-in beside the kubeconfig, with its arguments and environment': one(bearer('a,b,false'), (it) => ({
    user: it.plugin('{ token: [process.argv[2], process.env.ROLE, info.spec.interactive].join() }', {
      args: ['a'],
      env: [{ name: 'ROLE', value: 'b' }],
    }),
  })),
  'a plug-in that is told of the cluster': one(bearer('https,shop,true'), (it) => ({
    cluster: { extensions: [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'shop' } }] },
    user: it.plugin(
      `(({ server, config, ...rest }) => ({ token: [server.slice(0, 5), config.audience,
        rest['certificate-authority-data'] === '${base64(SERVER.cert)}'].join() }))(info.spec.cluster)`,
      { provideClusterInfo: true },
    ),
  })),
  'a plug-in that gives a certificate': one({ client: 'deployer' }, (it) => ({
    user: it.plugin(JSON.stringify({ clientCertificateData: CLIENT.cert, clientKeyData: CLIENT.key })),
  })),
  'a token before a plug-in': one(bearer('t'), (it) => ({ user: { ...it.plugin('{ token: "p" }'), token: 't' } })),
  impersonation: one(
    {
      ...bearer('t'),
      'impersonate-user': 'équipe',
      'impersonate-uid': '7',
      'impersonate-group': 'a|b',
      'impersonate-extra-example.org%2fscope': 'x|y',
    },
    () => ({
      user: {
        token: 't',
        as: 'équipe',
        'as-uid': '7',
        'as-groups': ['a', 'b'],
        'as-user-extra': { 'example.org/scope': ['x', 'y'] },
      },
    }),
  ),
  '--as and --as-group': {
    given: (it) => ({
      ...listed(it.kubeconfig({ user: { token: 't', as: 'a', 'as-groups': ['b'] } })),
      options: { as: 'c', asGroup: ['d'] },
    }),
    seen: { ...bearer('t'), 'impersonate-user': 'c', 'impersonate-group': 'd' },
  },
  'proxy-url, with a password': one(
    { ...bearer('t'), proxied: `${NAME}:443`, login: `Basic ${base64('a:b@')}` },
    async (it) => ({
      cluster: { server: `https://${NAME}`, 'proxy-url': `http://a:b%40@${await it.httpProxy()}` },
    }),
  ),
  'a SOCKS proxy, which resolves the name': one({ ...bearer('t'), socks: NAME }, async (it) => ({
    cluster: { server: `https://${NAME}`, 'proxy-url': `socks5://${await it.socksProxy()}` },
  })),
  'a SOCKS proxy, to an address': one({ ...bearer('t'), socks: '127.0.0.1' }, async (it) => ({
    cluster: { 'proxy-url': `socks5://${await it.socksProxy()}` },
  })),
  HTTPS_PROXY: proxied({ proxied: `${NAME}:6443` }, async (it) => ({ HTTPS_PROXY: `http://${await it.httpProxy()}` })),
  'https_proxy with no scheme, and others in NO_PROXY': proxied({ proxied: `${NAME}:6443` }, async (it) => ({
    https_proxy: await it.httpProxy(),
    NO_PROXY: `.${NAME},ter.invalid,${NAME}:443`,
  })),
  'loopback, which is never proxied': proxied({}, async (it) => ({ HTTPS_PROXY: await it.httpProxy() }), ''),
};
