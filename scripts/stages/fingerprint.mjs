import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';

/** Changes when a file under one of `paths` is added, removed or edited. It reads no contents, and leaves out tests. */
export function fingerprint(root, paths) {
  const lines = [process.versions.modules];
  const visit = (path) => {
    const stats = statSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(`${root}/${path}`)) if (!name.endsWith('.test.ts')) visit(`${path}/${name}`);
    } else if (stats) {
      lines.push(`${path} ${stats.size} ${stats.mtimeMs}`);
    }
  };
  paths.forEach(visit);
  return createHash('sha256').update(lines.join('\n')).digest('hex');
}
