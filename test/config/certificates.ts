import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Writes `ca`, `server` (for triton.test and 127.0.0.1) and `client`, each as .crt and .key. */
export function writeCertificates(folder: string) {
  const issue = (name: string, ...more: string[]) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'];
    const files = ['-keyout', `${name}.key`, '-out', `${name}.crt`];
    const args = ['req', '-x509', '-days', '2', '-subj', `/CN=${name}`, ...key, ...files, ...more];
    execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
    return { cert: join(folder, `${name}.crt`), key: join(folder, `${name}.key`) };
  };
  const signed = ['-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE'];
  return {
    ca: issue('ca'),
    server: issue('server', ...signed, '-addext', 'subjectAltName=DNS:triton.test,IP:127.0.0.1'),
    client: issue('client', ...signed),
  };
}
