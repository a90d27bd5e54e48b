import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AwsClient } from 'aws4fetch';
import { afterAll, beforeAll } from 'vitest';
import { until } from '../support/app';
import { freePorts } from '../support/daemon';
import { describeWithProgram } from '../support/programs';

const PARTS = ['master', 'volume', 'filer', 's3'];
const PORTS = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
const keys = { accessKeyId: 'tests', secretAccessKey: randomUUID() };
const client = new AwsClient({ ...keys, service: 's3', retries: 0 });

/** Tests with a real SeaweedFS on loopback. `freshBucket` gives the settings of an empty prefix in its bucket. */
export function describeWithBucket(name, define) {
  describeWithProgram('seaweedfs', `${name} (S3)`, (program) => {
    let bucket;
    let stop;
    afterAll(() => stop?.());
    beforeAll(async () => {
      const home = mkdtempSync(join(tmpdir(), 'millrace-s3-'));
      const credentials = [{ accessKey: keys.accessKeyId, secretKey: keys.secretAccessKey }];
      const identities = [{ name: 'tests', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
      writeFileSync(join(home, 's3.json'), JSON.stringify({ identities }));
      const ports = await freePorts(PORTS.length);
      const portOf = (flag) => ports[PORTS.indexOf(flag)];
      const flags = `server -ip=127.0.0.1 -ip.bind=127.0.0.1 -dir=. -master.telemetry=false -master.peers=none
        -master.volumeSizeLimitMB=256 -volume.max=32 -filer.localSocket=filer.sock
        -s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock`;
      const args = [...flags.split(/\s+/), ...PORTS.map((flag) => `-${flag}=${portOf(flag)}`)];
      const child = spawn(program, args, { cwd: home, env: { HOME: home }, stdio: 'ignore' });
      const exited = once(child, 'exit');
      stop = async () => {
        child.kill('SIGKILL');
        await exited;
        rmSync(home, { recursive: true });
        // No flag moves these.
        for (const part of PARTS)
          rmSync(`/tmp/seaweedfs-${part}-grpc-${portOf(`${part}.port.grpc`)}.sock`, { force: true });
      };

      bucket = `http://127.0.0.1:${portOf('s3.port')}/millrace`;
      const put = (url, body) => client.fetch(url, { method: 'PUT', body }).catch(() => undefined);
      await until(async () => (await put(bucket))?.ok, 'the bucket', 50_000);
      await until(async () => (await put(`${bucket}/ready`, 'yes'))?.ok, 'a volume', 50_000);
    }, 120_000);

    define(() => ({
      MILLRACE_S3_URL: `${bucket}/${randomUUID()}`,
      MILLRACE_S3_ACCESS_KEY_ID: keys.accessKeyId,
      MILLRACE_S3_SECRET_ACCESS_KEY: keys.secretAccessKey,
    }));
  });
}
