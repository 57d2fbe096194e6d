import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { messageOf } from '../core/errors.js';
import type { Settings, TritonSecurity } from '../core/settings.js';
import { readText } from './files.js';
import type { Place, Sources } from './sources.js';

/** What gRPC accepts as a name of text metadata. */
const HEADER_NAME = /^(?!grpc-)[\da-z_.-]+(?<!-bin)$/;

export function readClientTls({ values: { tls }, root }: Sources): Settings['tls'] {
  return tls && readIdentity(tls.cert_file, tls.key_file, root.at('tls'));
}

export function readTritonSecurity(sources: Sources): TritonSecurity {
  return { tls: readTritonTls(sources), headers: readHeaders(sources) };
}

function readTritonTls({ values, root }: Sources): TritonSecurity['tls'] {
  if (!values.triton_tls) return undefined;
  const { ca_file: caFile, cert_file: certFile, key_file: keyFile } = values.triton_tls;
  const place = root.at('triton_tls');
  if (!certFile !== !keyFile) place.refuse('needs both "cert_file" and "key_file", or neither.');
  return {
    ca: caFile ? readCertificate(caFile, place.at('ca_file')) : undefined,
    ...(certFile && keyFile ? readIdentity(certFile, keyFile, place) : {}),
    serverName: values.triton_tls.server_name,
  };
}

function readHeaders({ values, root }: Sources): Record<string, string> {
  const headers = [...(values.triton_headers ?? [])].map(([typedName, typedValue]) => {
    const { refuse } = root.at('triton_headers', typedName);
    const [name, value] = [typedName.toLowerCase(), typedValue.trim()];
    if (!HEADER_NAME.test(name)) {
      refuse('needs a name of letters, digits and "-_.", without "grpc-" before or "-bin" after.');
    }
    if (!/^[ -~]+$/.test(value)) refuse('must be one line of ASCII.');
    return [name, value] as const;
  });
  return Object.fromEntries(headers);
}

function readIdentity(
  certFile: string,
  keyFile: string,
  place: Place,
): { cert: Buffer; key: Buffer } {
  const cert = readCertificate(certFile, place.at('cert_file'));
  const key = readPem(keyFile, place.at('key_file'));
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    place
      .at('key_file')
      .refuse(`must be the certificate's own key, with no passphrase (${messageOf(error)}).`);
  }
  return { cert, key };
}

function readCertificate(typed: string, place: Place): Buffer {
  const pem = readPem(typed, place);
  try {
    new X509Certificate(pem);
  } catch {
    place.refuse(`names a file with no PEM certificate: ${place.resolve(typed)}`);
  }
  return pem;
}

function readPem(typed: string, place: Place): Buffer {
  if (typed.includes('-----')) place.refuse('must name a PEM file, not hold its contents.');
  const path = place.resolve(typed);
  return Buffer.from(readText(path, (problem) => place.refuse(`${problem}: ${path}`)));
}
