// Node can read a certificate and not make one, and a key in the repository would set off secret scanners.
import { generateKeyPairSync, sign } from 'node:crypto';

function der(tag: number, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}
const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const hex = (tag: number, digits: string) => der(tag, Buffer.from(digits, 'hex'));

const ECDSA_SHA256 = sequence(hex(6, '2a8648ce3d040302'));
const COMMON_NAME = hex(6, '550403');
const ALT_NAMES = hex(6, '551d11');

/** Self-signed, for `name` and for 127.0.0.1. */
export function certificateFor(name: string) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const subject = sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, name))));
  const body = sequence(
    der(0xa0, hex(2, '02')),
    hex(2, '01'),
    ECDSA_SHA256,
    subject,
    sequence(der(0x17, '200101000000Z'), der(0x18, '99991231235959Z')),
    subject,
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(sequence(ALT_NAMES, der(4, sequence(der(0x82, name), hex(0x87, '7f000001')))))),
  );
  const signed = sequence(body, ECDSA_SHA256, der(3, '\0', sign('sha256', body, privateKey)));
  const lines = signed.toString('base64').match(/.{1,64}/g) ?? [];
  return {
    cert: ['-----BEGIN CERTIFICATE-----', ...lines, '-----END CERTIFICATE-----\n'].join('\n'),
    key: privateKey.export({ type: 'sec1', format: 'pem' }) as string,
  };
}
